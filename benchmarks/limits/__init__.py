"""Each limit, at its value and past it, under a cap on memory and time."""
