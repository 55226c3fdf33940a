"""A frame becomes a reading: the dice in it, and their faces."""
