"""Which dice are spent. A counted die stays spent until it is seen to leave its place or to show another face."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from glueckhaus_cam.vision.dice.reading import Die
from glueckhaus_cam.vision.throws.leaving import has_left
from glueckhaus_cam.vision.throws.motion import Thumbnail

NUDGE = 1.2  # Die widths. A die that shows the same face within this distance was slid, not thrown.
FORMATION = 0.3  # Die widths. Dice that keep their places to each other this well were moved by a bump of the camera.
SURELY_A_DIE = 0.9  # Presence. What is less, such as a coin or a patch of glare, claims only its own spot.


@dataclass(frozen=True)
class SpentDie:
    """A spent die, and how the tray looked. Either glance may hold a hand, or an older light."""

    die: Die
    when_spent: Thumbnail
    last_seen: Thumbnail

    def fits(self, die: Die, shift: complex, within: float) -> bool:
        if self.die.doubt and self.die.presence < SURELY_A_DIE:
            within = min(within, FORMATION)
        same_face = self.die.face == die.face or bool(die.doubt or self.die.doubt)
        return same_face and abs(die.place - self.die.place - shift) <= within * self.die.size

    def has_left(self, now: Thumbnail, others: Sequence[Die]) -> bool:
        return any(has_left(self.die, then, now, others) for then in (self.when_spent, self.last_seen))


class Spent:
    def __init__(self) -> None:
        self._marks: list[SpentDie] = []

    def spend(self, dice: Sequence[Die], thumbnail: Thumbnail, keep: bool = False) -> None:
        """Mark these dice. With `keep`, spent dice that are out of sight stay spent too."""
        hidden = [old for old in self._marks if all(abs(old.die.place - die.place) > die.size / 2 for die in dice)]
        self._marks = [SpentDie(die, thumbnail, thumbnail) for die in dice] + (hidden if keep else [])

    def fresh(self, dice: Sequence[Die], thumbnail: Thumbnail, all_in_sight: bool) -> list[Die]:
        """Follow the spent dice into a new reading, and return the others."""
        pairs = self._pairs(dice, 0, NUDGE)
        if len(pairs) < len(self._marks):
            pairs = max(pairs, self._bumped(dice), key=len)
        marks = []
        for number, mark in enumerate(self._marks):
            if die := pairs.get(number):
                marks.append(mark if die.doubt else SpentDie(die, mark.when_spent, thumbnail))
            elif not all_in_sight and not mark.has_left(thumbnail, [*dice, *(other.die for other in self._marks)]):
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
        shifts = (die.place - mark.die.place for mark in self._marks[:3] for die in dice if mark.fits(die, 0, math.inf))
        best = max((self._pairs(dice, shift, FORMATION) for shift in shifts), key=len, default={})
        return best if len(best) >= max(2, min(len(dice), len(self._marks)) * 0.7) else {}
