"""Watches the wooden board, and tells the table which coins lie on it."""

import dataclasses
import math
from typing import Self

from glueckhaus_cam.camera.backends.base import Shot
from glueckhaus_cam.camera.frame_feed import FrameFeed
from glueckhaus_cam.camera.messages import BoardSighting, Completed
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.board import WEDDING
from glueckhaus_cam.vision.coins.board_tracker import BoardCutter, bare_jpeg
from glueckhaus_cam.vision.coins.board_watcher import BoardWatcher
from glueckhaus_cam.vision.coins.finder import CoinFinder
from glueckhaus_cam.vision.coins.layout import BoardLayout, SquareCoins
from glueckhaus_cam.vision.tray.calibration import Calibration, is_usable
from glueckhaus_cam.vision.tray.tray_tracker import landmarks

BARE_SECONDS = 1.2  # Time for a camera to settle its exposure.
BARE_PICTURES = 7  # The last so many frames of that time give the picture of the bare board.
REPORT_SECONDS = 0.5  # The table times its reminders by these reports, so they come even if nothing changes.


class BoardMonitor:
    """Gives frames to the board watcher, and sends what it sees."""

    def __init__(self, layout: BoardLayout, feed: FrameFeed, earlier: Self | None = None) -> None:
        """What an earlier monitor has learnt about the same board is kept."""
        self._layout: BoardLayout = layout
        self._squares = tuple(sorted(layout.squares))
        self._feed = feed
        known = earlier._watcher.layout if earlier and earlier._layout == layout else layout
        self._watcher: BoardWatcher = BoardWatcher(known, CoinFinder(), WEDDING)
        self._sent_at = -math.inf
        self._sent: SquareCoins = {}

    def see(self, shot: Shot) -> None:
        self._watcher.see(*shot)
        if self._watcher.coins != self._sent or shot.seconds - self._sent_at >= REPORT_SECONDS:
            self._sent, self._sent_at = self._watcher.coins, shot.seconds
            self._feed.squares = {square: (at, self._sent.get(square)) for square, at in self._watcher.squares.items()}
            self._feed.send(BoardSighting(self._squares, self._sent, shot.seconds))


def complete(sketch: Calibration, board: BoardLayout, feed: FrameFeed, first: Shot) -> Calibration:
    """Add to a file of squares what setup would have seen: the bare board, and the look of the tray's corners."""
    height, width = first.frame.shape[:2]
    if not is_usable(board, (width, height)) or any(x > width or y > height for x, y in sketch.tray or ()):
        raise BadInputError(f"A corner lies outside the {width}×{height} picture. Correct the file of squares.")
    cutter = BoardCutter(board.squares, board.coin_px)
    cuts, last = [cutter.cut(first.frame)], first
    while last.seconds - first.seconds < BARE_SECONDS and (shot := feed.next()):
        cuts, last = [*cuts, cutter.cut(shot.frame)][-BARE_PICTURES:], shot
    calibration = dataclasses.replace(
        sketch,
        camera=feed.camera.name,
        frame_size=(width, height),
        landmarks=landmarks(last.frame, sketch.tray),
        board=dataclasses.replace(board, bare=bare_jpeg(cuts)),
    )
    feed.send(Completed(calibration))
    return calibration
