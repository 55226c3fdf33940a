"""Follows dice and hands forwards, thumbnail by thumbnail, and notes for each place when it last saw what."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import Array
from glueckhaus_cam.vision.throws.network import CELLS_PER_DIE, MAP_CELL_PX, Maps, MotionNetwork
from glueckhaus_cam.vision.throws.stillness import Thumbnail, mask_of, thumbnail_size
from glueckhaus_cam.vision.throws.thresholds import THRESHOLDS
from glueckhaus_cam.vision.tray.region import Corners


class Seen(NamedTuple):
    """When one place of the tray last showed each of these."""

    known: float  # The bare floor, or a die that was then judged.
    hand: float
    fingers: float  # A hand near enough to hold a die there.
    moving: float  # A die that may be on the move.
    rolled: float  # A die that surely moved by itself.
    roll_began: float  # Since when dice had then been rolling,
    tumbled: float  # and when one had last turned over.

    @property
    def handled(self) -> bool:
        return self.fingers > self.known - THRESHOLDS.brief_cover

    @property
    def rolled_here(self) -> bool:
        """Whether a die that rolled there has stayed, with no time for a hand to turn it."""
        return self.known < self.rolled + THRESHOLDS.out_of_sight and self.hand < self.rolled + THRESHOLDS.covered

    @property
    def rolled_far(self) -> bool:
        return self.rolled_here and self.rolled - self.roll_began >= THRESHOLDS.long_roll

    @property
    def came(self) -> tuple[float, float]:
        """The times between which a die came there."""
        return (self.roll_began, self.rolled) if self.rolled_here else (self.known, max(self.known, self.hand))


class Tracker:
    """Places are in the frame's pixels. The network's maps, and the times kept here, have one entry for each cell."""

    def __init__(self, network: MotionNetwork, first: Thumbnail, shape: tuple[int, ...], die_px: float | None) -> None:
        self._network, self._shape, self._size = network, shape, thumbnail_size(shape, die_px)
        self._cells = (self._size[0] // MAP_CELL_PX, self._size[1] // MAP_CELL_PX)
        self._cell_px = np.divide(shape[1::-1], self._cells)
        self.die_px = float(self._cell_px[0] * CELLS_PER_DIE)
        self.dice: list[complex] = []
        self.looked_at = first.seconds
        # When the tray last held a hand; neither hand nor die; a rolling die; and a die in a new place.
        self.hand_at = self.empty_at = self.rolled_at = self.arrived_at = -math.inf
        self._roll_began = self._tumbled_at = -math.inf
        self._seen = np.full(self._cells[::-1], -np.inf, [(name, float) for name in Seen._fields])
        self._from_hand = self._from_die = np.full(self._cells[::-1], np.inf)  # In die widths.
        self._before = self._fitted(first)
        self._floor = self._before.astype(np.float32)
        self.set_tray(None)
        self.stay(first.seconds, 0)

    def set_tray(self, tray: Corners | None) -> None:
        self._inside = mask_of(tray, self._shape, self._cells) > 0

    def see(self, thumbnail: Thumbnail) -> None:
        now, seconds = self._fitted(thumbnail), thumbnail.seconds
        maps = self._network.maps(now, self._before, cv2.convertScaleAbs(self._floor))
        from_hand = _distance(_large_parts(maps.hand > THRESHOLDS.perhaps_a_hand))
        dice = (maps.die > THRESHOLDS.likely) & self._inside
        if (dice & (self._from_die > THRESHOLDS.same_place) & (from_hand > THRESHOLDS.touching)).any():
            self.arrived_at = seconds
        self._note_rolls(maps, from_hand, seconds)
        middles = (cv2.connectedComponentsWithStats(dice.astype(np.uint8))[3][1:] + 0.5) * self._cell_px
        self.dice = [complex(*middle) for middle in middles]
        self._before, self._from_hand, self._from_die = now, from_hand, _distance(dice)
        self._note(seconds, THRESHOLDS.forget_moving_floor)

    def stay(self, seconds: float, still_for: float) -> None:
        """Nothing has moved since the last look."""
        if still_for > THRESHOLDS.too_still:
            self._from_hand = np.full_like(self._from_hand, np.inf)
        self._note(seconds, THRESHOLDS.forget_still_floor)

    def at(self, place: complex) -> Seen:
        column, row = np.clip(np.divide((place.real, place.imag), self._cell_px), 0, np.subtract(self._cells, 1))
        return Seen(*self._seen[int(row), int(column)].tolist())

    def judged(self, place: complex) -> None:
        """Only what happens there from now on matters."""
        rows, columns = np.indices(self._seen.shape) + 0.5
        there = (
            np.abs(columns * self._cell_px[0] + 1j * rows * self._cell_px[1] - place)
            < self.die_px * THRESHOLDS.touching
        )
        self._seen["known"][there], self._seen["rolled"][there] = self.looked_at, -math.inf

    def _note_rolls(self, maps: Maps, from_hand: Array, seconds: float) -> None:
        """The network can take a carried, an uncovered or a faint die for a rolling one, so places must bear it out."""
        elsewhere, tumbling = self._from_die > 0, maps.tumbling > THRESHOLDS.tumbling
        moving = (maps.rolling > np.where(elsewhere, THRESHOLDS.perhaps_rolling, THRESHOLDS.likely)) & self._inside
        free = from_hand > np.where(tumbling, THRESHOLDS.touching, THRESHOLDS.fingers)
        was_in_sight = (self._from_die < THRESHOLDS.longest_step) & (self._from_hand > THRESHOLDS.same_place)
        self._seen["moving"][_distance(moving) < THRESHOLDS.same_place] = seconds
        if (rolling := moving & free & was_in_sight).any():
            self._roll_began = seconds if seconds - self.rolled_at > THRESHOLDS.out_of_sight else self._roll_began
            self._tumbled_at = seconds if (rolling & tumbling).any() else self._tumbled_at
            self.rolled_at = self.arrived_at = seconds
            for name, time in (("rolled", seconds), ("roll_began", self._roll_began), ("tumbled", self._tumbled_at)):
                self._seen[name][_distance(rolling) < THRESHOLDS.rolls_on] = time

    def _note(self, seconds: float, forget: float) -> None:
        touched = self._from_hand < THRESHOLDS.touching
        bare = ~touched & (self._from_die > THRESHOLDS.same_place)
        for name, cells in (("known", bare), ("hand", touched), ("fingers", self._from_hand < THRESHOLDS.fingers)):
            self._seen[name][cells] = seconds
        if (self._from_hand[self._inside] == 0).any():
            self.hand_at = seconds
        elif not self.dice:
            self.empty_at = seconds
        share = min(seconds - self.looked_at, THRESHOLDS.out_of_sight) / forget  # One picture is not the floor.
        floor = cv2.resize(bare.astype(np.uint8), self._size, interpolation=cv2.INTER_NEAREST)
        cv2.accumulateWeighted(self._before, self._floor, share, floor)
        cv2.accumulateWeighted(self._before, self._floor, share / THRESHOLDS.slower_if_covered)
        self.looked_at = seconds

    def _fitted(self, thumbnail: Thumbnail) -> Array:
        """Thumbnails from before the size of a die was known are of another size."""
        return cv2.resize(thumbnail.picture, self._size, interpolation=cv2.INTER_AREA)


def _distance(mask: Array) -> Array:
    """From each cell to the nearest of these, in die widths."""
    return cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 3) / CELLS_PER_DIE


def _large_parts(mask: Array) -> Array:
    _, parts, sizes, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    large: Array = (sizes[:, cv2.CC_STAT_AREA] >= THRESHOLDS.least_hand * CELLS_PER_DIE**2)[np.asarray(parts, np.int32)]
    return large & mask
