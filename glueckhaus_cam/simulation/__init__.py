"""Rendered dice and throws, for the demo, the tests and training."""
