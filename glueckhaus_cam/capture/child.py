"""The table's end of one camera process. No call here can be held up by that process."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from typing import IO

from glueckhaus_cam.capture.messages import Orders, Report
from glueckhaus_cam.devices.camera.source import Source

WAITING_REPORTS = 8  # When the table is this far behind a video file, the file waits.
EXIT_SECONDS = 2.0  # For a process to close its camera, and again for it to die when killed.
TURN_SECONDS = 0.2  # How soon a thread that waits notices that it is no longer needed.

# Libraries would print their own complaints, and their idle threads would spin.
QUIET = {
    "LIBCAMERA_LOG_LEVELS": "*:ERROR",
    "OPENCV_LOG_LEVEL": "OFF",
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
    "OPENBLAS_NUM_THREADS": "1",
}


class Child:
    """A plain subprocess: multiprocessing would add a helper process, and wait at exit for one that cannot die."""

    def __init__(self, source: Source, orders: Orders) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "glueckhaus_cam.capture.process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=QUIET | os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C is for the table, which then stops this process in good order.
        )
        self._stopped = threading.Event()
        self._reports: queue.Queue[Report | None] = queue.Queue(WAITING_REPORTS)
        self._unsent: queue.SimpleQueue[Orders | None] = queue.SimpleQueue()
        self.send(orders)
        threading.Thread(target=self._write, args=(self._process.stdin, source), name="orders", daemon=True).start()
        threading.Thread(target=self._read, args=(self._process.stdout,), name="reports", daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def send(self, orders: Orders) -> None:
        self._unsent.put(orders)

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
            while orders := self._unsent.get():
                pickle.dump(orders, pipe)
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
