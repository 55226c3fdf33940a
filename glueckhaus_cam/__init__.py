"""A camera reads two real dice, and a voice and lights play Glückshaus."""
