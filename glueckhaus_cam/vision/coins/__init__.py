"""The coins: finding them in a picture, and watching the squares of the board."""
