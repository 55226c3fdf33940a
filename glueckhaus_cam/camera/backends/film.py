"""Frames that come from a program, not a lens: the demo's camera, and a fake for tests."""

import time
from collections.abc import Iterable

from glueckhaus_cam.camera.backends.base import Camera, Shot
from glueckhaus_cam.vision.dice.reading import Frame


class Film(Camera):
    """Every frame in turn, timed by its number. A paced film runs no faster than life."""

    def __init__(self, name: str, frames: Iterable[Frame], fps: float, paced: bool = False) -> None:
        self.name = name
        self._frames = enumerate(frames)
        self._fps = fps
        self._paced = paced
        self._due = 0.0

    def read(self) -> Shot | None:
        number, frame = next(self._frames, (0, None))
        if frame is None:
            return None
        if self._paced:
            time.sleep(max(0.0, self._due - time.monotonic()))
            self._due = time.monotonic() + 1 / self._fps
        return Shot(frame, number / self._fps)

    def close(self) -> None:
        self._frames = enumerate(())
