"""The frames for one of setup's tasks. They end as soon as setup wants something else."""

import math
from collections.abc import Iterator

from glueckhaus_cam.camera.backends.base import Shot
from glueckhaus_cam.camera.frame_feed import FrameFeed
from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.throws.stillness import Stillness
from glueckhaus_cam.vision.tray.region import Corners

REST_SECONDS = 0.2
RESTLESS_SECONDS = 1.0  # A view that never rests, such as a flapping tent's, is read this often all the same.


class TaskFrames:
    def __init__(self, feed: FrameFeed) -> None:
        self._feed = feed
        self._task_number = feed.request.task_number

    @property
    def wanted(self) -> bool:
        request = self._feed.request
        return not self._feed.stopped and request.task is not None and request.task_number == self._task_number

    def latest(self) -> Frame:
        shot = self._feed.shot or self._feed.next()
        if shot is None:
            raise DeviceError("The camera gave no picture. Check its cable, and try again.")
        return shot.frame

    def shots(self, seconds: float) -> Iterator[Shot]:
        """All frames for this long, by their own clock."""
        until = None
        while self.wanted and (shot := self._feed.next()):
            until = shot.seconds + seconds if until is None else until
            yield shot
            if shot.seconds >= until:
                return

    def resting(self, seconds: float, tray: Corners | None = None) -> Iterator[Frame]:
        """One frame each time that the tray, or else the whole view, has changed and come to rest."""
        stillness, unchanged_at = Stillness(tray=tray), math.inf
        for frame, now in self.shots(seconds):
            still_for = stillness.see(frame, now)
            unchanged_at = min(unchanged_at, now) if stillness.changed() else now
            if stillness.changed() and (still_for >= REST_SECONDS or now - unchanged_at >= RESTLESS_SECONDS):
                stillness.mark()
                unchanged_at = now
                yield frame

    def rested(self, after_seconds: float) -> Frame:
        """The first view at rest after this long."""
        for _ in self.shots(after_seconds):
            pass
        next(self.resting(math.inf), None)
        return self.latest()
