"""Preparing the Pi's microSD card on a laptop, and reading one that has come back."""
