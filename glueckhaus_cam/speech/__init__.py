"""What the table says, its recordings, and the voice for words that have none."""
