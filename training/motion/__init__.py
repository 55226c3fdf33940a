"""Trains the network that tells die, hand and floor apart."""
