"""Assembles the table from its parts, and runs it."""
