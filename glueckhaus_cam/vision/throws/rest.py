"""Whether dice lie still. A die that spins or rocks stays in one place, so each die's own picture is compared."""

import itertools
from collections.abc import Sequence

import cv2

from glueckhaus_cam.vision.dice.networks import Array
from glueckhaus_cam.vision.dice.reading import Die, Frame

PATCH_DIE_PX = 20
PATCH_PX = 24  # The top face and a little of what surrounds it.
SEARCH_PX = 6  # How far a shaking camera may carry a die while it still counts as resting.
LEAST_LIKENESS = 0.88  # Correlation. A die that has turned by about ten degrees falls below it.
MOST_SLIP = 0.05  # Die widths, against the other dice.
MOST_TWIST = 0.003  # Radians. A shaking camera also turns, which parts dice that lie far apart.


def _patch(frame: Frame, die: Die, margin: int = 0) -> Array:
    side = PATCH_PX + 2 * margin
    reach = max(2, round(side * die.size / PATCH_DIE_PX))
    centre = (min(max(die.x, 0), frame.shape[1] - 1), min(max(die.y, 0), frame.shape[0] - 1))
    near = cv2.resize(cv2.getRectSubPix(frame, (reach, reach), centre), (side, side), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(near, (3, 3), 0)


def _slip(frame: Frame, die: Die, before: Array) -> complex | None:
    """How far the die has moved since its patch was taken, in die widths. None if it looks different."""
    likeness = cv2.matchTemplate(_patch(frame, die, SEARCH_PX), before, cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(likeness)
    if best < LEAST_LIKENESS:
        return None
    return complex(_peak(likeness[y], x) - SEARCH_PX, _peak(likeness[:, x], y) - SEARCH_PX) / PATCH_DIE_PX


def _peak(values: Array, at: int) -> float:
    """The top of a parabola through the greatest value and its neighbours."""
    if not 0 < at < len(values) - 1:
        return at
    before, best, after = values[at - 1 : at + 2].tolist()
    return at + float((after - before) / (2 * (2 * best - before - after) + 1e-9))


def lay_there(die: Die, frame: Frame, earlier: Frame) -> bool:
    """Whether an earlier frame shows the same in the die's place, in whatever light."""
    return _slip(frame, die, _patch(earlier, die)) is not None


class Rest:
    """Dice that have looked the same since some moment."""

    def __init__(self, frame: Frame, dice: Sequence[Die], since: float) -> None:
        self.dice, self.since = tuple(dice), since
        self._patches = [_patch(frame, die) for die in dice]

    def holds(self, frame: Frame) -> bool:
        slips: list[tuple[complex, complex]] = []  # With each die's place, both in die widths.
        for die, before in zip(self.dice, self._patches, strict=True):
            if (moved := _slip(frame, die, before)) is None:
                return False
            slips.append((moved, die.place / self.dice[0].size))
        if len(slips) == 1:  # With no other die to tell a shaking camera by, any move is the die's own.
            slips.append((0, slips[0][1]))
        twist = MOST_TWIST * min(len(slips) - 1, 3)  # Among more dice, a near neighbour still shows up one that rocks.
        return all(
            abs(one - other) <= MOST_SLIP + twist * abs(here - there)
            for (one, here), (other, there) in itertools.combinations(slips, 2)
        )
