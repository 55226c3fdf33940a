"""Whether a thumbnail shows a certain die in its place, however blurred, or plainly does not."""

from functools import cached_property

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import Array, middle_value
from glueckhaus_cam.vision.dice.reading import Die
from glueckhaus_cam.vision.throws.motion import Thumbnail

MOST_GAIN = 2.5  # A picture that is brighter or darker by more cannot be compared.
BURNT_OUT = 250
OTHER_HUE = 0.04  # A change in one colour's share of the light. More is a cover, not the camera's white balance.
BLURS = (0.04, 0.12, 0.22, 0.4, 0.7)  # Die widths (sigma) by which a picture may have been out of focus.
AS_GOOD = 1.25  # A blur is possible if it fits the floor around the die nearly as well as the best one does.
DARK = 36  # Added to the sum of a pixel's colours, so that noise in dark places counts for little.
NOISE = 2.0  # Grey levels.
LIKE = 0.5  # A place shows the die if it differs from it by less than this share of the die's contrast with the floor.


class Appearance:
    """How one die looks in a thumbnail. A wooden die on wood vanishes in a blur, so the floor must show sharp."""

    def __init__(self, die: Die, thumbnail: Thumbnail) -> None:
        self.die, self.thumbnail = die, thumbnail
        self._px = max(2.0, die.size * thumbnail.scale)
        self._reach, self._half = round(1.7 * self._px), round(0.6 * self._px)
        offsets = np.abs(np.arange(-self._reach, self._reach + 1))
        self._ring = np.maximum.outer(offsets, offsets) > self._px

    def present_in(self, thumbnail: Thumbnail) -> bool:
        return self._found_in(thumbnail) is True

    def absent_from(self, thumbnail: Thumbnail) -> bool:
        return self._found_in(thumbnail) is False

    @cached_property
    def _blurred(self) -> Array:
        around = self._around(self.thumbnail)
        return np.stack([cv2.GaussianBlur(around, (0, 0), blur * self._px) for blur in BLURS])

    def _found_in(self, thumbnail: Thumbnail) -> bool | None:
        """None if it cannot tell: the picture is too dark, too bright or too faint, or the floor is covered."""
        around, rings = self._around(thumbnail), self._blurred[:, self._ring]
        floor = middle_value(rings[0])
        gain = middle_value((rings[0] + 4) / (around[self._ring] + 4))
        floor_then = (floor + 4) / gain - 4
        hue = np.abs(floor_then * floor.sum() / (floor_then.sum() + 1) - floor).max() / (floor.sum() + DARK)
        if hue > OTHER_HUE or floor_then.min() > BURNT_OUT > floor.min() or not 1 / MOST_GAIN < gain[1] < MOST_GAIN:
            return None
        around = (around + 4) * gain - 4
        misfits = middle_value(np.abs(rings - around[self._ring]).sum(axis=2).T) / 3
        start, stop = self._reach - self._half, self._reach + self._half + 1
        search = around[start - 1 : stop + 1, start - 1 : stop + 1]
        from_floor = _spread(around[start:stop, start:stop], floor)
        for die in self._blurred[misfits <= AS_GOOD * misfits.min(), start:stop, start:stop]:
            from_die = abs(cv2.minMaxLoc(cv2.matchTemplate(search, die, cv2.TM_SQDIFF))[0] / die.size) ** 0.5
            contrast = _spread(die, floor)
            if from_die < max(NOISE, min(from_floor, max(NOISE + misfits.min(), LIKE * contrast))):
                return True if LIKE * contrast > max(NOISE, from_die) else None
        return False

    def _around(self, thumbnail: Thumbnail) -> Array:
        rows, columns = thumbnail.picture.shape[:2]
        x, y = thumbnail.place_of(self.die)
        centre = (min(max(x, 0), columns - 1), min(max(y, 0), rows - 1))
        return cv2.getRectSubPix(thumbnail.picture, (2 * self._reach + 1,) * 2, centre).astype(np.float32)


def _spread(patch: Array, colour: Array) -> float:
    """How far a patch is from a plain colour, as a root mean square."""
    return float(cv2.norm(patch - colour) / patch.size**0.5)
