"""Which dice are spent. A counted die stays spent until it is seen to leave its place or to show another face."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from glueckhaus_cam.vision.motion import Glance
from glueckhaus_cam.vision.reading import Die

NUDGE = 1.2  # Die widths. A die that shows the same face within this distance was slid, not thrown.
FORMATION = 0.3  # Die widths. Dice that keep their places to each other this well were moved by a bump of the camera.
BARE_SHARE = 0.85  # Of the floor about a die's place, which must look as it did for the die to count as gone.


@dataclass(frozen=True)
class Mark:
    """Where a spent die lay, and how the tray looked then."""

    place: complex
    size: float
    face: int | None  # None if it could not be read.
    glance: Glance
    scale: float  # Of the glance, to the frame.

    def fits(self, die: Die, shift: complex, within: float) -> bool:
        same_face = self.face in (None, die.face) or die.doubt is not None
        return same_face and abs(place_of(die) - self.place - shift) <= within * self.size

    def is_bare(self, now: Glance) -> bool:
        """The floor about the place is as it was, and now goes on where the die lay. A hand fails the first test."""
        if now.picture.shape != self.glance.picture.shape or not 0.5 < now.brightness / self.glance.brightness < 2:
            return False
        y, x = np.ogrid[: now.picture.shape[0], : now.picture.shape[1]]
        distance = np.abs(x + 0.5 + 1j * (y + 0.5) - self.place * self.scale) / (self.size * self.scale)
        ring, middle = (distance > 1) & (distance < 2.2), distance < 0.5
        if not ring.any() or not middle.any():
            return False
        after = now.picture.astype(np.float32)
        before = self.glance.picture * np.float32(now.brightness / self.glance.brightness)
        floor = np.median(before[ring], axis=0)
        spread = np.percentile(np.abs(before[ring] - floor).max(-1), 60)
        tolerance = 6 + 0.12 * floor.max()
        like_floor = np.abs(after - floor).max(-1) < tolerance + 2 * spread
        unchanged = np.abs(cv2.blur(after - before, (3, 3))).max(-1) < tolerance
        return bool((like_floor | unchanged)[ring].mean() > BARE_SHARE and like_floor[middle].mean() > BARE_SHARE)


def place_of(die: Die) -> complex:
    return complex(die.x, die.y)


class Spent:
    def __init__(self) -> None:
        self._marks: list[Mark] = []

    def spend(self, dice: Sequence[Die], glance: Glance, scale: float, keep: bool = False) -> None:
        """Mark these dice. With `keep`, spent dice that are out of sight stay spent too."""
        marks = [Mark(place_of(die), die.size, None if die.doubt else die.face, glance, scale) for die in dice]
        hidden = [old for old in self._marks if all(abs(old.place - new.place) > old.size / 2 for new in marks)]
        self._marks = marks + hidden if keep else marks

    def fresh(self, dice: Sequence[Die], glance: Glance, all_in_sight: bool) -> list[Die]:
        """Follow the spent dice into a new reading, and return the others."""
        pairs = self._pairs(dice, 0, NUDGE)
        if len(pairs) < len(self._marks):
            pairs = max(pairs, self._bumped(dice), key=len)
        marks = []
        for number, mark in enumerate(self._marks):
            if die := pairs.get(number):
                marks.append(mark if die.doubt else replace(mark, place=place_of(die), face=die.face, glance=glance))
            elif not all_in_sight and not mark.is_bare(glance):
                marks.append(mark)
        self._marks = marks
        return [die for die in dice if die not in pairs.values()]

    def _pairs(self, dice: Sequence[Die], shift: complex, within: float) -> dict[int, Die]:
        """Marks by number, each with its die; the nearest first."""
        fits = [
            (number, die) for number, mark in enumerate(self._marks) for die in dice if mark.fits(die, shift, within)
        ]
        pairs: dict[int, Die] = {}
        for number, die in sorted(fits, key=lambda fit: abs(place_of(fit[1]) - self._marks[fit[0]].place - shift)):
            if number not in pairs and die not in pairs.values():
                pairs[number] = die
        return pairs

    def _bumped(self, dice: Sequence[Die]) -> dict[int, Die]:
        """The pairs under a shift of the whole picture, if one explains several dice."""
        shifts = (place_of(die) - mark.place for mark in self._marks[:3] for die in dice if mark.fits(die, 0, np.inf))
        best = max((self._pairs(dice, shift, FORMATION) for shift in shifts), key=len, default={})
        return best if len(best) >= max(2, min(len(dice), len(self._marks)) * 0.7) else {}
