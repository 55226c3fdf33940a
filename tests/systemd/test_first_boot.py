"""From power-on to the first roll and to shutting down, with no terminal: by the card, a phone and the buttons."""

import io
import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext

import pytest
from pypdf import PdfReader

from benchmarks.fake_devices import fake_devices
from glueckhaus_cam.app import wiring
from glueckhaus_cam.cli import play
from glueckhaus_cam.devices.buttons import Gesture
from glueckhaus_cam.devices.lights import Status
from glueckhaus_cam.logbook import Archive, Selection
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.setup_phrases import SetupLine
from glueckhaus_cam.table.buttons import AGAIN, PAUSE, UNDO
from glueckhaus_cam.table.commands import Stop
from glueckhaus_cam.table.menu import MENU
from glueckhaus_cam.vision.tray.calibration import load_calibration
from tests.systemd.pretend_pi import SYSTEMD

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")

PATIENCE_SECONDS = 120
PROGRAM = [sys.executable, "-m", "glueckhaus_cam"]
UNIT_ARGUMENTS = re.search(r"^ExecStart=\S+ (.*)$", (SYSTEMD / "glueckhaus-cam.service").read_text(), re.M)[1].split()


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def hear(listener, message):
    listener.settimeout(PATIENCE_SECONDS)
    wait_for(lambda: listener.recv(4096) == message)


@contextmanager
def service(environment, journal):
    """The unit's own command, but on a free port, with mock pins and a camera that is not plugged in."""
    command = [*PROGRAM, *UNIT_ARGUMENTS, "--port", "0", "--simulate", "--source", "usb:99"]
    with journal.open("w") as output:
        process = subprocess.Popen(
            command, env=environment, cwd=journal.parent, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def test_with_only_the_card_and_a_phone_a_table_with_no_camera_plays_its_first_roll(tmp_path, listener):
    data, journal = tmp_path / "data", tmp_path / "journal"
    data.mkdir()
    (data / "settings.toml").write_text('[web]\nhost = "127.0.0.1"\n')
    environment = os.environ | {"STATE_DIRECTORY": str(data), "PYTHONUNBUFFERED": "1"}
    card = subprocess.run([*PROGRAM, "card", "-"], env=environment, capture_output=True, check=True).stdout
    pin = re.search(r"PIN\s+(\d{6})", PdfReader(io.BytesIO(card)).pages[1].extract_text())[1]

    environment |= {"NOTIFY_SOCKET": listener.getsockname(), "WATCHDOG_USEC": "2000000"}
    with service(environment, journal) as process:
        hear(listener, b"READY=1")
        address = re.search(r"http://127\.0\.0\.1:\d+/", journal.read_text())[0]
        phone = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
        sign_in = phone.open(f"{address}staff", timeout=PATIENCE_SECONDS).url
        assert "sign-in" not in phone.open(sign_in, f"pin={pin}".encode(), PATIENCE_SECONDS).url
        roll = urllib.request.Request(f"{address}api/rolls", b'{"faces": [4, 5]}', {"Content-Type": "application/json"})
        assert json.load(phone.open(roll, timeout=PATIENCE_SECONDS))["board"] == {"9": 1}

        for _ in range(2):
            hear(listener, b"WATCHDOG=1")
        process.terminate()
        hear(listener, b"STOPPING=1")
        assert process.wait(PATIENCE_SECONDS) == 0
    assert Line.READY in journal.read_text()
    assert pin not in journal.read_text()


@pytest.fixture
def boot(tmp_path, monkeypatch):
    """Runs `play` on rendered throws until the volunteer, on another thread, has shut it down."""
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))

    def run(volunteer):
        devices = fake_devices()
        monkeypatch.setattr(wiring, "open_devices", lambda *_: nullcontext(devices))

        def attend():
            try:
                wait_for(lambda: has_said(devices, Line.READY))
                volunteer(devices)
                devices.buttons.push(PAUSE, Gesture.LONG_HOLD)
                wait_for(lambda: devices.shut_down_asked)
            finally:
                devices.buttons.listener.__self__.submit(Stop())  # A failed step must not leave the table running.

        with ThreadPoolExecutor(1) as pool:
            attended = pool.submit(attend)
            play.command.main(["--source", "demo", "--no-web"], standalone_mode=False)
            attended.result()
        return devices

    return run


def has_said(devices, phrase):
    return any(phrase in cue for cue in devices.speaker.said)


def test_with_only_the_buttons_a_volunteer_sets_up_plays_undoes_and_shuts_down(tmp_path, boot):
    def rolls():
        return list(Archive(tmp_path).rolls(Selection()))

    def morning(devices):
        devices.buttons.push(AGAIN, Gesture.HOLD)
        for button in [AGAIN] * (len(MENU) - 1) + [PAUSE]:  # Setup comes last, and no saved rules are on offer.
            devices.buttons.push(button)
        wait_for(lambda: has_said(devices, SetupLine.DONE) or has_said(devices, SetupLine.FAILED))
        assert load_calibration(tmp_path)[0] is not None, devices.speaker.said
        before = len(rolls())
        wait_for(lambda: len(rolls()) > before)
        devices.buttons.push(UNDO)
        wait_for(lambda: has_said(devices, Line.UNDONE))

    def after_changing_the_power_bank(devices):
        wait_for(lambda: devices.lights.scenes)
        assert devices.lights.scene.status is Status.READY

    assert has_said(boot(morning), Line.GOODBYE)
    boot(after_changing_the_power_bank)
