"""Brings the frame loop its frames and the table's requests."""

import queue
import time
from collections.abc import Callable

from glueckhaus_cam.camera import jpeg
from glueckhaus_cam.camera.backends.base import Camera, Shot
from glueckhaus_cam.camera.messages import AwaitCoins, CameraRequest, Heartbeat, LiveView, Report
from glueckhaus_cam.vision.coins.layout import SquareMarks
from glueckhaus_cam.vision.dice.reading import Reading
from glueckhaus_cam.vision.tray.region import Corners

HEARTBEAT_SECONDS = 1.0
SETTLE_FRAMES = 8  # A control takes up to this many frames to show in the picture.
IDLE_SECONDS = 0.1  # Between frames while nothing is watched: enough for a live view.


class FrameFeed:
    """Reads the camera. Between frames it takes the latest request, and sends the live view and the heartbeat."""

    def __init__(
        self,
        camera: Camera,
        live: bool,
        request: CameraRequest,
        inbox: queue.SimpleQueue[CameraRequest | None],
        send: Callable[[Report], None],
    ) -> None:
        self.camera = camera
        self.live = live
        self.request = request
        self.send = send
        self.stopped = False  # The table has closed the camera.
        self.shot: Shot | None = None  # The latest.
        self.frame_number = -1
        self.tray: Corners | None = None  # This, the squares and the reading are marked on the live view.
        self.squares: SquareMarks = {}
        self.reading = Reading()
        self._inbox = inbox
        self._views = 0
        self._heartbeat_due = 0.0

    def next(self, wanted_from: float = 0.0) -> Shot | None:
        """The next frame, or None at the end of a film. A request that came before it is in force when it returns."""
        self.frame_number += self.camera.skip_to(wanted_from)
        shot = self.camera.read()
        if shot:
            self.shot = shot
            self.frame_number += not self.camera.repeating
        self._serve_table(0.0)
        return shot

    def idle(self) -> None:
        """A film waits where it is. A live camera is still read, to show its view and to notice if it fails."""
        self._serve_table(IDLE_SECONDS)
        if self.live:
            self.next()

    def let_settle(self) -> None:
        """Pass over the frames that were under way when the lens or the exposure was changed."""
        if self.live:
            for _ in range(SETTLE_FRAMES):
                self.next()

    def _serve_table(self, wait_seconds: float) -> None:
        self._take_request(wait_seconds)
        if self.request.views != self._views and self.shot:
            self._views = self.request.views
            large = isinstance(self.request.task, AwaitCoins)  # The page then enlarges the board.
            self.send(LiveView(jpeg.live_view(self.shot.frame, self.tray, self.reading, self.squares, large)))
        if time.monotonic() >= self._heartbeat_due:
            self._heartbeat_due = time.monotonic() + HEARTBEAT_SECONDS
            self.send(Heartbeat())

    def _take_request(self, wait_seconds: float) -> None:
        try:
            request = self._inbox.get(timeout=wait_seconds)
            while request:
                self.request = request
                request = self._inbox.get_nowait()
            self.stopped = True
        except queue.Empty:
            return
