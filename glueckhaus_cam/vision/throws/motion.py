"""The cheap look: what moves, and what has changed, in a small copy of each frame. No network runs here."""

from dataclasses import dataclass

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import Array
from glueckhaus_cam.vision.dice.reading import Die, Frame

SMALL_DIE_PX = 6  # Enough to see a die come, go or turn over.
LEAST_CHANGE = 6.0  # Grey levels, on top of a share of the picture's brightness; above the noise of a dim webcam.
CHANGE_SHARE = 0.08
LEAST_AREA = 0.08  # Of a die's face. Less is noise, or a crumb.
QUIET_SECONDS = 0.06  # Before a change is worth a look.
CREEP_SECONDS = 0.5  # While nothing moves, only this often is a slow change looked for.
HAND_SECONDS = 2.0  # No hand keeps still this long, so what is seen then is the floor.
OTHER_HUE = 0.05  # A change in one colour's share of the light.
NEIGHBOURS = np.ones((3, 3), np.uint8)
ONE_DIE = np.ones((SMALL_DIE_PX + 1,) * 2, np.uint8)


@dataclass(frozen=True)
class Thumbnail:
    """A small frame, with the range of colours about each pixel: a shaking picture stays within that range."""

    picture: Frame
    darkest: Frame
    lightest: Frame
    brightness: float
    scale: float  # To the frame.

    @classmethod
    def at(cls, frame: Frame, size: tuple[int, int]) -> "Thumbnail":
        # Linear sampling skips pixels, which is what makes this cheap; halving then averages sixteen of them.
        double = cv2.resize(frame, (size[0] * 2, size[1] * 2), interpolation=cv2.INTER_LINEAR)
        picture = cv2.resize(double, size, interpolation=cv2.INTER_AREA)
        brightness = max(1.0, sum(cv2.mean(picture)[:3]) / 3)
        return cls(
            picture,
            cv2.erode(picture, NEIGHBOURS),
            cv2.dilate(picture, NEIGHBOURS),
            brightness,
            size[0] / frame.shape[1],
        )

    def distances(self, die: Die) -> Array:
        """From each pixel to the die's middle, in die widths."""
        down, across = (
            ((np.arange(count, dtype=np.float32) + 0.5) / self.scale - middle) / die.size
            for count, middle in zip(self.picture.shape[:2], (die.y, die.x), strict=True)
        )
        distances: Array = np.sqrt(down[:, None] ** 2 + across**2)
        return distances

    def differs_from(self, other: "Thumbnail") -> Array:
        """A mask of what neither flicker, exposure nor a slight shake explains."""
        gain = self.brightness / other.brightness
        picture, darkest, lightest = (
            cv2.convertScaleAbs(p, alpha=gain) for p in (other.picture, other.darkest, other.lightest)
        )
        came = cv2.max(cv2.subtract(self.picture, lightest), cv2.subtract(darkest, self.picture))
        went = cv2.max(cv2.subtract(picture, self.lightest), cv2.subtract(self.darkest, picture))
        most = LEAST_CHANGE + CHANGE_SHARE * self.brightness
        return cv2.bitwise_not(cv2.inRange(cv2.max(came, went), np.zeros(3), np.full(3, most)))


class Motion:
    def __init__(self, frame: Frame, die_px: float, tray: Array | None) -> None:
        """`tray` is the outline to watch, in the frame's pixels."""
        self.scale = min(0.5, SMALL_DIE_PX / die_px)
        self._size = (max(4, round(frame.shape[1] * self.scale)), max(4, round(frame.shape[0] * self.scale)))
        self._inside = np.full(self._size[::-1], 255 if tray is None else 0, np.uint8)
        if tray is not None:
            cv2.fillPoly(self._inside, [(tray * self.scale).round().astype(np.int32)], (255,))
        self._edge = self._inside > cv2.erode(self._inside, NEIGHBOURS, borderValue=(0,))
        self._moved_at = np.full(self._inside.shape, -np.inf)
        self._seconds, self._compared_at = 0.0, -np.inf
        self.thumbnail = self._looked = self._floor = Thumbnail.at(frame, self._size)
        self.last_moved = -np.inf  # Anything at all.
        self.last_rolled = -np.inf  # Something wholly on the tray, as a rolling die is and a sleeve is not.

    def see(self, frame: Frame, seconds: float) -> None:
        before, self.thumbnail, self._seconds = self.thumbnail, Thumbnail.at(frame, self._size), seconds
        moving: Array = self.thumbnail.differs_from(before) & self._inside
        if not _enough(moving):
            if seconds - self.last_moved > HAND_SECONDS:
                self._floor = self.thumbnail
            return
        count, labels = cv2.connectedComponents(cv2.dilate(moving, ONE_DIE))
        parts = np.asarray(labels, np.int32)
        self._moved_at[parts > 0] = self.last_moved = seconds
        areas = np.bincount(parts[moving > 0], minlength=count)
        areas[parts[self._edge]] = 0
        if areas.max() >= LEAST_AREA * SMALL_DIE_PX**2:
            self.last_rolled = seconds

    def quiet_since(self, x: float, y: float) -> float:
        """When something last moved within half a die of this place in the frame."""
        row, column = np.clip((int(y * self.scale), int(x * self.scale)), 0, np.array(self._inside.shape) - 1)
        return float(self._moved_at[row, column])

    def changed(self) -> bool:
        """Whether some place is quiet now, and not as it was at the last look."""
        if (
            self._compared_at > self.last_moved + 2 * QUIET_SECONDS
            and self._seconds < self._compared_at + CREEP_SECONDS
        ):
            return False
        self._compared_at = self._seconds
        changed = self.thumbnail.differs_from(self._looked) & self._inside
        return _enough(changed) and _enough(changed * (self._moved_at < self._seconds - QUIET_SECONDS))

    def is_held(self, die: Die) -> bool:
        """Whether the die lies on another hue than the floor's, such as an open palm. Shadows keep the hue."""
        distance = self.thumbnail.distances(die)
        ring = (distance > 0.9) & (distance < 1.5)
        if not ring.any():
            return False
        now, floor = self.thumbnail.picture, self._floor.picture
        drift = np.median((now[::4, ::4] + 1.0) / (floor[::4, ::4] + 1.0), axis=(0, 1))  # Of the white balance.
        seen, expected = np.median(now[ring], axis=0), np.median(floor[ring], axis=0) * drift + 1
        change = seen - expected * seen.sum() / expected.sum()
        return bool(np.abs(change).max() > LEAST_CHANGE / 2 + OTHER_HUE * seen.sum())

    def looked(self) -> None:
        self._looked = self.thumbnail


def _enough(mask: Array) -> bool:
    return bool(cv2.countNonZero(mask) >= LEAST_AREA * SMALL_DIE_PX**2)
