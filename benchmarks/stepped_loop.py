"""The frame loop of `play`, for a script that chooses each frame by what the last one brought."""

import queue
import threading
from dataclasses import replace

from glueckhaus_cam.camera.backends.base import Camera, Shot
from glueckhaus_cam.camera.frame_feed import FrameFeed
from glueckhaus_cam.camera.frame_loop import run_frame_loop
from glueckhaus_cam.camera.messages import CameraRequest, Report, Sighting
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.throws.events import Throw, Unsure
from glueckhaus_cam.vision.tray.calibration import Calibration


class SteppedLoop(Camera):
    """Runs the loop on a thread, as its camera. The loop has done with one frame when it asks for the next."""

    def __init__(self, reader: Reader, calibration: Calibration) -> None:
        self.name = calibration.camera
        self._request = CameraRequest(calibration)
        self._requests: queue.SimpleQueue[CameraRequest | None] = queue.SimpleQueue()
        self._shots: queue.SimpleQueue[Shot | None] = queue.SimpleQueue()
        self._done: queue.SimpleQueue[bool] = queue.SimpleQueue()  # False if the loop has ended.
        self._reports: list[Report] = []
        feed = FrameFeed(self, False, self._request, self._requests, self._reports.append)
        threading.Thread(target=self._run, args=(feed, reader), daemon=True).start()
        self._done.get()

    def see(self, frame: Frame, seconds: float) -> Throw | Unsure | None:
        self._reports.clear()
        self._shots.put(Shot(frame, seconds))
        if not self._done.get():
            raise RuntimeError("The frame loop has failed.")
        return next((report.event for report in self._reports if isinstance(report, Sighting)), None)

    def spend(self) -> None:
        """As the table does when a roll is typed or confirmed."""
        self._request = replace(self._request, epoch=self._request.epoch + 1)
        self._requests.put(self._request)

    def read(self) -> Shot | None:
        self._done.put(True)
        return self._shots.get()

    def close(self) -> None:
        self._shots.put(None)

    def _run(self, feed: FrameFeed, reader: Reader) -> None:
        try:
            run_frame_loop(feed, reader)
        finally:
            self._done.put(False)
