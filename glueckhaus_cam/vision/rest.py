"""Whether dice lie still. A die that spins or rocks stays in one place, so each die's own picture is compared."""

import itertools
from collections.abc import Sequence

import cv2

from glueckhaus_cam.vision.networks import Array
from glueckhaus_cam.vision.reading import Die, Frame

PATCH_DIE_PX = 20
PATCH_PX = 24  # The top face and a little of what surrounds it.
SEARCH_PX = 6  # How far a shaking camera may carry a die while it still counts as resting.
LEAST_LIKENESS = 0.88  # Correlation. A die that has turned by about ten degrees falls below it.
MOST_SLIP = 0.08  # Die widths, against the other dice.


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
    return complex(x - SEARCH_PX, y - SEARCH_PX) / PATCH_DIE_PX if best >= LEAST_LIKENESS else None


def lay_there(die: Die, frame: Frame, earlier: Frame) -> bool:
    """Whether an earlier frame shows the same in the die's place, in whatever light."""
    return _slip(frame, die, _patch(earlier, die)) is not None


class Rest:
    """Dice that have looked the same since some moment."""

    def __init__(self, frame: Frame, dice: Sequence[Die], since: float) -> None:
        self.dice, self.since = tuple(dice), since
        self._patches = [_patch(frame, die) for die in dice]

    def holds(self, frame: Frame) -> bool:
        slips = []
        for die, before in zip(self.dice, self._patches, strict=True):
            if (moved := _slip(frame, die, before)) is None:
                return False
            slips.append(moved)
        if len(slips) == 1:  # With no other die to tell a shaking camera by, any move is the die's own.
            slips.append(0)
        return all(abs(one - other) <= MOST_SLIP for one, other in itertools.combinations(slips, 2))
