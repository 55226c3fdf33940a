"""What moves, and what has changed, in a thumbnail of each frame. No network runs here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import Array, middle_value
from glueckhaus_cam.vision.dice.reading import Die, Frame
from glueckhaus_cam.vision.throws.timings import TIMINGS

SMALL_DIE_PX = 6  # Enough to see a die come, go or turn over.
LEAST_CHANGE = 6.0  # Grey levels, on top of a share of the picture's brightness; above the noise of a dim webcam.
CHANGE_SHARE = 0.08
ABOVE_NOISE = 4.5  # In a grainy picture, a change must be this many times the noise.
NOISE_RISE = 15.0  # Grey levels a second. Noise is taken to grow no faster, so that one jolt does not pass for it.
LEAST_AREA = 0.08  # Of a die's face. Less is noise, or a crumb.
OWN_REACH = 1.2  # Die widths from a die's middle to the end of its sides and its shadow.
NOISELESS = 0.75  # The share of quiet frames that equal the one before, in a film with no noise.
NEIGHBOURS = np.ones((3, 3), np.uint8)
ONE_DIE = np.ones((SMALL_DIE_PX + 1,) * 2, np.uint8)


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """A frame, shrunk until a die is a few pixels wide."""

    picture: Frame
    brightness: float
    scale: float  # Of the frame.
    seconds: float
    noise: float = 0  # Grey levels by which a pixel usually differs from one frame to the next.

    @classmethod
    def of(cls, frame: Frame, size: tuple[int, int], seconds: float) -> "Thumbnail":
        # Linear sampling skips pixels, which is what makes this cheap; halving then averages sixteen of them.
        double = cv2.resize(frame, (size[0] * 2, size[1] * 2), interpolation=cv2.INTER_LINEAR)
        picture = cv2.resize(double, size, interpolation=cv2.INTER_AREA)
        brightness = max(1.0, sum(cv2.mean(picture)[:3]) / 3)
        return cls(picture, brightness, size[0] / frame.shape[1], seconds)

    @property
    def least_change(self) -> float:
        return max(LEAST_CHANGE + CHANGE_SHARE * self.brightness, ABOVE_NOISE * self.noise)

    def with_noise_since(self, before: "Thumbnail") -> "Thumbnail":
        """Noise differs from one pixel to the next. Moving light and shade change neighbours alike."""
        change = self.picture[::8].astype(np.float32) - before.picture[::8]
        noise = float(middle_value(np.abs(np.diff(change, axis=1)).ravel())) / math.sqrt(2)
        return replace(self, noise=min(noise, before.noise + NOISE_RISE * (self.seconds - before.seconds)))

    def near(self, dice: Sequence[Die], die_widths: float) -> Frame:
        """A mask of what lies within this distance of any of the dice."""
        mask = np.zeros(self.picture.shape[:2], np.uint8)
        for die in dice:
            x, y, radius = (round(16 * value) for value in (*self.place_of(die), die_widths * die.size * self.scale))
            cv2.circle(mask, (x, y), radius, (255,), cv2.FILLED, shift=4)
        return mask

    def place_of(self, die: Die) -> tuple[float, float]:
        return (die.x + 0.5) * self.scale - 0.5, (die.y + 0.5) * self.scale - 0.5

    def differs_from(self, other: "Thumbnail") -> Frame:
        """A mask of what neither flicker, exposure nor a slight shake explains. A shake shows a neighbour's colour."""
        now, then = self.picture, cv2.convertScaleAbs(other.picture, alpha=self.brightness / other.brightness)
        return self.noticeable(cv2.max(_beyond_neighbours(now, then), _beyond_neighbours(then, now)))

    def noticeable(self, difference: Frame) -> Frame:
        """A mask of where any colour differs by more than noise does."""
        return cv2.bitwise_not(cv2.inRange(difference, np.zeros(3), np.full(3, self.least_change)))


def _beyond_neighbours(picture: Frame, other: Frame) -> Frame:
    lighter = cv2.subtract(picture, cv2.dilate(other, NEIGHBOURS))
    return cv2.max(lighter, cv2.subtract(cv2.erode(other, NEIGHBOURS), picture))


