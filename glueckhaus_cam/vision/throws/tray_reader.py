"""Reads one tray throw after throw, with what it has learnt: the size of a die, how flat dice look, what is clutter."""

import statistics
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import Array
from glueckhaus_cam.vision.dice.reader import SIZE_SLACK, Reader
from glueckhaus_cam.vision.dice.reading import Die, Frame, most_blur_px
from glueckhaus_cam.vision.dice.tilt_check import TiltCheck
from glueckhaus_cam.vision.throws.rest import lay_there
from glueckhaus_cam.vision.tray.calibration import Corners
from glueckhaus_cam.vision.tray.quality import blur_px

SEARCH_EVERY = 6  # Looks without dice, after which a learnt size is questioned.
LIKELY_A_DIE = 0.7  # Presence.
SURELY_A_DIE = 0.9  # What is less may be a coin or a patch of glare.


class TrayReader:
    """The reader, kept to one tray and to the dice that are thrown on it."""

    def __init__(self, reader: Reader, dice: int, die_px: float | None) -> None:
        self.reader, self.dice, self.die_px = reader, dice, die_px
        self.tray: Array | None = None
        self.blurred = False  # The last frame showed too few dice, and was too blurred to show that there are no more.
        self._size_given = die_px is not None
        self._tilt_check = TiltCheck()
        self._empty_looks = 0
        self._earlier: Frame | None = None  # At the last throw, or the first look.

    def set_tray(self, tray: Corners | None) -> None:
        self.tray = None if tray is None else np.array(tray, np.float32)

    def read(self, frame: Frame) -> list[Die]:
        """Whatever on the tray may be a die."""
        left = top = 0
        within = frame
        if self.tray is not None:
            margin = self.die_px or 0
            left, top = np.clip(self.tray.min(0) - margin, 0, np.array(frame.shape[1::-1]) - 1).astype(int).tolist()
            right, bottom = (self.tray.max(0) + margin).astype(int).tolist()
            within = frame[top : max(top + 1, bottom), left : max(left + 1, right)]
        if self.die_px is None or (not self._size_given and self._empty_looks % SEARCH_EVERY == SEARCH_EVERY - 1):
            reading = self.reader.read(within)
        else:
            reading = self.reader.read_at(within, self.die_px)
        placed = (replace(die, x=die.x + left, y=die.y + top) for die in reading.dice)
        seen = [die for die in placed if self._on_tray(die)]
        self.blurred = 0 < sum(die.presence > LIKELY_A_DIE for die in seen) < self.dice and not _sharp(
            within, reading.dice
        )
        self._empty_looks = 0 if any(die.presence > SURELY_A_DIE for die in seen) else self._empty_looks + 1
        if self._earlier is None:
            self._earlier = frame.copy()
        return seen

    def dice_among(self, seen: Sequence[Die], frame: Frame) -> list[Die]:
        """Without the clutter: a coin that looks a little like a die must not hold up every throw."""
        likely = [die for die in seen if die.presence > LIKELY_A_DIE]
        dice = [die for die in seen if die.presence > SURELY_A_DIE]
        if len(dice) < self.dice:
            dice = likely if len(likely) >= self.dice else list(seen) if dice else []
        if len(dice) > self.dice and self._earlier is not None:
            newer = [die for die in dice if not (die.doubt and lay_there(die, frame, self._earlier))]
            dice = newer if len(newer) >= self.dice else dice
        return self._tilt_check.checked(dice)

    def learn(self, frame: Frame, counted: Sequence[Die]) -> None:
        self._earlier = frame.copy()
        self._tilt_check.learn(counted)
        size = statistics.median(die.size for die in counted)
        if self.die_px is None or not 1 / SIZE_SLACK < size / self.die_px < SIZE_SLACK:
            self.die_px = size

    def _on_tray(self, die: Die) -> bool:
        return self.tray is None or cv2.pointPolygonTest(self.tray, (die.x, die.y), False) >= 0


def _sharp(frame: Frame, dice: Sequence[Die]) -> bool:
    blur = blur_px(frame, None, dice)
    return blur is not None and blur <= most_blur_px(max(frame.shape))
