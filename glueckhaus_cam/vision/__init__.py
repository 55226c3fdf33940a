"""Frames become readings, and readings become throws."""
