"""The board games by touch. Each browser keeps its own game, so the server stores nothing."""
