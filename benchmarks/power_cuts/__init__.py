"""Kills `play`, `setup` and `restore` at random moments, and checks what is left."""