class Motion:
    """Knows when and where anything last moved on the tray, and whether the camera is repeating a frame."""

    def __init__(self, frame: Frame, seconds: float, die_px: float) -> None:
        scale = min(0.5, SMALL_DIE_PX / die_px)
        self._size = (max(4, round(frame.shape[1] * scale)), max(4, round(frame.shape[0] * scale)))
        self.thumbnail = self._read = Thumbnail.of(frame, self._size, seconds)
        self.last_moved = -np.inf  # Anything at all.
        self.last_rolled = -np.inf  # Something wholly on the tray, as a rolling die is and a sleeve is not.
        self.restless_since = self.last_restless = -np.inf  # Rolling, or most of the picture moving at once.
        self.frozen = False  # The camera has repeated one frame of moving things for too long.
        self._moved_at = np.full(self._size[::-1], -np.inf)
        self._repeats = 1.0  # The share of quiet frames that equal the one before.
        self.set_tray(None)

    def set_tray(self, tray: Array | None) -> None:
        """`tray` is the outline to watch, in the frame's pixels."""
        self.inside = np.full(self._size[::-1], 255 if tray is None else 0, np.uint8)
        if tray is not None:
            cv2.fillPoly(self.inside, [(tray * self.thumbnail.scale).round().astype(np.int32)], (255,))
        self._edge = self.inside > cv2.erode(self.inside, NEIGHBOURS, borderValue=(0,))

    def see(self, frame: Frame, seconds: float) -> bool:
        """False for a frame that the camera only repeats while things move. It does not show that they have stopped."""
        before, now = self.thumbnail, Thumbnail.of(frame, self._size, seconds)
        difference = cv2.norm(now.picture, before.picture, cv2.NORM_INF)
        self.frozen &= difference == 0
        after_motion = self.last_moved == before.seconds
        if after_motion and difference == 0 and self._repeats < NOISELESS:
            if seconds - before.seconds < TIMINGS.frozen:
                return False
            self.frozen = True
        if difference > now.least_change:
            now = now.with_noise_since(before)
        elif difference == 0:
            now = replace(now, noise=before.noise)
        self.thumbnail = now
        if difference > now.least_change and _enough(moving := now.differs_from(before) & self.inside):
            self._note(moving, seconds)
        elif not after_motion:
            self._repeats += 0.3 * ((difference == 0) - self._repeats)
        return True

    def _note(self, moving: Array, seconds: float) -> None:
        count, labels = cv2.connectedComponents(cv2.dilate(moving, ONE_DIE))
        parts = np.asarray(labels, np.int32)
        self._moved_at[parts > 0] = self.last_moved = seconds
        areas = np.bincount(parts[moving > 0], minlength=count)
        areas[parts[self._edge]] = 0
        if areas.max() >= LEAST_AREA * SMALL_DIE_PX**2:
            self.last_rolled = seconds
        if self.last_rolled == seconds or np.count_nonzero(parts) > cv2.countNonZero(self.inside) / 2:
            if seconds - self.last_restless > TIMINGS.rest:
                self.restless_since = seconds
            self.last_restless = seconds

    def quiet_since(self, die: Die) -> float:
        """When something last moved within half a die of this one's middle."""
        column, row = np.clip(np.round(self.thumbnail.place_of(die)).astype(int), 0, np.array(self._size) - 1)
        return float(self._moved_at[row, column])

    def moves_beyond(self, dice: Sequence[Die]) -> bool:
        """Whether more than these dice has moved of late: the light, or the whole picture."""
        recent = self._moved_at > self.thumbnail.seconds - TIMINGS.rest
        return bool((recent & (self.thumbnail.near(dice, 2 * OWN_REACH) == 0)).any())

    def changed(self, most_dice: float = math.inf, apart_from: Sequence[Die] = ()) -> bool:
        """Whether some place is quiet now, and not as it was at the last reading. Larger changes can be left out."""
        now = self.thumbnail
        if cv2.norm(now.picture, self._read.picture, cv2.NORM_INF, self.inside) <= now.least_change:
            return False
        changed: Frame = now.differs_from(self._read) & self.inside & ~now.near(apart_from, OWN_REACH)
        if not _enough(changed):
            return False
        count, labels = cv2.connectedComponents(cv2.dilate(changed, NEIGHBOURS))
        parts = np.asarray(labels, np.int32)
        small = np.bincount(parts.ravel(), minlength=count) < most_dice * (3 * SMALL_DIE_PX) ** 2 / 2
        return _enough(changed * (small[parts] & (self._moved_at < now.seconds - TIMINGS.quiet)))

    def mark_read(self) -> None:
        self._read = self.thumbnail


def _enough(mask: Array) -> bool:
    return bool(cv2.countNonZero(mask) >= LEAST_AREA * SMALL_DIE_PX**2)
