"""Backup, restore, and the repair of a damaged log."""
