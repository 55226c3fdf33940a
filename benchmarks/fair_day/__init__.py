"""A day at the fair, in simulated time."""
