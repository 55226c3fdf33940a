"""Checks each part of the table and names the cure. It changes no file."""
