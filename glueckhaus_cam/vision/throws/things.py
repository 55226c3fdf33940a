"""Finds the things that one thumbnail shows and another does not, whatever the light has done in between."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import middle_value
from glueckhaus_cam.vision.dice.reading import Die, Frame
from glueckhaus_cam.vision.throws.appearance import DARK
from glueckhaus_cam.vision.throws.motion import NEIGHBOURS, ONE_DIE, OWN_REACH, SMALL_DIE_PX, Thumbnail

OTHER_LIGHT = 0.14  # A pixel whose light changes by this share shows another thing,
OTHER_HUE = 0.02  # as does one in which a colour's share of the light changes by this much.
UNREST = 3.5  # In moving shade every pixel changes. A thing then changes it this many times the usual amount.
HAND_AREA = 5.0  # Die faces. Two fingers and a knuckle are larger; a die's shadow or a coin is smaller.
DIE_AREA = 0.4  # Die faces, at least, of a die that hardly stands out.
DEEPEST_SHADOW = 1.0  # As a logarithm: a shadow leaves more than a third of the light.
MOST_OUTLINED = 0.2  # Of the picture. With more new edges than this, the camera or the shade has moved.
EDGE = np.ones((2 * SMALL_DIE_PX + 1,) * 2, np.uint8)  # Sleeves hang over the tray's edge by about a die's width.


class BareFloor:
    """The tray with no dice, pieced together from pictures that show some.

    A picture's own dice, their shadows and a hand hide part of the floor. Another picture shows it there.
    """

    def __init__(self, pictures: Sequence[tuple[Thumbnail, Sequence[Die]]], inside: Frame) -> None:
        self._pictures = [(picture, picture.near(dice, OWN_REACH)) for picture, dice in pictures]
        self._floors = [without(picture.picture, places) for picture, places in self._pictures]
        self._watched = cv2.erode(inside, EDGE, borderValue=(0,)) | self._pictures[0][1]
        picture, dice = pictures[0]
        face = (dice[0].size * picture.scale) ** 2
        self._least, self._hand = DIE_AREA * face, HAND_AREA * face

    def matches(self, thumbnail: Thumbnail) -> bool:
        edges, found = self._watched.copy(), self._watched.copy()
        for picture, places in self._pictures:
            edges &= thumbnail.differs_from(picture) & ~places
        if np.count_nonzero(edges) >= self._least:  # Even a cup of the floor's colour shows a thin edge.
            return False
        for floor in self._floors:
            found &= things(thumbnail.picture, floor)
        if self._least <= np.count_nonzero(found) < self._hand:
            # Where long shadows hide the floor in both pictures, bare floor differs too. But it does not stand out.
            found &= things(thumbnail.picture, without(thumbnail.picture, cv2.dilate(found, NEIGHBOURS, iterations=2)))
        return bool(np.count_nonzero(found) < self._least)


def things_but_shadows(picture: Thumbnail, other: Thumbnail) -> Frame:
    return things(picture.picture, other.picture, DEEPEST_SHADOW)


def outlined_things(picture: Thumbnail, other: Thumbnail) -> Frame:
    """Adds what only a new outline shows: a hand on wood of its own colour, but also a hard shadow."""
    now, then = (cv2.morphologyEx(each.picture, cv2.MORPH_GRADIENT, NEIGHBOURS) for each in (picture, other))
    then = cv2.convertScaleAbs(cv2.dilate(then, NEIGHBOURS), alpha=picture.brightness / other.brightness)
    edges = picture.noticeable(cv2.subtract(now, then))
    edges = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, ONE_DIE)
    if np.count_nonzero(edges) > MOST_OUTLINED * edges.size:
        return things(picture.picture, other.picture)
    return cv2.bitwise_or(things_but_shadows(picture, other), edges)


def of_a_dies_size(mask: Frame, face: float, dice: int = 1) -> Iterator[Frame]:
    """Each part of the mask that could be up to this many dice, as a mask of its own. `face` is a die's area."""
    count, parts, sizes, _ = cv2.connectedComponentsWithStats(mask)
    for part in range(1, count):
        left, top, width, height, area = sizes[part].tolist()
        cut_off = min(left, top, mask.shape[1] - left - width, mask.shape[0] - top - height) == 0
        if DIE_AREA * face < area < HAND_AREA * face * (0.5 if cut_off else dice):  # Less of a hand shows at the edge.
            yield np.asarray(parts) == part


def things(picture: Frame, other: Frame, other_light: float = OTHER_LIGHT) -> Frame:
    """A mask of what is in only one of two pictures, and is at least half a die wide.

    A thing has another hue than the other picture shows there, or its light differs by `other_light`.
    """
    these, those = ([part.astype(np.float32) for part in cv2.split(each)] for each in (picture, other))
    gains = [_median((this[::4, ::4] + 1) / (that[::4, ::4] + 1)) for this, that in zip(these, those, strict=True)]
    those = [that * gain for that, gain in zip(those, gains, strict=True)]  # Exposure and white balance.
    this, that = sum(these[1:], these[0]), sum(those[1:], those[0])
    light, ratio = np.log((this + DARK) / (that + DARK)), (this + 1) / (that + 1)
    hue = np.maximum(np.abs(these[0] - those[0] * ratio), np.abs(these[2] - those[2] * ratio)) / (this + DARK)
    unrest, hue_unrest = (UNREST * _median(np.abs(part[::4, ::4])) for part in (light, hue))
    thing = (np.abs(light) > max(other_light, unrest)) | (hue > max(OTHER_HUE, hue_unrest))
    mask = thing.astype(np.uint8) * np.uint8(255)
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, NEIGHBOURS)


def _median(picture: Frame) -> float:
    return float(middle_value(picture.ravel()))


def without(picture: Frame, mask: Frame) -> Frame:
    """The picture with the floor drawn over what the mask covers."""
    return cv2.inpaint(picture, mask, 2, cv2.INPAINT_TELEA)
