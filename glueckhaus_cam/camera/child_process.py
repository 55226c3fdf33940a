"""The table's end of one camera process. No call here can be held up by that process."""

import contextlib
import pickle
import queue
import subprocess
import threading
from typing import IO

from glueckhaus_cam.camera.messages import CameraRequest, Report
from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.processes import start_module

WAITING_REPORTS = 8  # When the table is this far behind a video file, the file waits.
EXIT_SECONDS = 2.0  # For a process to close its camera, and again for it to die when killed.
TURN_SECONDS = 0.2  # How soon a thread that waits notices that it is no longer needed.


class ChildProcess:
    """One run of the camera's process. A thread serves each pipe, so a frozen process blocks no caller."""

    def __init__(self, source: Source, request: CameraRequest) -> None:
        self._process = start_module("glueckhaus_cam.camera.process")
        self._stopped = threading.Event()
        self._reports: queue.Queue[Report | None] = queue.Queue(WAITING_REPORTS)
        self._unsent: queue.SimpleQueue[CameraRequest | None] = queue.SimpleQueue()
        self.send(request)
        threading.Thread(target=self._write, args=(self._process.stdin, source), name="requests", daemon=True).start()
        threading.Thread(target=self._read, args=(self._process.stdout,), name="reports", daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def send(self, request: CameraRequest) -> None:
        self._unsent.put(request)

    def receive(self) -> Report | None:
        """The next report, or None if there is none for a moment. Raises EOFError once the process has gone."""
        try:
            report = self._reports.get(timeout=TURN_SECONDS)
        except queue.Empty:
            return None
        if report is None:
            raise EOFError
        return report

    def stop(self) -> None:
        """Ask, then kill. A process that is stuck in the kernel stays alive even so."""
        self._stopped.set()
        self._unsent.put(None)
        if not self._exits():
            self._process.kill()
            self._exits()

    def _exits(self) -> bool:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(EXIT_SECONDS)
        return not self.alive

    def _write(self, pipe: IO[bytes], source: Source) -> None:
        with contextlib.suppress(OSError), pipe:  # Closing the pipe tells the process to end.
            pickle.dump(source, pipe)
            while request := self._unsent.get():
                pickle.dump(request, pipe)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), pipe:
            while True:
                self._offer(pickle.load(pipe))
        self._offer(None)

    def _offer(self, report: Report | None) -> None:
        while not self._stopped.is_set():
            with contextlib.suppress(queue.Full):
                self._reports.put(report, timeout=TURN_SECONDS)
                return
