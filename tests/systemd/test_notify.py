import os
import socket
import sys
from pathlib import Path

import pytest

from glueckhaus_cam.devices.notify import Notifier

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")


def heard(listener):
    listener.setblocking(False)
    messages = []
    try:
        while True:
            messages.append(listener.recv(4096).decode())
    except BlockingIOError:
        return messages


def test_ready_status_and_stopping_reach_the_socket(listener):
    notifier = Notifier({"NOTIFY_SOCKET": listener.getsockname()})
    notifier.ready()
    notifier.status("Glückshaus: no camera")
    notifier.stopping()
    assert heard(listener) == ["READY=1", "STATUS=Glückshaus: no camera", "STOPPING=1"]


def test_a_name_in_the_status_cannot_become_a_message(listener):
    Notifier({"NOTIFY_SOCKET": listener.getsockname()}).status("Lions\nSTOPPING=1")
    assert heard(listener) == ["STATUS=Lions STOPPING=1"]


def test_a_busy_loop_feeds_the_watchdog_four_times_in_each_timeout(listener):
    notifier = Notifier({"NOTIFY_SOCKET": listener.getsockname(), "WATCHDOG_USEC": "30000000"})
    for tenth in range(600):
        notifier.alive(tenth / 10)
    assert heard(listener) == ["WATCHDOG=1"] * 8


@pytest.mark.parametrize(
    "watchdog",
    [{}, {"WATCHDOG_USEC": "soon"}, {"WATCHDOG_USEC": "30000000", "WATCHDOG_PID": str(os.getpid() + 1)}],
)
def test_only_the_watched_process_feeds_the_watchdog(listener, watchdog):
    Notifier({"NOTIFY_SOCKET": listener.getsockname(), **watchdog}).alive(0.0)
    assert heard(listener) == []


def test_an_abstract_socket_is_reached():
    name = f"glueckhaus-cam-test-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(f"\0{name}")
        Notifier({"NOTIFY_SOCKET": f"@{name}"}).ready()
        assert heard(listener) == ["READY=1"]


def test_a_listener_that_stalls_or_vanishes_never_holds_up_the_table(listener):
    notifier = Notifier({"NOTIFY_SOCKET": listener.getsockname()})
    for _ in range(2000):
        notifier.ready()
    assert 0 < len(heard(listener)) < 2000
    Path(listener.getsockname()).unlink()
    notifier.ready()
    assert heard(listener) == []
