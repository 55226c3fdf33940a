"""Rendered films of what happens at a fair, for the tests and the torture run."""
