"""Tells systemd that the table is ready and still alive. Without systemd, every call does nothing."""

import contextlib
import math
import os
import socket
from collections.abc import Mapping

BEATS_PER_TIMEOUT = 4  # Three heartbeats may be lost or late before systemd restarts the table.


class Notifier:
    """The sd_notify protocol. No call blocks or raises: a game goes on whether or not systemd listens."""

    def __init__(self, environment: Mapping[str, str] = os.environ) -> None:
        self._address = _address(environment)
        self._beat_seconds = _watchdog_seconds(environment) / BEATS_PER_TIMEOUT
        self._last_beat = -math.inf

    def ready(self) -> None:
        self._send("READY=1")

    def status(self, text: str) -> None:
        """Set the line that `systemctl status` shows."""
        self._send("STATUS=" + " ".join(text.split()))  # A line break would start another message.

    def alive(self, seconds: float) -> None:
        """Feed the watchdog. Call it on every turn of the working loop, with the monotonic time."""
        if self._beat_seconds and seconds - self._last_beat >= self._beat_seconds:
            self._last_beat = seconds
            self._send("WATCHDOG=1")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, message: str) -> None:
        if not self._address:
            return
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.setblocking(False)
            channel.sendto(message.encode(errors="replace"), self._address)


def _address(environment: Mapping[str, str]) -> str:
    name = environment.get("NOTIFY_SOCKET", "")
    return "\0" + name[1:] if name.startswith("@") else name  # "@" stands for the abstract namespace.


def _watchdog_seconds(environment: Mapping[str, str]) -> float:
    """How long systemd waits for this process's heartbeat; 0 when it does not."""
    microseconds = environment.get("WATCHDOG_USEC", "")
    watched = environment.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
    return int(microseconds) / 1e6 if watched and microseconds.isdecimal() else 0.0
