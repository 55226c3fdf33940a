"""Scores the reader and the watcher on public photos and videos, which are not part of this project."""
