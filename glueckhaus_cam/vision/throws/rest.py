"""Whether dice lie still, judged by each die's own picture."""

import itertools
from collections.abc import Sequence

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import Array, shrunk
from glueckhaus_cam.vision.dice.reading import Die, Frame
from glueckhaus_cam.vision.throws.thresholds import THRESHOLDS

PATCH_DIE_PX = 20
PATCH_PX = 24  # The top face and a little of what surrounds it.
LIGHT_PX = 11  # The light is measured over this width.
DARK_GREY = 8  # Keeps noise in a dark place from being magnified.
SEARCH_PX = 6  # How far a shaking camera may carry a die while it still counts as resting.
BLURS_PX = (0.5, 2, 4, 7)  # By which an earlier picture may have been out of focus.


class Patch:
    """A die's picture with the light evened out, so that a passing shadow changes it little."""

    def __init__(self, frame: Frame, die: Die) -> None:
        self.die, self._picture = die, _evened(frame, die)[SEARCH_PX:-SEARCH_PX, SEARCH_PX:-SEARCH_PX]

    def slip(self, frame: Frame) -> complex | None:
        """How far the die has moved, in die widths. None if its place looks different."""
        likeness = cv2.matchTemplate(_evened(frame, self.die), self._picture, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(likeness)
        if best < THRESHOLDS.likeness:
            return None
        return complex(_peak(likeness[y], x) - SEARCH_PX, _peak(likeness[:, x], y) - SEARCH_PX) / PATCH_DIE_PX


class Rest:
    """Dice that have looked the same since some moment. One that spins or rocks keeps its place, but not its look."""

    def __init__(self, frame: Frame, dice: Sequence[Die], since: float) -> None:
        self.since = since
        self._patches = [Patch(frame, die) for die in dice]

    def holds(self, frame: Frame) -> bool:
        slips: list[tuple[complex, complex]] = []  # With each die's place, both in die widths.
        for patch in self._patches:
            if (moved := patch.slip(frame)) is None:
                return False
            slips.append((moved, patch.die.place / self._patches[0].die.size))
        if len(slips) == 1:  # With no other die to tell a shaking camera by, any move is the die's own.
            slips.append((0, slips[0][1]))
        twist = THRESHOLDS.twist * min(len(slips) - 1, 3)  # Among more dice, a near one still shows up one that rocks.
        return all(
            abs(one - other) <= THRESHOLDS.slip + twist * abs(here - there)
            for (one, here), (other, there) in itertools.combinations(slips, 2)
        )


def lay_there(die: Die, frame: Frame, earlier: Frame, hidden: float) -> bool:
    """Whether an earlier frame shows the same in the die's place, in whatever light and focus."""
    now, then = (shrunk(each, die.place, 3 * die.size, 3 * PATCH_DIE_PX) + np.float32(1) for each in (frame, earlier))
    face = np.s_[PATCH_DIE_PX:-PATCH_DIE_PX, PATCH_DIE_PX:-PATCH_DIE_PX]
    for blurred in (cv2.GaussianBlur(now, (0, 0), blur) for blur in BLURS_PX):
        difference = np.abs(blurred / blurred.mean() - then / then.mean())[face].mean()
        likeness = cv2.matchTemplate(then[12:-12, 12:-12], blurred[14:-14, 14:-14], cv2.TM_CCOEFF_NORMED).max()
        if difference < THRESHOLDS.other_light and likeness > THRESHOLDS.blurred_likeness:
            return True
    change = np.log(cv2.blur(now, (LIGHT_PX, LIGHT_PX)) / cv2.blur(then, (LIGHT_PX, LIGHT_PX)))
    return bool(np.median(np.abs(change).max(axis=2)) > hidden)


def _evened(frame: Frame, die: Die) -> Array:
    side = PATCH_PX + 2 * SEARCH_PX
    near = shrunk(frame, die.place, side * die.size / PATCH_DIE_PX, side).astype(np.float32)
    light = cv2.blur(cv2.cvtColor(near, cv2.COLOR_BGR2GRAY), (LIGHT_PX, LIGHT_PX)) + DARK_GREY
    return cv2.divide(cv2.GaussianBlur(near, (3, 3), 0), cv2.cvtColor(light, cv2.COLOR_GRAY2BGR))


def _peak(values: Array, at: int) -> float:
    """The top of a parabola through the greatest value and its neighbours."""
    if not 0 < at < len(values) - 1:
        return at
    before, best, after = values[at - 1 : at + 2].tolist()
    return at + float((after - before) / (2 * (2 * best - before - after) + 1e-9))
