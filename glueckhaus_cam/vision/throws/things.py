"""Finds the things that one thumbnail shows and another does not, whatever the light has done in between."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.reading import Die, Frame
from glueckhaus_cam.vision.throws.appearance import DARK
from glueckhaus_cam.vision.throws.motion import NEIGHBOURS, OWN_REACH, SMALL_DIE_PX, Thumbnail

OTHER_LIGHT = 0.14  # A pixel whose light changes by this share shows another thing,
OTHER_HUE = 0.02  # as does one in which a colour's share of the light changes by this much.
UNREST = 3.5  # In moving shade every pixel changes. A thing then changes it this many times the usual amount.
HAND_AREA = 5.0  # Die faces. Two fingers and a knuckle are larger; a die's shadow or a coin is smaller.
DIE_AREA = 0.4  # Die faces, at least, of a die that hardly stands out.
EDGE = np.ones((2 * SMALL_DIE_PX + 1,) * 2, np.uint8)  # Sleeves hang over the tray's edge by about a die's width.


class BareFloor:
    """The tray as it would look with no dice, from a picture in which they are seen."""

    def __init__(
        self, picture: Thumbnail, dice: Sequence[Die], other: Thumbnail, other_dice: Sequence[Die], inside: Frame
    ) -> None:
        """Under the dice the floor is only guessed. The other picture shows it there, unless its own dice hide it."""
        self._picture, self._other = picture, other
        self._places = picture.near(dice, OWN_REACH)
        self._floor = without(picture.picture, self._places)
        self._watched = cv2.erode(inside, EDGE, borderValue=(0,)) | self._places
        self._hidden_in_other = ~self._places | picture.near(other_dice, OWN_REACH)
        self._least = DIE_AREA * (dice[0].size * picture.scale) ** 2

    def matches(self, thumbnail: Thumbnail) -> bool:
        if np.count_nonzero(thumbnail.differs_from(self._picture) & self._watched & ~self._places) >= self._least:
            return False  # Even a cup of the floor's colour shows a thin edge.
        found = things(thumbnail.picture, self._floor) & self._watched
        found &= self._hidden_in_other | things(thumbnail.picture, self._other.picture)
        return bool(np.count_nonzero(found) < self._least)


def of_a_dies_size(mask: Frame, face: float) -> Iterator[Frame]:
    """Each part of the mask that could be a die, as a mask of its own. `face` is a die's area."""
    count, parts, sizes, _ = cv2.connectedComponentsWithStats(mask)
    for part in range(1, count):
        if DIE_AREA * face < sizes[part, cv2.CC_STAT_AREA] < HAND_AREA * face:
            yield np.asarray(parts) == part


def things(picture: Frame, other: Frame, darker: float = OTHER_LIGHT, lighter: float = OTHER_LIGHT) -> Frame:
    """A mask of what is in only one of two pictures, and is at least half a die wide.

    A thing in the first picture has another hue than the second shows there, or is this much darker or lighter.
    """
    these, those = ([part.astype(np.float32) for part in cv2.split(each)] for each in (picture, other))
    gains = [_median((this[::4, ::4] + 1) / (that[::4, ::4] + 1)) for this, that in zip(these, those, strict=True)]
    those = [that * gain for that, gain in zip(those, gains, strict=True)]  # Exposure and white balance.
    this, that = sum(these[1:], these[0]), sum(those[1:], those[0])
    light, ratio = np.log((this + DARK) / (that + DARK)), (this + 1) / (that + 1)
    hue = np.maximum(np.abs(these[0] - those[0] * ratio), np.abs(these[2] - those[2] * ratio)) / (this + DARK)
    unrest, hue_unrest = (UNREST * _median(np.abs(part[::4, ::4])) for part in (light, hue))
    thing = (light > max(lighter, unrest)) | (light < -max(darker, unrest)) | (hue > max(OTHER_HUE, hue_unrest))
    mask = thing.astype(np.uint8) * np.uint8(255)
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, NEIGHBOURS)


def _median(picture: Frame) -> float:
    values = picture.ravel()
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def without(picture: Frame, mask: Frame) -> Frame:
    """The picture with the floor drawn over what the mask covers."""
    return cv2.inpaint(picture, mask, 2, cv2.INPAINT_TELEA)
