"""Follows dice and hands forwards, thumbnail by thumbnail, and notes what is seen of each die."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import Array, middle_value
from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.throws.network import MAP_CELL_PX, SMALL_DIE_PX, Maps, MotionNetwork
from glueckhaus_cam.vision.throws.rest import Patch
from glueckhaus_cam.vision.throws.stillness import NEIGHBOURS, Thumbnail, mask_of, thumbnail_size
from glueckhaus_cam.vision.throws.thresholds import THRESHOLDS
from glueckhaus_cam.vision.tray.region import Corners

LONGEST_PATH = 60  # Places. It bounds the memory of a die that wind shakes all day.
CELLS_PER_DIE = SMALL_DIE_PX // MAP_CELL_PX


@dataclass(eq=False)
class Track:
    """One die, for as long as it stays in sight. Places are in the frame's pixels."""

    path: list[complex]  # Since it came into view, or was last judged.
    seen_at: float
    moved_at: float
    free: bool = False  # No hand touched it when it was last seen.
    judged: bool = False  # Where it now lies.
    began: float = math.inf  # When it was first seen free, since it came or left the place at which it was judged.
    from_hand: bool = False  # A hand had just been where it came from.
    own_way: list[complex] = field(default_factory=list)  # Its steps by itself, since a hand last carried it.
    tumbled: bool = False  # Its look changed in such a step.
    patch: Patch | None = None  # Its look when it last moved, if it has been free since.

    @property
    def place(self) -> complex:
        return self.path[-1]

    def rest(self) -> None:
        """It has been judged. Only what it does from now on matters."""
        self.path, self.own_way, self.began, self.tumbled, self.judged = [self.place], [], math.inf, False, True


