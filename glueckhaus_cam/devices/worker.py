"""A thread of its own for one device, so that a hang or a fault never reaches the table."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Generic, TypeVar

from glueckhaus_cam.errors import DeviceError

Hardware = TypeVar("Hardware")


@dataclass(frozen=True)
class Timing:
    clock: Callable[[], float] = time.monotonic
    retry_seconds: float = 2.0  # About as long as a replugged USB device takes to appear.
    hang_seconds: float = 20.0  # Longer than any step takes on a busy Pi, timeouts included.
    close_seconds: float = 1.5  # Five devices must close inside the ten seconds that systemd allows.


REAL_TIME = Timing()


class Worker(Generic[Hardware]):
    """Opens a device, calls `step` again and again, and opens the device anew after any fault.

    `step` does a little work and returns the seconds until it wants the next turn; `wake` brings that turn forward.
    """

    def __init__(
        self,
        name: str,
        open_hardware: Callable[[], AbstractContextManager[Hardware]],
        step: Callable[[Hardware], float],
        timing: Timing,
    ) -> None:
        self._name = name
        self._open_hardware = open_hardware
        self._step = step
        self._timing = timing
        self._fault: str | None = None
        self._busy_since: float | None = None
        self._woken = threading.Event()
        self._closing = threading.Event()
        # A daemon, because a thread that is stuck in the kernel must not keep the program from ending.
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    @property
    def problem(self) -> str | None:
        busy_since = self._busy_since
        if busy_since is not None and self._timing.clock() - busy_since > self._timing.hang_seconds:
            return f"No answer from the {self._name}. Check the plugs; if that does not help, restart the table."
        return self._fault

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def close(self) -> None:
        self._closing.set()
        self._woken.set()
        self._thread.join(self._timing.close_seconds)

    def _run(self) -> None:
        while not self._closing.is_set():
            self._busy_since = self._timing.clock()
            try:
                with self._open_hardware() as hardware:
                    self._work(hardware)
            except DeviceError as error:
                self._fault = str(error)
            except Exception as error:  # Each driver has errors of its own, and none may end this thread.
                self._fault = f"The {self._name} failed. Check the plugs, then restart the table. Details: {error!r}"
            self._busy_since = None
            self._closing.wait(self._timing.retry_seconds)

    def _work(self, hardware: Hardware) -> None:
        while not self._closing.is_set():
            self._woken.clear()
            self._busy_since = self._timing.clock()
            pause = self._step(hardware)
            self._fault = self._busy_since = None
            if not self._closing.is_set():
                self._woken.wait(pause)
