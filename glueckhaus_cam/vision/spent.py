"""Which dice are spent. A counted die stays spent until it is seen to leave its place or to show another face."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from glueckhaus_cam.vision.motion import Glance
from glueckhaus_cam.vision.reading import Die

NUDGE = 1.2  # Die widths. A die that shows the same face within this distance was slid, not thrown.
FORMATION = 0.3  # Die widths. Dice that keep their places to each other this well were moved by a bump of the camera.
SURELY_A_DIE = 0.9  # Presence. What is less, such as a coin or a patch of glare, claims only its own spot.
BARE_SHARE = 0.85  # Of the floor about a die's place, which must look as it did for the die to count as gone.
ARM_AREA = 1.5  # Die faces. An arm that reaches a die changes more of the picture than this.
OWN_REACH = 1.6  # Die widths from a die's middle, to the end of its shadow.


@dataclass(frozen=True)
class Mark:
    """A spent die, and how the tray looked when it was last seen."""

    die: Die
    glance: Glance

    def fits(self, die: Die, shift: complex, within: float) -> bool:
        if self.die.presence < SURELY_A_DIE:
            within = min(within, FORMATION)
        same_face = self.die.face == die.face or bool(die.doubt or self.die.doubt)
        return same_face and abs(die.place - self.die.place - shift) <= within * self.die.size

    def has_left(self, now: Glance, others: Sequence["Mark"]) -> bool:
        """Whether a die that is not seen is gone, rather than covered, blurred or in the dark."""
        if now.picture.shape != self.glance.picture.shape or not 0.5 < now.brightness / self.glance.brightness < 2:
            return False
        distance = now.distances(self.die)
        ring, middle = (distance > 1) & (distance < 2.2), distance < 0.5
        if not ring.any() or not middle.any():
            return False
        after = now.picture.astype(np.float32)
        before = self.glance.picture * np.float32(now.brightness / self.glance.brightness)
        floor = np.median(before[ring], axis=0)
        tolerance = 6 + 0.12 * floor.max()
        unchanged = np.abs(cv2.blur(after - before, (3, 3))).max(-1) < tolerance
        elsewhere = np.min([now.distances(mark.die) for mark in others], axis=0) > OWN_REACH
        no_arm = (elsewhere & ~unchanged).sum() < ARM_AREA * (self.die.size * now.scale) ** 2
        if no_arm and np.abs((after - before)[middle].mean(0)).max() > 2 * tolerance:
            return True
        # With an arm in view, the floor about the place must be as it was, and go on where the die lay.
        spread = np.percentile(np.abs(before[ring] - floor).max(-1), 60)
        like_floor = np.abs(after - floor).max(-1) < tolerance + 2 * spread
        return bool((like_floor | unchanged)[ring].mean() > BARE_SHARE and like_floor[middle].mean() > BARE_SHARE)


class Spent:
    def __init__(self) -> None:
        self._marks: list[Mark] = []

    def spend(self, dice: Sequence[Die], glance: Glance, keep: bool = False) -> None:
        """Mark these dice. With `keep`, spent dice that are out of sight stay spent too."""
        hidden = [old for old in self._marks if all(abs(old.die.place - die.place) > die.size / 2 for die in dice)]
        self._marks = [Mark(die, glance) for die in dice] + (hidden if keep else [])

    def fresh(self, dice: Sequence[Die], glance: Glance, all_in_sight: bool) -> list[Die]:
        """Follow the spent dice into a new reading, and return the others."""
        pairs = self._pairs(dice, 0, NUDGE)
        if len(pairs) < len(self._marks):
            pairs = max(pairs, self._bumped(dice), key=len)
        marks = []
        for number, mark in enumerate(self._marks):
            if die := pairs.get(number):
                marks.append(mark if die.doubt else Mark(die, glance))
            elif not all_in_sight and not mark.has_left(glance, self._marks):
                marks.append(mark)
        self._marks = marks
        return [die for die in dice if die not in pairs.values()]

    def _pairs(self, dice: Sequence[Die], shift: complex, within: float) -> dict[int, Die]:
        """Marks by number, each with its die; the nearest first."""
        fits = [(n, die) for n, mark in enumerate(self._marks) for die in dice if mark.fits(die, shift, within)]
        pairs: dict[int, Die] = {}
        for number, die in sorted(fits, key=lambda fit: abs(fit[1].place - self._marks[fit[0]].die.place - shift)):
            if number not in pairs and die not in pairs.values():
                pairs[number] = die
        return pairs

    def _bumped(self, dice: Sequence[Die]) -> dict[int, Die]:
        """The pairs under a shift of the whole picture, if one explains several dice."""
        shifts = (die.place - mark.die.place for mark in self._marks[:3] for die in dice if mark.fits(die, 0, np.inf))
        best = max((self._pairs(dice, shift, FORMATION) for shift in shifts), key=len, default={})
        return best if len(best) >= max(2, min(len(dice), len(self._marks)) * 0.7) else {}
