"""One run of the real command, which may be killed."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from benchmarks.fake_picamera import STAND_IN_FOLDER, FakePicamera
from glueckhaus_cam.camera.backends.base import Shot

PATIENCE_SECONDS = 180
POLL_SECONDS = 0.001  # Saving a file takes a few of these.
FRAME_POLL_SECONDS = 0.05

Line = dict[str, Any]


class BrokenPromiseError(Exception):
    """The table lost, doubled or muddled something."""


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise BrokenPromiseError(complaint)


class TableProcess:
    def __init__(self, *arguments: str | Path, picamera: FakePicamera | None = None) -> None:
        self.printed: list[str] = []
        self.start_seconds: float | None = None  # Until its first line.
        self._began = time.monotonic()
        self._picamera = picamera
        path = os.pathsep.join(filter(None, [STAND_IN_FOLDER, os.environ.get("PYTHONPATH")]))
        self._process = subprocess.Popen(
            [sys.executable, "-m", "glueckhaus_cam", *arguments],
            env=os.environ | (picamera.variables | {"PYTHONPATH": path} if picamera else {}),
            encoding="utf-8",
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def lines(self, *events: str) -> list[Line]:
        return [line for line in map(json.loads, list(self.printed)) if line["event"] in events]

    def type(self, text: str) -> None:
        """All that it will ever be given."""
        with self._process.stdin as keyboard:
            keyboard.write(text)

    def show(self, film: Iterable[Shot]) -> None:
        """Feed its camera until the film or the command ends."""
        for shot in film:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while self.alive and not self._picamera.wanted(FRAME_POLL_SECONDS):
                require(time.monotonic() < deadline, "The camera's process asks for no frame.")
            if not self.alive:
                return
            self._picamera.send(*shot)

    def kill(self, when: Callable[[], object] = lambda: True, after: float = 0.0) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.alive and not when() and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
        time.sleep(after)
        self._process.kill()

    def end(self) -> bool:
        """Wait for it, and for its camera's process. Returns whether it was killed before it could finish."""
        status = self._process.wait(PATIENCE_SECONDS)
        if self._picamera:
            self._picamera.close()
        self._reader.join()
        with self._process as process:
            complaint = process.stderr.read()  # Ends only once the camera's process has gone too.
        require(status in (0, -signal.SIGKILL), f"Exit status {status}: {complaint or self.printed[-1:]}")
        return status != 0

    def abandon(self) -> None:
        self._process.kill()

    def _read(self) -> None:
        for line in self._process.stdout:
            self.start_seconds = self.start_seconds or time.monotonic() - self._began
            self.printed.append(line)
