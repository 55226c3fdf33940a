"""The camera process's own main. Requests come in on standard input, and reports go out on standard output."""

import contextlib
import os
import pickle
import queue
import sys
import threading

from glueckhaus_cam.camera.child_process import EXIT_SECONDS
from glueckhaus_cam.camera.messages import CameraHealth, CameraRequest, Condition, Ended, Report
from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.errors import GlueckhausError


class Pipes:
    """This process's end of the two pipes to the table."""

    def __init__(self) -> None:
        self._out = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        self._in = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
        _hide_pipes()
        self.source: Source = pickle.load(self._in)
        self.requests: queue.SimpleQueue[CameraRequest | None] = queue.SimpleQueue()

    def listen(self) -> None:
        threading.Thread(target=self._read, name="requests", daemon=True).start()

    def send(self, report: Report) -> None:
        with contextlib.suppress(OSError):  # The table has gone, which the other pipe will show.
            pickle.dump(report, self._out)
            self._out.flush()

    def _read(self) -> None:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self.requests.put(pickle.load(self._in))
        self.requests.put(None)
        # Even if the table was killed and the camera hangs, this process must not live on and hold it.
        threading.Timer(EXIT_SECONDS, os._exit, (1,)).start()


def _hide_pipes() -> None:
    """Libraries get no standard input or output.

    What they print must not land among the reports, and libjpeg would fill the journal with a line a frame. On Windows,
    one that looks at standard input as it loads would hang while a thread waits there.
    """
    standard = sys.stdin.fileno(), sys.stdout.fileno(), sys.stderr.fileno()
    sys.stderr = os.fdopen(os.dup(standard[-1]), "w", buffering=1)  # Python's own tracebacks are kept.
    with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
        for descriptor in standard:
            os.dup2(nowhere.fileno(), descriptor)


def serve(pipes: Pipes) -> None:
    with contextlib.ExitStack() as stack:  # A fault is reported before the camera is closed, which can hang.
        try:
            # Imported here, so that a broken OpenCV is reported like any other fault.
            from glueckhaus_cam.camera.backends.opening import open_camera
            from glueckhaus_cam.camera.frame_feed import FrameFeed
            from glueckhaus_cam.camera.frame_loop import run_frame_loop
            from glueckhaus_cam.vision.dice.reader import Reader

            pipes.listen()  # Only now: on Windows, a thread that waits on a pipe can hang the loading of a DLL.
            if request := pipes.requests.get():
                reader = Reader(data=request.data)
                camera = open_camera(pipes.source, request.calibration.focus if request.calibration else None)
                stack.callback(camera.close)
                run_frame_loop(FrameFeed(camera, pipes.source.live, request, pipes.requests, pipes.send), reader)
        except GlueckhausError as error:
            _report_fault(pipes, str(error))
        except Exception as error:
            _report_fault(pipes, f"The camera's process failed ({error!r}). If this goes on, report the problem.")


def _report_fault(pipes: Pipes, message: str) -> None:
    line = " ".join(message.split())
    pipes.send(CameraHealth(Condition.LOST, line) if pipes.source.live else Ended(line))


if __name__ == "__main__":
    try:
        serve(Pipes())
    finally:
        os._exit(0)  # A normal exit runs picamera2's own clean-up, which hangs when the cable is loose.
