"""Measures the board's setup and games with purses, on rendered boards."""
