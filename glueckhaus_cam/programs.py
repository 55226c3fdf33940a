"""Runs other programs, such as aplay and espeak-ng. A failure is a DeviceError that holds the cause alone."""

import subprocess
from typing import NamedTuple

from glueckhaus_cam.errors import DeviceError

TIMEOUT_SECONDS = 8.0


class NoProgramError(DeviceError):
    """The program is not installed, or may not be run."""


class Printed(NamedTuple):
    output: bytes
    errors: str


class Program:
    """A program that has been started. One thread may `kill` it while another waits in `finish`."""

    def __init__(self, *command: str) -> None:
        try:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
        except OSError as error:
            raise NoProgramError(f"Cannot run {command[0]}: {error.strerror}") from error

    def finish(self, feed: bytes = b"", timeout: float = TIMEOUT_SECONDS) -> Printed:
        """Give it its input, and wait for its end."""
        with self._process as process:
            try:
                output, errors = process.communicate(feed, timeout)
            except subprocess.TimeoutExpired:
                process.kill()
                raise DeviceError("it hangs") from None
        if process.returncode != 0:
            raise DeviceError(_last_line(errors or output) or f"exit status {process.returncode}")
        return Printed(output, errors.decode(errors="replace"))

    def kill(self) -> None:
        self._process.kill()


def run(*command: str) -> str:
    """What a short command prints."""
    return Program(*command).finish().output.decode(errors="replace")


def _last_line(printed: bytes) -> str:
    return printed.decode(errors="replace").strip().rpartition("\n")[2]
