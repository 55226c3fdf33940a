"""Learns how flat dice look from this camera, to tell a die that leans towards the lens from one that lies flat."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glueckhaus_cam.vision.reading import Die, Reason

LEAST_DICE, MOST_DICE = 4, 40  # Counted dice to learn from.
MOST_LEAN = 0.38  # The sine of about 22°.
SCATTERS = 4  # Where normals are hard to see, a die must stand out this many times their usual error.
STEEPEST = 1 / 8  # The normal's change for each die width across the tray: no camera hangs lower than eight of them.


class Level:
    def __init__(self) -> None:
        self._flat: deque[Die] = deque(maxlen=MOST_DICE)

    def learn(self, dice: Sequence[Die]) -> None:
        self._flat.extend(dice)

    def checked(self, dice: Sequence[Die]) -> list[Die]:
        """The same dice, with those that lean marked as cocked. If all lean, it is the camera that has turned."""
        if len(self._flat) < LEAST_DICE:
            return list(dice)
        # Through a pinhole, a flat die's normal grows in step with its distance from the point under the camera.
        size = np.median([die.size for die in self._flat])
        places = np.array([die.place for die in (*self._flat, *dice)]) / size
        normals = np.array([die.normal for die in (*self._flat, *dice)])
        known = slice(len(self._flat))
        places, normals = places - places[known].mean(), normals - normals[known].mean()
        slope = np.vdot(places[known], normals[known]).real / (np.vdot(places[known], places[known]).real + 1)
        errors = np.abs(normals - np.clip(slope, 0, STEEPEST) * places)
        leaning = errors[known.stop :] > max(MOST_LEAN, SCATTERS * float(np.median(errors[known])))
        if leaning.all():
            return list(dice)
        return [replace(die, doubt=Reason.COCKED) if leans else die for die, leans in zip(dice, leaning, strict=True)]
