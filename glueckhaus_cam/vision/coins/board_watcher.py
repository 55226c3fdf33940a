"""Frames → the coins on each square. Only a steady, clear look counts, and a square in doubt is left out."""

import math
from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from glueckhaus_cam.vision.coins.board_tracker import MARGIN_PX, BoardTracker, bare_jpeg
from glueckhaus_cam.vision.coins.finder import Coin, CoinFinder
from glueckhaus_cam.vision.coins.forgotten_coins import ForgottenCoins
from glueckhaus_cam.vision.coins.layout import BoardLayout, SquareCoins
from glueckhaus_cam.vision.coins.network import BLACK, COIN_PX
from glueckhaus_cam.vision.dice.networks import Array, middle_value
from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.tray.region import Corners, depth_in

LOOK_SECONDS = 0.18  # Between looks. A hand that moves a coin stays over its square for at least two.
STEADY_SECONDS = 0.35  # A count must hold for this long.
RESTLESS_SECONDS = 0.7  # A square that never rests, as under the shadow of leaves, is read this often all the same.
THUMBNAIL_STEP_PX = 4
CHANGE = 0.09  # In a thumbnail, as a share of the brightness: more than noise, and less than a coin makes.
REMEMBERED = 4  # Looks of one square, so that a blinking LED does not need the network at each blink.
POSSIBLE, CERTAIN = 0.2, 0.7  # Between these confidences a thing may be a coin, and its square is in doubt.
ON_THE_LINE = 0.1  # Coin widths between a coin's centre and a line, within which it belongs to neither side.
MOST_COVERED = 0.35  # Of a coin's area. With more of a square covered, a coin could be hidden.


class BoardWatcher:
    """Runs the network only on squares that look new, and keeps `coins` up to date."""

    def __init__(self, layout: BoardLayout, finder: CoinFinder, heap: int) -> None:
        """On the square `heap` coins pile up, so its count only tells some from none."""
        self.coins: SquareCoins = {}
        self.layout = layout  # Its bare picture loses each coin that turns out to have lain there.
        self._finder = finder
        self._heap = heap
        self._tracker = BoardTracker(layout)
        self._squares = {
            number: _Square(corners, self._tracker.size) for number, corners in self._tracker.squares.items()
        }
        self._forgotten = ForgottenCoins(self._tracker.bare, finder)
        self._look_due = -math.inf

    @property
    def squares(self) -> dict[int, Corners]:
        """Where they lie in the frame now."""
        return {number: self._tracker.in_frame(square.corners) for number, square in self._squares.items()}

    def see(self, frame: Frame, seconds: float) -> None:
        if seconds < self._look_due:
            return
        self._look_due = seconds + LOOK_SECONDS
        picture = self._tracker.cut(frame)
        thumbnail = _thumbnail(picture)
        if new := [number for number, square in self._squares.items() if square.needs_reading(thumbnail, seconds)]:
            self._read(new, frame, picture, seconds)
        counts = {number: square.steady_count(seconds) for number, square in self._squares.items()}
        self.coins = {number: count for number, count in counts.items() if count is not None}

    def _read(self, numbers: list[int], frame: Frame, cut: Frame, seconds: float) -> None:
        picture = self._tracker.follow(frame, cut, seconds)
        if picture is None:
            for square in self._squares.values():
                square.lose(seconds)
            return
        thumbnail, light, places = _thumbnail(picture), self._light_on(picture), self.squares
        bare = np.asarray(
            cv2.copyTo(cv2.transform(self._tracker.bare, np.diag(light)), self._tracker.mask, picture.copy())
        )
        for number in numbers:
            in_view = all(0 <= x <= frame.shape[1] and 0 <= y <= frame.shape[0] for x, y in places[number])
            is_clear = in_view and self._mend_bare(number, picture, bare, light)
            self._squares[number].note(thumbnail, self._count(number, picture, bare) if is_clear else None, seconds)

    def _mend_bare(self, number: int, picture: Frame, bare: Frame, light: Array) -> bool:
        """Take coins that have gone out of the bare picture. False if it is unclear what has become of one."""
        square = self._squares[number]
        missing = self._forgotten.missing(picture, bare, square.box)
        now, then = picture[square.box], bare[square.box]
        missing = [coin for coin in missing if self._lies_on(number, coin) is not False]
        if not missing:
            return True
        mask = self._forgotten.uncovered(missing, now, then)
        if mask.any():
            then[mask], self._tracker.bare[square.box][mask] = now[mask], (now[mask] / light).clip(0, 255)
            self.layout = replace(self.layout, bare=bare_jpeg([self._tracker.bare]))
            square.forget_looks()
        return all(mask[int(coin.y), int(coin.x)] for coin in missing)

    def _light_on(self, picture: Frame) -> Array:
        """How much brighter each colour is than in the bare picture."""
        sample = np.s_[::8, ::8]
        on_board = self._tracker.mask[sample] > 0
        return middle_value((picture[sample][on_board] + 1.0) / (self._tracker.bare[sample][on_board] + 1.0))

    def _count(self, number: int, picture: Frame, bare: Frame) -> int | None:
        square = self._squares[number]
        coins, covered = self._finder.compare(picture[square.box], bare[square.box])
        verdicts = [self._lies_on(number, coin) for coin in coins if coin.confidence >= POSSIBLE]
        count = verdicts.count(True)
        if number == self._heap and count:  # One plain coin tells some from none, whatever hides the rest.
            return count
        hidden = (covered[square.mask] > 0.5).sum() > MOST_COVERED * math.pi * COIN_PX**2 / 4
        return None if hidden or None in verdicts else count

    def _lies_on(self, number: int, coin: Coin) -> bool | None:
        """None if it may or may not be a coin on this square."""
        rows, columns = self._squares[number].box
        centre = (coin.x + columns.start, coin.y + rows.start)
        depths = {other: depth_in(square.corners, centre) / COIN_PX for other, square in self._squares.items()}
        depth, elsewhere = depths.pop(number), max(depths.values(), default=-math.inf)
        if depth >= ON_THE_LINE and elsewhere < ON_THE_LINE:
            return True if coin.confidence >= CERTAIN else None
        clear_of_it = depth < -0.5 or (depth < ON_THE_LINE <= elsewhere)
        return False if clear_of_it else None


