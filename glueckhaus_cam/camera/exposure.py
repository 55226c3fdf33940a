"""Keeps the tray well exposed.

The camera's own exposure stays automatic, and so follows the sun. But it meters the whole frame: dark
cloth around a pale tray burns the tray out, and sunlit cloth around a shaded one leaves it black.
"""

import numpy as np

from glueckhaus_cam.camera.backends.base import Camera, Shot
from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.tray.calibration import Corners
from glueckhaus_cam.vision.tray.quality import tray_greys

STEP_STOPS = 0.25  # Small enough for the watcher to take as a drift in the light.
STEP_SECONDS = 2.0  # The camera needs about a second to settle on each step.
LEAST_STOPS = -2.0
MOST_STOPS = 1.0  # An empty black tray must not be brightened until white dice burn out on it.
TOO_BRIGHT = 245  # Of 255, for the brightest twentieth of the tray.
TOO_DARK = 70
# At these levels, a step back towards no compensation is safe. The gaps keep the exposure from swinging.
ROOM_TO_BRIGHTEN = 170
ROOM_TO_DARKEN = 120


class Exposure:
    """Steps the camera's exposure compensation towards a tray that is neither black nor burnt out."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._due = 0.0

    def follow(self, shot: Shot, tray: Corners | None) -> None:
        if shot.seconds >= self._due:
            self._due = shot.seconds + STEP_SECONDS
            self.step(shot.frame, tray)

    def step(self, frame: Frame, tray: Corners | None) -> bool:
        """Take one step towards a good exposure. False if none is needed, or none is left."""
        stops = self._camera.stops
        level = np.percentile(tray_greys(frame, tray), 95)
        if level > TOO_BRIGHT or (stops > 0 and level > ROOM_TO_DARKEN):
            self._camera.compensate(max(LEAST_STOPS, stops - STEP_STOPS))
        elif level < TOO_DARK or (stops < 0 and level < ROOM_TO_BRIGHTEN):
            self._camera.compensate(min(MOST_STOPS, stops + STEP_STOPS))
        return self._camera.stops != stops
