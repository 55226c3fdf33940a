"""Reads one tray throw after throw, with what it has learnt: the size of a die, and which way is up."""

import statistics
from dataclasses import replace

import numpy as np

from glueckhaus_cam.vision.dice.classifier import SURELY_A_DIE
from glueckhaus_cam.vision.dice.lean import remembered
from glueckhaus_cam.vision.dice.reader import SIZE_SLACK, Reader
from glueckhaus_cam.vision.dice.reading import Die, Frame
from glueckhaus_cam.vision.throws.thresholds import THRESHOLDS
from glueckhaus_cam.vision.tray.region import Corners, depth_in


class TrayReader:
    """The reader, kept to one tray and to the dice that are thrown on it."""

    def __init__(self, reader: Reader, dice: int, die_px: float | None) -> None:
        self.reader, self.dice, self.die_px = reader, dice, die_px
        self.tray: Corners | None = None
        self._size_given = die_px is not None
        self._dice_seen: list[Die] = []  # They tell the reader which way is up.
        self._empty_looks = 0

    def read(self, frame: Frame) -> list[Die]:
        """The dice on the tray. A coin that looks a little like a die must not hold up every throw."""
        seen = self._seen(frame)
        self._dice_seen = remembered(self._dice_seen, seen)
        dice = [die for die in seen if die.presence > SURELY_A_DIE]
        self._empty_looks = 0 if dice else self._empty_looks + 1
        if sizes := [die.size for die in dice if not (die.doubt and self.die_px)]:
            size = statistics.median(sizes)
            if self.die_px is None or not 1 / SIZE_SLACK < size / self.die_px < SIZE_SLACK:
                self.die_px = size
        if len(dice) < self.dice:
            likely = [die for die in seen if die.presence > THRESHOLDS.perhaps_a_die]
            dice = likely if len(likely) >= self.dice else seen if dice else []
        return dice

    def _seen(self, frame: Frame) -> list[Die]:
        left = top = 0
        if self.tray:
            corners, margin = np.array(self.tray), self.die_px or 0
            left, top = np.clip(corners.min(0) - margin, 0, np.array(frame.shape[1::-1]) - 1).astype(int).tolist()
            right, bottom = (corners.max(0) + margin).astype(int).tolist()
            frame = frame[top : max(top + 1, bottom), left : max(left + 1, right)]
        earlier = [replace(die, x=die.x - left, y=die.y - top) for die in self._dice_seen]
        if self.die_px is None or (not self._size_given and (self._empty_looks + 1) % THRESHOLDS.search_every == 0):
            reading = self.reader.read(frame, None, earlier)
        else:
            reading = self.reader.read_at(frame, self.die_px, earlier)
        placed = (replace(die, x=die.x + left, y=die.y + top) for die in reading.dice)
        return [die for die in placed if self._on_tray(die)]

    def _on_tray(self, die: Die) -> bool:
        body = die.place - die.normal * die.size / 2  # Seen aslant, its top can stick out over the far edge.
        return not self.tray or depth_in(self.tray, (body.real, body.imag)) >= 0
