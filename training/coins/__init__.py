"""Trains the coin network, on renders alone."""
