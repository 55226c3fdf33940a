"""Whether anything moves in the picture, judged in a thumbnail of each frame. No network runs here."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import middle_value
from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.throws.network import MAP_STRIDE_PX, SMALL_DIE_PX
from glueckhaus_cam.vision.throws.thresholds import THRESHOLDS
from glueckhaus_cam.vision.tray.region import Corners

NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """A frame, shrunk until a die is a few pixels wide."""

    picture: Frame
    brightness: float
    seconds: float

    @classmethod
    def of(cls, frame: Frame, size: tuple[int, int], seconds: float) -> "Thumbnail":
        # Linear sampling skips pixels, which is what makes this cheap; halving then averages sixteen of them.
        double = cv2.resize(frame, (size[0] * 2, size[1] * 2), interpolation=cv2.INTER_LINEAR)
        picture = cv2.resize(double, size, interpolation=cv2.INTER_AREA)
        return cls(picture, max(1.0, sum(cv2.mean(picture)[:3]) / 3), seconds)


def thumbnail_size(shape: tuple[int, ...], die_px: float | None) -> tuple[int, int]:
    scale = SMALL_DIE_PX / (die_px or max(shape) / THRESHOLDS.widest_field)
    rows, columns = (MAP_STRIDE_PX * max(2, round(side * scale / MAP_STRIDE_PX)) for side in shape[:2])
    return columns, rows


def mask_of(corners: Corners | None, shape: tuple[int, ...], size: tuple[int, int]) -> Frame:
    """A region of a frame of this shape, or all of it, in a picture of this size."""
    mask = np.full(size[::-1], 0 if corners else 255, np.uint8)
    if corners:
        cv2.fillPoly(mask, [(np.array(corners) * size / shape[1::-1]).round().astype(np.int32)], (255,))
    return mask


class Stillness:
    """Knows how long the picture has been still. Flicker, exposure, noise and a slight shake are not motion.

    `die_px` is the width of a die, or of whatever else must be noticed. All frames must be of one size.
    """

    thumbnail: Thumbnail  # Of the last frame.

    def __init__(self, die_px: float | None = None, tray: Corners | None = None) -> None:
        self.moved_at = -math.inf
        self.moved_span = 0.0  # In die widths, across all that moved then.
        self.repeating = False  # The camera repeats a frame of moving things, which does not show that they stopped.
        self._die_px, self._tray = die_px, tray
        self._inside: Frame | None = None
        self._moved: Thumbnail | None = None  # At the last motion, so that slow motion adds up.
        self._marked: Thumbnail | None = None
        self._noise = 0.0  # Grey levels by which a pixel usually differs from one frame to the next.
        self._repeats = 1.0  # The share of still frames that equal the one before.

    def set_tray(self, tray: Corners | None) -> None:
        """Heed only what is within these corners."""
        self._tray, self._inside = tray, None

    def see(self, frame: Frame, seconds: float) -> float:
        """The seconds for which the picture has been still."""
        size = thumbnail_size(frame.shape, self._die_px)
        now = Thumbnail.of(frame, size, seconds)
        if self._inside is None:
            self._inside = mask_of(self._tray, frame.shape, size)
        before = self.thumbnail if self._moved else now
        same, after_motion = np.array_equal(now.picture, before.picture), self.moved_at == before.seconds
        self.repeating = same and after_motion and self._repeats < THRESHOLDS.noiseless
        if self.repeating and seconds - before.seconds < THRESHOLDS.frozen:
            return 0.0
        self.thumbnail = now
        if not same:
            self._noise = min(_noise(now, before), self._noise + THRESHOLDS.noise_rise * (seconds - before.seconds))
        if span := self._span_of_change(self._moved):
            self._moved, self.moved_at, self.moved_span = now, seconds, span
        elif not after_motion:
            self._repeats += 0.3 * (same - self._repeats)
        return seconds - self.moved_at

    def mark(self) -> None:
        self._marked = self.thumbnail

    def changed(self) -> bool:
        """Whether the last frame differs from the one that was marked, if any was."""
        return self._span_of_change(self._marked) > 0

    def _span_of_change(self, other: Thumbnail | None) -> float:
        if other is None:
            return math.inf
        now = self.thumbnail.picture
        usual = THRESHOLDS.least_change + THRESHOLDS.change_share * self.thumbnail.brightness
        least = max(usual, THRESHOLDS.above_noise * self._noise)
        if cv2.norm(now, other.picture, cv2.NORM_INF) <= least:
            return 0
        then = cv2.convertScaleAbs(other.picture, alpha=self.thumbnail.brightness / other.brightness)
        difference = cv2.max(_beyond_neighbours(now, then), _beyond_neighbours(then, now))
        changed = cv2.bitwise_not(cv2.inRange(difference, np.zeros(3), np.full(3, least)), mask=self._inside)
        enough = cv2.countNonZero(changed) >= THRESHOLDS.least_area * SMALL_DIE_PX**2
        return enough * max(cv2.boundingRect(changed)[2:]) / SMALL_DIE_PX


def _noise(now: Thumbnail, before: Thumbnail) -> float:
    """Noise differs from one pixel to the next. Moving light and shade change neighbours alike."""
    change = now.picture[::16].astype(np.float32) - before.picture[::16]
    return float(middle_value(np.abs(np.diff(change, axis=1)).ravel())) / math.sqrt(2)


def _beyond_neighbours(picture: Frame, other: Frame) -> Frame:
    """A slight shake only shows a neighbour's colour."""
    lighter = cv2.subtract(picture, cv2.dilate(other, NEIGHBOURS))
    return cv2.max(lighter, cv2.subtract(cv2.erode(other, NEIGHBOURS), picture))
