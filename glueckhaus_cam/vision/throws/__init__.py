"""Readings become throws, each counted once."""
