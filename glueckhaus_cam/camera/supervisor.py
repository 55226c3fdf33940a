"""Keeps the camera's process running."""

import dataclasses
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from glueckhaus_cam.camera.child_process import EXIT_SECONDS, TURN_SECONDS, ChildProcess
from glueckhaus_cam.camera.messages import (
    Answer,
    BoardSighting,
    CameraHealth,
    CameraRequest,
    Completed,
    Condition,
    Ended,
    Event,
    LiveView,
    Report,
    SetupView,
    Sighting,
    Task,
)
from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.errors import BadInputError, DeviceError
from glueckhaus_cam.vision.tray.calibration import Calibration

START_SECONDS = 60.0  # A Pi that has just booted loads OpenCV and libcamera slowly.
SILENCE_SECONDS = 15.0  # Far longer than a Pi needs for its slowest reading.
RETRY_SECONDS = (1.0, 2.0, 4.0, 8.0, 15.0)  # Each try starts Python afresh, which costs power.
STEADY_SECONDS = 60.0  # A camera that worked for this long is tried again at once.
VIEW_SECONDS = 3.0  # An older picture is not a live view.

FROZEN = "The camera has frozen, and is being restarted. If this goes on, check its cable."
CRASHED = "The camera's process stopped unexpectedly. If this goes on, report the problem."
STUCK = "The camera is stuck. Shut down, reseat its cable and power on again."


class CameraSupervisor:
    """The table's handle on the camera. It starts the process again whenever that dies or freezes.

    Every method may be called from any thread, and only `perform` and `close` wait.
    """

    def __init__(
        self,
        source: Source,
        calibration: Calibration | None,
        on_event: Callable[[Event], None],
        data: Path | None = None,
        cup: bool = False,
    ) -> None:
        self.source = source
        self._on_event = on_event
        self._request = CameraRequest(calibration, data=data, cup=cup)
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._child: ChildProcess | None = None
        self._health: CameraHealth | None = None
        self._ended: Ended | None = None
        self._answer: Answer | None = None
        self._view: tuple[bytes, float] | None = None
        self._thread = threading.Thread(target=self._supervise, name="camera", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join(2 * EXIT_SECONDS + 1)

    def ignore_dice(self, epoch: int) -> None:
        """The dice now on the tray never count. Later sightings carry this epoch."""
        if not self.source.is_file:  # A file runs ahead of the table, so its "now" is some other throw.
            self._change_request(epoch=epoch)

    def pause(self) -> None:
        self._change_request(paused=True)

    def resume(self) -> None:
        self._change_request(paused=False)

    def live_view(self) -> bytes | None:
        """The latest JPEG of the whole frame. Each call asks for the next, so none is made while nobody looks."""
        with self._changed:
            self._change_request(views=self._request.views + 1)
            return self._view[0] if self._view and time.monotonic() - self._view[1] < VIEW_SECONDS else None

    @property
    def calibration(self) -> Calibration | None:
        return self._request.calibration

    def use(self, calibration: Calibration) -> None:
        self._change_request(calibration=calibration)

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """No throw is reported while setup has the camera."""
        self._change_request(borrowed=True)
        try:
            yield
        finally:
            self._change_request(borrowed=False, task=None)

    @contextmanager
    def recording(self, folder: Path) -> Iterator[None]:
        """The tray is recorded in this folder, while play goes on."""
        self._change_request(record_to=folder)
        try:
            yield
        finally:
            self._change_request(record_to=None)

    def perform(self, task: Task, stop: threading.Event) -> SetupView | None:
        """Wait for the camera to do one of setup's tasks. None if `stop` is set first."""
        with self._changed:
            number = self._request.task_number + 1
            self._change_request(task=task, task_number=number)
            while not (stop.is_set() or self._closed.is_set()):
                if self._answer and self._answer.task_number == number:
                    return self._answer.view
                if self._ended:
                    raise BadInputError(self._ended.error or "The video has ended. Start it again.")
                if self._health and self._health.condition is Condition.LOST:
                    raise DeviceError(self._health.message)
                self._changed.wait(TURN_SECONDS)
        return None

    def _change_request(self, **changes: Any) -> None:
        with self._changed:
            self._request = dataclasses.replace(self._request, **changes)
            if self._child:
                self._child.send(self._request)

    def _supervise(self) -> None:
        failures = 0
        while not (self._closed.is_set() or self._ended):
            began = time.monotonic()
            self._run_child()
            failures = 0 if time.monotonic() - began > STEADY_SECONDS else failures
            self._closed.wait(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])
            failures += 1

    def _run_child(self) -> None:
        try:
            with self._changed:
                child = self._child = ChildProcess(self.source, self._request)
        except OSError as error:
            self._fail(f"The camera's process cannot start: {error.strerror}. Restart the table.")
            return
        try:
            self._listen(child)
        finally:
            with self._changed:
                self._child = None
            child.stop()
        while child.alive and not self._closed.wait(EXIT_SECONDS):  # A new process would hang on the same device.
            self._fail(STUCK)

    def _listen(self, child: ChildProcess) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self._closed.is_set():
            try:
                report = child.receive()
            except EOFError:
                self._fail(CRASHED)
                return
            if report:
                self._handle(report)
                if isinstance(report, Ended) or (
                    isinstance(report, CameraHealth) and report.condition is Condition.LOST
                ):
                    return
                deadline = time.monotonic() + SILENCE_SECONDS
            elif self.source.live and time.monotonic() > deadline:
                self._fail(FROZEN)
                return

    def _fail(self, message: str) -> None:
        self._handle(CameraHealth(Condition.LOST, message) if self.source.live else Ended(message))

    def _handle(self, report: Report) -> None:
        with self._changed:
            event = self._note(report)
            self._changed.notify_all()
        if event:
            self._on_event(event)

    def _note(self, report: Report) -> Event | None:
        """Remember a report, and return it if the table must hear of it."""
        match report:
            case Sighting() | BoardSighting():
                return report
            case Completed(calibration):
                self.use(calibration)
            case CameraHealth() if report != self._health:
                self._health = report
                return report
            case Ended() if not self._ended:
                self._ended = report
                return report
            case Answer():
                self._answer = report
            case LiveView():
                self._view = (report.picture, time.monotonic())
        return None
