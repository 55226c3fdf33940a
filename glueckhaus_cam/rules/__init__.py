"""Glückshaus: an immutable game, its rulings and the house rules. No I/O."""
