"""A live camera's throws, held until the table is free to answer them."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from glueckhaus_cam.camera.messages import Sighting
from glueckhaus_cam.vision.throws.events import Throw

MOST_WAITING = 5  # Nobody remembers more throws than this. Further ones are logged as ignored.


class WaitingThrow(NamedTuple):
    sighting: Sighting
    ignored: bool


class WaitingThrows:
    """Keeps sightings in order, and marks those that followed the last throw too soon to be more than fiddling."""

    def __init__(self, fiddle_seconds: float, clock: Callable[[], float]) -> None:
        self._fiddle_seconds, self._clock = fiddle_seconds, clock
        self._throws: deque[WaitingThrow] = deque()
        self._last_thrown_at = -float("inf")  # By the camera's clock.
        self._last_heard_at = -float("inf")  # By the table's.

    def __bool__(self) -> bool:
        return bool(self._throws)

    @property
    def too_soon(self) -> bool:
        """Whether a throw that came now would be taken for fiddling."""
        return self._clock() - self._last_heard_at < self._fiddle_seconds

    def add(self, sighting: Sighting) -> None:
        """An ignored throw starts the wait afresh, since fiddling goes on."""
        ignored = False
        if isinstance(sighting.event, Throw):
            fiddled = 0 <= sighting.seconds - self._last_thrown_at < self._fiddle_seconds
            ignored = fiddled or sum(not throw.ignored for throw in self._throws) >= MOST_WAITING
            self._last_thrown_at, self._last_heard_at = sighting.seconds, self._clock()
        self._throws.append(WaitingThrow(sighting, ignored))

    def take(self) -> WaitingThrow:
        return self._throws.popleft()
