"""The tray: its outline, its place after a bump, and how well the camera shows it."""
