"""A stand-in Pi camera that hands a rendered film to the real camera process, one frame at a time."""

import contextlib
import math
import socket
import tempfile
from pathlib import Path

from benchmarks.fake_picamera.picamera2 import HEADER, SOCKET_VARIABLE
from glueckhaus_cam.vision.dice.reading import Frame

STAND_IN_FOLDER = str(Path(__file__).parent)


class FakePicamera:
    """A process finds it with `variables` in its environment and STAND_IN_FOLDER on its Python path."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory()
        self.variables = {SOCKET_VARIABLE: f"{self._folder.name}/ribbon"}
        self._listener = socket.create_server(self.variables[SOCKET_VARIABLE], family=socket.AF_UNIX)
        self._camera: socket.socket | None = None
        self._asked = False

    @property
    def connected(self) -> bool:
        return self._camera is not None

    def wanted(self, timeout: float) -> bool:
        """Wait until the camera's process has finished with the last frame, and asks for the next."""
        if self._asked:
            return True
        try:
            if self._camera is None:
                self._listener.settimeout(timeout)
                self._camera, _ = self._listener.accept()
            self._camera.settimeout(timeout)
            self._asked = bool(self._camera.recv(1))
        except TimeoutError:
            return False
        except ConnectionError:
            pass
        if not self._asked:
            self.tear()
        return self._asked

    def send(self, frame: Frame, seconds: float) -> None:
        self._answer(HEADER.pack(seconds, *frame.shape[:2]), frame.data)

    def loosen(self) -> None:
        """The capture times out."""
        self._answer(HEADER.pack(math.nan, 0, 0))
        self.tear()

    def tear(self) -> None:
        """The camera's process crashes, if it still lives."""
        if self._camera is not None:
            self._camera.close()
        self._camera, self._asked = None, False

    def close(self) -> None:
        self.tear()
        self._listener.close()
        self._folder.cleanup()

    def _answer(self, *parts: bytes | memoryview) -> None:
        assert self._camera is not None and self._asked
        self._asked = False
        self._camera.settimeout(None)
        with contextlib.suppress(ConnectionError):  # The process has gone, which the next wait will show.
            for part in parts:
                self._camera.sendall(part)
