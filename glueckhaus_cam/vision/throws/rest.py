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
FLOOR_PX = 4  # Of that, on each side.
LIGHT_PX = 11  # The light is measured over this width.
DARK_GREY = 8  # Keeps noise in a dark place from being magnified.
SEARCH_PX = 6  # How far a shaking camera may carry a die while it still counts as resting.
BLURS_PX = (0.5, 2, 4, 7)  # By which an earlier picture may have been out of focus.


class Patch:
    """A die's picture with the light evened out, so that a passing shadow changes it little."""

    def __init__(self, frame: Frame, place: complex, die_px: float) -> None:
        self.place, self.die_px = place, die_px
        self._picture = _evened(frame, place, die_px)[SEARCH_PX:-SEARCH_PX, SEARCH_PX:-SEARCH_PX]

    def tumbled(self, later: "Patch") -> bool:
        """Whether a later picture of the die shows another face, or a sharp turn. The floor around it is left out."""
        face = self._picture[FLOOR_PX:-FLOOR_PX, FLOOR_PX:-FLOOR_PX]
        return bool(cv2.matchTemplate(later._picture, face, cv2.TM_CCOEFF_NORMED).max() < THRESHOLDS.tumbled_likeness)

    def slip(self, frame: Frame) -> complex | None:
        """How far the die has moved, in die widths. None if its place looks different."""
        likeness = cv2.matchTemplate(_evened(frame, self.place, self.die_px), self._picture, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(likeness)
        if best < THRESHOLDS.likeness:
            return None
        return complex(_peak(likeness[y], x) - SEARCH_PX, _peak(likeness[:, x], y) - SEARCH_PX) / PATCH_DIE_PX


class Rest:
    """Dice that have looked the same since some moment. One that spins or rocks keeps its place, but not its look."""

    def __init__(self, frame: Frame, dice: Sequence[Die], since: float) -> None:
        self.since = since
        self._patches = [Patch(frame, die.place, die.size) for die in dice]

    def holds(self, frame: Frame) -> bool:
        slips: list[tuple[complex, complex]] = []  # With each die's place, both in die widths.
        for patch in self._patches:
            if (moved := patch.slip(frame)) is None:
                return False
            slips.append((moved, patch.place / self._patches[0].die_px))
        if len(slips) == 1:  # With no other die to tell a shaking camera by, any move is the die's own.
            slips.append((0, slips[0][1]))
        twist = THRESHOLDS.twist * min(len(slips) - 1, 3)  # Among more dice, a near one still shows up one that rocks.
        return all(
            abs(one - other) <= THRESHOLDS.slip + twist * abs(here - there)
            for (one, here), (other, there) in itertools.combinations(slips, 2)
        )


def lay_there(die: Die, frame: Frame, earlier: Frame) -> bool:
    """Whether an earlier frame shows the same in the die's place, in whatever light and focus."""
    now, then = (_around(each, die) for each in (frame, earlier))
    face = np.s_[PATCH_DIE_PX:-PATCH_DIE_PX, PATCH_DIE_PX:-PATCH_DIE_PX]
    for blur in BLURS_PX:
        blurred = cv2.GaussianBlur(now, (0, 0), blur)
        difference = np.abs(blurred / blurred.mean() - then / then.mean())[face].mean()
        likeness = cv2.matchTemplate(then[12:-12, 12:-12], blurred[14:-14, 14:-14], cv2.TM_CCOEFF_NORMED).max()
        if difference < THRESHOLDS.other_light and likeness > THRESHOLDS.blurred_likeness:
            return True
    return False


def change_around(die: Die, frame: Frame, earlier: Frame) -> float:
    """How much the floor around a die differs from an earlier frame's, as a logarithm."""
    now, then = (cv2.blur(_around(each, die), (LIGHT_PX, LIGHT_PX)) for each in (frame, earlier))
    return float(np.median(np.abs(np.log(now / then)).max(axis=2)))


def _around(frame: Frame, die: Die) -> Array:
    return shrunk(frame, die.place, 3 * die.size, 3 * PATCH_DIE_PX) + np.float32(1)


def _evened(frame: Frame, place: complex, die_px: float) -> Array:
    side = PATCH_PX + 2 * SEARCH_PX
    near = shrunk(frame, place, side * die_px / PATCH_DIE_PX, side).astype(np.float32)
    light = cv2.blur(cv2.cvtColor(near, cv2.COLOR_BGR2GRAY), (LIGHT_PX, LIGHT_PX)) + DARK_GREY
    return cv2.divide(cv2.GaussianBlur(near, (3, 3), 0), cv2.cvtColor(light, cv2.COLOR_GRAY2BGR))


def _peak(values: Array, at: int) -> float:
    """The top of a parabola through the greatest value and its neighbours."""
    if not 0 < at < len(values) - 1:
        return at
    before, best, after = values[at - 1 : at + 2].tolist()
    return at + float((after - before) / (2 * (2 * best - before - after) + 1e-9))
