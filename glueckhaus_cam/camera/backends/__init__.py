"""Cameras: the Pi's own, USB webcams and video files, behind one small interface."""
