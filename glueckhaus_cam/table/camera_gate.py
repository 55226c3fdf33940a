"""The one place that decides which of the camera's sightings are too old or too quick to count, and holds the rest."""

import math
from collections import deque
from collections.abc import Callable
from typing import Protocol

from glueckhaus_cam.camera.messages import Sighting
from glueckhaus_cam.vision.throws.events import Throw

MOST_WAITING = 5  # Nobody remembers more throws than this. Further ones are logged as ignored.


class CameraControl(Protocol):
    def ignore_dice(self, epoch: int) -> None: ...
    def pause(self) -> None: ...
    def resume(self) -> None: ...


class CameraGate:
    """Owns the epoch: a number that grows whenever the dice now on the tray must not count.

    The camera stamps each sighting with the epoch that it last heard, so one that was already on its way is dropped.
    """

    def __init__(self, fiddle_seconds: float, clock: Callable[[], float]) -> None:
        self.camera: CameraControl | None = None
        self.live = False  # A video file runs ahead of the table, so its sightings are never too old or too quick.
        self.waiting: deque[tuple[Sighting, bool]] = deque()  # Each with whether it is to be ignored.
        self._fiddle_seconds, self._clock = fiddle_seconds, clock
        self._epoch = 0
        self._last_thrown_at = -math.inf  # By the camera's clock.
        self._last_heard_at = -math.inf  # By the table's.

    @property
    def is_clear(self) -> bool:
        """Whether a throw that came now would be next, and not be taken for fiddling."""
        return not self.waiting and self._clock() - self._last_heard_at >= self._fiddle_seconds

    def add(self, sighting: Sighting) -> None:
        """An ignored throw starts the wait afresh, since fiddling goes on."""
        if sighting.epoch != self._epoch:
            return
        ignored = False
        if isinstance(sighting.event, Throw):
            fiddled = 0 <= sighting.seconds - self._last_thrown_at < self._fiddle_seconds
            ignored = fiddled or sum(not is_ignored for _, is_ignored in self.waiting) >= MOST_WAITING
            self._last_thrown_at, self._last_heard_at = sighting.seconds, self._clock()
        self.waiting.append((sighting, ignored))

    def ignore_dice(self) -> None:
        self._epoch += 1
        if self.camera is not None:
            self.camera.ignore_dice(self._epoch)

    def pause(self, paused: bool) -> None:
        if not paused:
            self.ignore_dice()
        if self.camera is not None:
            (self.camera.pause if paused else self.camera.resume)()