class _Square:
    """How one square has looked of late, and what the network made of each look."""

    def __init__(self, corners: Corners, size: list[int]) -> None:
        self.corners = corners
        low, high = np.min(corners, axis=0), np.max(corners, axis=0)
        left, top = np.maximum(low - MARGIN_PX, 0).astype(int).tolist()
        right, bottom = np.minimum(high + MARGIN_PX, size).astype(int).tolist()
        self.box = (slice(top, bottom), slice(left, right))
        mask = cv2.fillConvexPoly(np.zeros(size[::-1], np.uint8), np.round(corners).astype(np.int32), (1,))
        self.mask = mask[self.box] > 0
        self._watched = np.nonzero(cv2.dilate(_shrunk(mask), np.ones((3, 3), np.uint8)))
        self._known: deque[tuple[Array, int | None]] = deque(maxlen=REMEMBERED)
        self._last: Array | None = None
        self._strange_looks = 0  # In a row, that matched no known look.
        self._read_at = -math.inf
        self._count: int | None = None
        self._since = math.inf

    def needs_reading(self, thumbnail: Array, seconds: float) -> bool:
        look = thumbnail[self._watched]
        moving, self._last = self._last is None or _differ(look, self._last), look
        for known, count in reversed(self._known):
            if not _differ(look, known):
                self._take(count, seconds)
                return False
        self._strange_looks += 1
        if moving and self._strange_looks > 1:  # A hand, which may leave a coin too faint for the thumbnail.
            self._known.clear()
            self._count = None
        return not moving or (self._strange_looks > 1 and seconds - self._read_at >= RESTLESS_SECONDS)

    def note(self, thumbnail: Array, count: int | None, seconds: float) -> None:
        if count is not None and any(old not in (None, count) for _, old in self._known):
            self._known.clear()  # A look from before a coin came or went must not match again.
        self._known.append((thumbnail[self._watched], count))
        self._read_at = seconds
        self._take(count, seconds)

    def forget_looks(self) -> None:
        self._known.clear()

    def lose(self, seconds: float) -> None:
        self._known.clear()
        self._count, self._read_at = None, seconds

    def steady_count(self, seconds: float) -> int | None:
        return self._count if seconds - self._since >= STEADY_SECONDS else None

    def _take(self, count: int | None, seconds: float) -> None:
        self._strange_looks = 0
        if count != self._count:
            self._count, self._since = count, seconds


def _shrunk(picture: Frame) -> Frame:
    rows, columns = (side // THUMBNAIL_STEP_PX for side in picture.shape[:2])
    whole_steps = picture[: rows * THUMBNAIL_STEP_PX, : columns * THUMBNAIL_STEP_PX]
    return cv2.resize(whole_steps, (columns, rows), interpolation=cv2.INTER_AREA)


def _thumbnail(picture: Frame) -> Array:
    """Small, and the same in any even light."""
    logs = cv2.log(_shrunk(picture).astype(np.float32) + np.float32(2 * BLACK))
    return np.asarray(logs - cv2.blur(logs, (9, 9)))


def _differ(one: Array, other: Array) -> bool:
    return bool(np.abs(one - other).max() > CHANGE)