class Tracker:
    def __init__(self, network: MotionNetwork, first: Thumbnail, shape: tuple[int, ...], die_px: float | None) -> None:
        self.tracks: list[Track] = []
        self.looked_at = first.seconds
        self.hand_seen_at = self.empty_at = -math.inf  # When the tray last held a hand; and neither hand nor die.
        self.hand_in_view = False
        self._dazzled_at = math.inf  # When the exposure jumped, if the floor has not been remembered afresh since.
        self._network, self._shape, self._size = network, shape, thumbnail_size(shape, die_px)
        self._cells = (self._size[0] // MAP_CELL_PX, self._size[1] // MAP_CELL_PX)
        self._cell_px = (shape[1] / self._cells[0], shape[0] / self._cells[1])
        self.die_px = self._cell_px[0] * CELLS_PER_DIE
        self._before = self._fitted(first)
        self._floor, self._bare = self._before.astype(np.float32), np.ones(self._size[::-1], np.uint8)
        # For each cell: when a hand last came to it, was last on it, and was last near it.
        self._hand_came, self._hand_seen, self._hand_near = np.full((3, *self._cells[::-1]), -np.inf)
        self.set_tray(None)

    def set_tray(self, tray: Corners | None) -> None:
        self._inside = mask_of(tray, self._shape, self._cells) > 0

    def see(self, thumbnail: Thumbnail, frame: Frame | None = None) -> None:
        """Without the frame, a die that tumbles on the spot is not noticed."""
        now, seconds = self._fitted(thumbnail), thumbnail.seconds
        gain = middle_value(((now[::4, ::4, 1] + 8.0) / (self._before[::4, ::4, 1] + 8.0)).ravel())
        if abs(math.log(gain)) > THRESHOLDS.dazzling:
            self.tracks, self._dazzled_at = [], seconds
        maps = self._network.maps(now, self._before, cv2.convertScaleAbs(self._floor))
        hand = _large_parts(maps.hand > THRESHOLDS.perhaps_a_hand)
        from_hand = cv2.distanceTransform(1 - hand, cv2.DIST_L2, 3) / CELLS_PER_DIE
        self._follow(self._dice_in(maps), from_hand, frame, seconds)
        touched = from_hand < THRESHOLDS.touching
        self._hand_came[touched & (self._hand_seen < seconds - THRESHOLDS.picked_up)] = seconds
        self._hand_seen[touched] = self._hand_near[from_hand < THRESHOLDS.fingers] = seconds
        self.hand_in_view = bool(hand[self._inside].any())
        bare = ~touched & (cv2.dilate(maps.die, NEIGHBOURS, iterations=2) < THRESHOLDS.likely)
        self._before, self._bare = now, cv2.resize(bare.astype(np.uint8), self._size, interpolation=cv2.INTER_NEAREST)
        self._note_time(seconds, THRESHOLDS.forget_moving_floor)

    def stay(self, seconds: float) -> None:
        """Nothing has moved since the last look."""
        if seconds - self._dazzled_at > THRESHOLDS.brief_cover:
            self._floor, self._dazzled_at, self.hand_in_view = self._before.astype(np.float32), math.inf, False
        if self.hand_in_view:
            for times in (self._hand_seen, self._hand_near):
                times[times == self.looked_at] = seconds
        for track in self.in_sight():
            track.seen_at = seconds
        self._note_time(seconds, THRESHOLDS.forget_still_floor)

    def moving(self) -> list[Track]:
        """The dice that were on the move at the last look, free of any hand."""
        return [track for track in self.in_sight() if track.free and track.moved_at == self.looked_at]

    def in_sight(self) -> list[Track]:
        return [each for each in self.tracks if each.seen_at == self.looked_at and self._inside[self._cell(each.place)]]

    def track_at(self, place: complex) -> Track | None:
        near = [track for track in self.tracks if abs(track.place - place) < self.die_px]
        return max(near, key=lambda track: (track.seen_at, -abs(track.place - place)), default=None)

    def rolled(self, track: Track) -> bool:
        """Whether it came to its place free of any hand. Where a hand has been, that takes more proof."""
        if not self.handled(track.place, track.moved_at):
            return track.tumbled or self.extent(track.path) >= THRESHOLDS.roll_in_the_open
        return track.tumbled or self.extent(track.own_way) >= THRESHOLDS.roll_by_hand

    def extent(self, places: list[complex]) -> float:
        """In die widths, from the last of them."""
        return max((abs(place - places[-1]) for place in places), default=0) / self.die_px

    def handled(self, place: complex, seconds: float) -> bool:
        """Whether a hand was near this place shortly before then, or has been since."""
        return bool(seconds - self._hand_near[self._cell(place)] < THRESHOLDS.brief_cover)

    def lies_free(self, place: complex) -> bool:
        """Whether a die there has stopped, and no hand is near it, or has brought it and may still hold it."""
        track = self.track_at(place)
        carried = self.hand_in_view and track is not None and self.extent(track.path) >= 1
        return not (carried or track in self.moving() or self._hand_near[self._cell(place)] == self.looked_at)

    def stopped_since(self, seconds: float) -> list[Track]:
        """The dice that have come to rest since then, other than in a hand."""
        stopped = (track for track in self.tracks if seconds <= track.moved_at < track.seen_at)
        return [track for track in stopped if track.free and self._inside[self._cell(track.place)]]

    def hand_at(self, place: complex) -> tuple[float, float]:
        """When a hand last came to this place, and when it was last there."""
        return float(self._hand_came[self._cell(place)]), float(self._hand_seen[self._cell(place)])

    def _note_time(self, seconds: float, forget: float) -> None:
        elapsed = min(seconds - self.looked_at, THRESHOLDS.out_of_sight)  # After a gap, one picture is not the floor.
        cv2.accumulateWeighted(self._before, self._floor, elapsed / forget, self._bare)
        cv2.accumulateWeighted(self._before, self._floor, elapsed / forget / THRESHOLDS.slower_if_covered)
        self.looked_at = seconds
        self.hand_seen_at = seconds if self.hand_in_view else self.hand_seen_at
        if not (self.hand_in_view or self.in_sight()):
            self.empty_at = seconds

    def _dice_in(self, maps: Maps) -> list[complex]:
        mass = cv2.GaussianBlur(maps.die, (3, 3), 0)
        peaks = (mass >= cv2.dilate(mass, NEIGHBOURS)) & (cv2.dilate(maps.die, NEIGHBOURS) > THRESHOLDS.likely)
        places = []
        for row, column in np.argwhere(peaks).tolist():
            top, left = max(row - 1, 0), max(column - 1, 0)
            moments = cv2.moments(maps.die[top : row + 2, left : column + 2])
            x, y = left + moments["m10"] / moments["m00"] + 0.5, top + moments["m01"] / moments["m00"] + 0.5
            places.append(complex(x * self._cell_px[0], y * self._cell_px[1]))
        return places

    def _follow(self, places: list[complex], from_hand: Array, frame: Frame | None, seconds: float) -> None:
        """Each track goes on to the nearest die that it can have reached."""
        self.tracks = [track for track in self.tracks if seconds - track.seen_at <= THRESHOLDS.covered]
        pairs = [(abs(place - track.place) / self.die_px, track, place) for track in self.tracks for place in places]
        onward: dict[Track, complex] = {}
        for step, track, place in sorted(pairs, key=lambda pair: pair[0]):
            if track not in onward and place not in onward.values() and step <= self._reach(track, seconds):
                onward[track] = place
        new = {Track([place], seconds, seconds): place for place in places if place not in onward.values()}
        self.tracks += new
        for track, place in (onward | new).items():
            self._go_on(track, place, from_hand[self._cell(place)], frame, seconds)

    def _go_on(self, track: Track, place: complex, from_hand: float, frame: Frame | None, seconds: float) -> None:
        step, free = abs(place - track.place) / self.die_px, bool(from_hand >= THRESHOLDS.touching)
        moved, before = step > THRESHOLDS.least_step, track.patch if track.seen_at == self.looked_at else None
        if not free or moved or not before:
            track.patch = Patch(frame, place, self.die_px) if free and frame is not None else None
        if moved:
            # After a long step to where a hand just was, it may be another die, which that hand has uncovered.
            loose = free and track.free and (step < 1 or self.hand_at(place)[1] < self.looked_at)
            tumbled = bool(loose and before and track.patch and before.tumbled(track.patch))
            if tumbled or (loose and from_hand >= THRESHOLDS.fingers):
                track.own_way = [*track.own_way[-LONGEST_PATH:], track.place, place]
                track.tumbled |= tumbled
            elif self.extent([*track.own_way[-1:], place]) > THRESHOLDS.roll_by_hand:
                track.own_way, track.tumbled = [], False
            track.path, track.moved_at, track.judged = [*track.path[-LONGEST_PATH:], place], seconds, False
        track.seen_at, track.free = seconds, free
        if free and not track.judged and track.began > seconds:
            track.began, track.from_hand = seconds, self.handled(track.path[0], seconds)

    def _reach(self, track: Track, seconds: float) -> float:
        """How far, in die widths, it can have gone. Only a die that was on the move goes far."""
        on_the_move = track.moved_at == track.seen_at > self.looked_at - THRESHOLDS.out_of_sight
        return 1 + THRESHOLDS.fastest * (seconds - track.seen_at) * on_the_move

    def _fitted(self, thumbnail: Thumbnail) -> Array:
        """Thumbnails from before the size of a die was known are of another size."""
        return cv2.resize(thumbnail.picture, self._size, interpolation=cv2.INTER_AREA)

    def _cell(self, place: complex) -> tuple[int, int]:
        column, row = int(place.real / self._cell_px[0]), int(place.imag / self._cell_px[1])
        return min(max(row, 0), self._cells[1] - 1), min(max(column, 0), self._cells[0] - 1)


def _large_parts(mask: Array) -> Array:
    _, parts, sizes, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    large = sizes[:, cv2.CC_STAT_AREA] >= THRESHOLDS.least_hand * CELLS_PER_DIE**2
    kept: Array = (large[np.asarray(parts, np.int32)] & mask).astype(np.uint8)
    return kept
