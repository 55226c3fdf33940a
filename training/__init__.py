"""Renders scenes and trains the two networks of the dice reader."""
