"""Whether dice lie still, and where one slides to. Both compare each die's own picture from frame to frame."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import Array, shrunk
from glueckhaus_cam.vision.dice.reading import Die, Frame
from glueckhaus_cam.vision.throws.motion import Thumbnail

PATCH_DIE_PX = 20
PATCH_PX = 24  # The top face and a little of what surrounds it.
LIGHT_PX = 11  # The light is measured over this width.
DARK_GREY = 8  # Keeps noise in a dark place from being magnified.
SEARCH_PX = 6  # How far a shaking camera may carry a die while it still counts as resting.
LEAST_LIKENESS = 0.88  # Correlation. A die that has turned by about ten degrees falls below it.
SLIDE_PX = 22  # How far a die may slide between two frames and still be followed.
SLID_LIKENESS = 0.75  # A die that tumbles or is covered falls below it.
MOST_SLIP = 0.05  # Die widths, against the other dice.
MOST_TWIST = 0.003  # Radians. A shaking camera also turns, which parts dice that lie far apart.


def _patch(frame: Frame, die: Die, margin: int = 0) -> Array:
    """The die's picture with the light evened out, so that a passing shadow changes it little."""
    side = PATCH_PX + 2 * max(margin, SEARCH_PX)
    near = shrunk(frame, die.place, side * die.size / PATCH_DIE_PX, side).astype(np.float32)
    light = cv2.blur(cv2.cvtColor(near, cv2.COLOR_BGR2GRAY), (LIGHT_PX, LIGHT_PX)) + DARK_GREY
    even: Array = cv2.divide(cv2.GaussianBlur(near, (3, 3), 0), cv2.cvtColor(light, cv2.COLOR_GRAY2BGR))
    cut = max(0, SEARCH_PX - margin)
    return even[cut : side - cut, cut : side - cut]


def _slip(
    frame: Frame, die: Die, before: Array, search_px: int = SEARCH_PX, least: float = LEAST_LIKENESS
) -> complex | None:
    """How far the die has moved since its patch was taken, in die widths. None if it looks different."""
    likeness = cv2.matchTemplate(_patch(frame, die, search_px), before, cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(likeness)
    if best < least:
        return None
    return complex(_peak(likeness[y], x) - search_px, _peak(likeness[:, x], y) - search_px) / PATCH_DIE_PX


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
    """Dice that have looked the same since some moment. One that spins or rocks keeps its place, but not its look."""

    def __init__(self, frame: Frame, dice: Sequence[Die], since: float) -> None:
        self.dice, self.since = tuple(dice), since
        self._patches = [_patch(frame, die) for die in dice]

    def any_lies_still(self, frame: Frame) -> bool:
        return any(_slip(frame, die, before) is not None for die, before in zip(self.dice, self._patches, strict=True))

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


class Follower:
    """Follows a die while it lies or slides with its face in view. Once covered or tumbling, it is out of sight."""

    def __init__(self, frame: Frame, thumbnail: Thumbnail, die: Die) -> None:
        self.die = self._as_read = die  # `die` moves with it.
        self.in_sight = True
        self.seen_at = thumbnail.seconds
        self._patch = self._first_patch = _patch(frame, die)
        self._small = self._small_patch(thumbnail)

    def follow(self, frame: Frame, thumbnail: Thumbnail) -> None:
        if not self.in_sight:
            return
        if cv2.norm(self._small_patch(thumbnail), self._small, cv2.NORM_INF) > thumbnail.least_change:
            if (moved := _slip(frame, self.die, self._patch)) is None:
                if (moved := _slip(frame, self.die, self._patch, SLIDE_PX, SLID_LIKENESS)) is None:
                    self.in_sight = False
                    return
                self._patch = _patch(frame, self._moved_by(moved))
            self.die = self._moved_by(moved)
            self._small = self._small_patch(thumbnail)
        self.seen_at = thumbnail.seconds

    def lies_as_read(self, frame: Frame) -> bool:
        """Whether it lies where it was read, turned the same way."""
        moved = _slip(frame, self._as_read, self._first_patch)
        return moved is not None and abs(moved) < 2 * MOST_SLIP

    def _moved_by(self, die_widths: complex) -> Die:
        place = self.die.place + die_widths * self.die.size
        return replace(self.die, x=place.real, y=place.imag)

    def _small_patch(self, thumbnail: Thumbnail) -> Frame:
        rows, columns = thumbnail.picture.shape[:2]
        x, y = thumbnail.place_of(self.die)
        side = max(2, round(self.die.size * thumbnail.scale))
        return cv2.getRectSubPix(
            thumbnail.picture, (side, side), (min(max(x, 0), columns - 1), min(max(y, 0), rows - 1))
        )
