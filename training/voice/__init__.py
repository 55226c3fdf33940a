"""Makes the clips of the table's voice, and checks that they can be understood."""
