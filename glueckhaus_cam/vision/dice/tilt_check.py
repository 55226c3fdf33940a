"""Tells a die that leans towards the lens from one that lies flat, which one die's picture alone cannot.

Through a pinhole, a flat die's normal grows in step with its distance from the point under the camera.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glueckhaus_cam.vision.dice.networks import Array
from glueckhaus_cam.vision.dice.reading import Die, Reason

LEAST_DICE, MOST_DICE = 4, 40  # Counted dice to learn from.
MOST_LEAN = 0.36  # The sine of about 21°.
A_LITTLE_COCKED = 0.07  # The classifier gives a flat die under an upright camera a chance of about 0.01.
SCATTERS = 4  # Where normals are hard to see, a die must stand out this many times their usual error.
STEEPEST = 1 / 10  # The normal's change for each die width across the tray: no camera hangs lower than ten of them.


class TiltCheck:
    """Remembers how counted dice lay, and marks as cocked a die that lies otherwise."""

    def __init__(self) -> None:
        self._flat: deque[Die] = deque(maxlen=MOST_DICE)

    def learn(self, dice: Sequence[Die]) -> None:
        self._flat.extend(dice)

    def checked(self, dice: Sequence[Die]) -> list[Die]:
        """The same dice, with those that lean marked as cocked."""
        return [
            replace(die, doubt=Reason.COCKED) if leans or (not die.doubt and self._looks_cocked(die, dice)) else die
            for die, leans in zip(dice, self._leaning(dice), strict=True)
        ]

    def _looks_cocked(self, die: Die, dice: Sequence[Die]) -> bool:
        """Under a slanted camera every die looks a little cocked, so only one that stands out is doubted."""
        others = [other.cocked for other in (*self._flat, *dice) if other is not die]
        return bool(others) and die.cocked > max(A_LITTLE_COCKED, SCATTERS * float(np.median(others)))

    def _leaning(self, dice: Sequence[Die]) -> list[bool]:
        """If all lean, it is the camera that has turned."""
        leaning = []
        if len(self._flat) >= LEAST_DICE:
            errors = _errors([*self._flat, *dice], len(self._flat))
            usual = float(np.median(errors[: len(self._flat)]))
            leaning = (errors[len(self._flat) :] > max(MOST_LEAN, SCATTERS * usual)).tolist()
        elif len(dice) == 2 and _errors(dice, 2).sum() > MOST_LEAN:
            leaning = [die is max(dice, key=lambda die: abs(die.normal)) for die in dice]
        return [False] * len(dice) if all(leaning) else leaning


def _errors(dice: Sequence[Die], known: int) -> Array:
    """How far each die's normal is from what the first `known` dice would have it be."""
    places = np.array([die.place for die in dice]) / np.median([die.size for die in dice])
    normals = np.array([die.normal for die in dice])
    places, normals = places - places[:known].mean(), normals - normals[:known].mean()
    slope = np.vdot(places[:known], normals[:known]).real / (np.vdot(places[:known], places[:known]).real + 1)
    errors: Array = np.abs(normals - np.clip(slope, 0, STEEPEST) * places)
    return errors
