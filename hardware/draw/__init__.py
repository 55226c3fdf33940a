"""Makes the drawings and tables in hardware/ from the pin map, the board's layout and the camera profiles."""
