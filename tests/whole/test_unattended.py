"""As a service, the table starts if it can, and otherwise says that it cannot."""

import json
import urllib.request
from contextlib import nullcontext

import pytest

from benchmarks.fake_devices import fake_devices
from glueckhaus_cam.app import service
from glueckhaus_cam.app.lock import FolderInUseError, data_lock
from glueckhaus_cam.app.wiring import Plan, _source, run_table
from glueckhaus_cam.camera.source import SourceKind
from glueckhaus_cam.devices.lights import Status
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_SETTINGS_BYTES
from glueckhaus_cam.settings import CameraSettings, Settings, prepare_settings, prepare_unattended
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.web.pin import staff_pin
from tests.app.helpers import PATIENCE_SECONDS, run, started
from tests.table.helpers import open_table

GOOD = '[web]\nhost = "127.0.0.1"\n[voice]\nvolume = 33\n'
MISTYPED = GOOD + "teeching = true\n"


@pytest.fixture
def settings(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_text(GOOD)
    prepare_settings(tmp_path)
    return path


@pytest.fixture
def as_service(tmp_path, monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "nobody-listens"))


@pytest.fixture
def alarm(monkeypatch):
    devices = fake_devices()
    monkeypatch.setattr(service, "open_devices", lambda *_: nullcontext(devices))
    monkeypatch.setattr(service, "ALARM_SECONDS", 0)
    return devices


def state_of(table, data):
    port = table.wait_for("pages")["port"]
    while table.wait_for("health")["part"] != "settings":
        pass
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    opener.open(f"http://127.0.0.1:{port}/staff/sign-in", f"pin={staff_pin(data)}".encode(), PATIENCE_SECONDS).close()
    with opener.open(f"http://127.0.0.1:{port}/api/state", timeout=PATIENCE_SECONDS) as answer:
        return json.load(answer)


def test_a_service_plays_on_the_last_good_settings_and_names_the_mistake(tmp_path, settings, as_service):
    settings.write_text(MISTYPED)
    with started("play", "--source", "none", "--data", tmp_path, "--port", 0, "--simulate") as table:
        state = state_of(table, tmp_path)
    assert (state["voice"]["volume"], settings.read_text()) == (33, MISTYPED)
    assert "teeching" in state["health"]["settings"] and "last good" in state["health"]["settings"]


def test_a_service_with_a_mistyped_camera_takes_any_camera(tmp_path, as_service):
    source, note = _source(Plan(tmp_path, None, None), Settings(camera=CameraSettings(source="picamra")))
    assert source.kind is SourceKind.AUTO and "camera.source" in note and "picamra" in note


def test_a_person_at_a_terminal_is_told_the_key_instead(tmp_path, settings):
    settings.write_text(MISTYPED)
    done = run("play", "--rolls", "-", "--data", tmp_path, "--simulate", "--no-web")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "teeching" in done.stderr


@pytest.mark.parametrize("text", ["[voice", "[voice]\nvolume = 900", "#" * (MAX_SETTINGS_BYTES + 1)], ids=len)
def test_no_slip_in_the_settings_keeps_a_service_from_starting(tmp_path, settings, text):
    settings.write_text(text + "\n")
    used, note = prepare_unattended(tmp_path)
    assert (used.voice.volume, settings.read_text()) == (33, text + "\n") and "settings.toml" in note


def test_the_voice_button_works_while_the_settings_cannot_be_saved(tmp_path, settings):
    settings.write_text(MISTYPED)
    with open_table(tmp_path) as bench:
        bench.choose(Line.ITEM_VOICE_MODE, Line.CHIME_ONLY)
    assert (bench.said[-1], settings.read_text()) == (Line.CHIME_ONLY, MISTYPED)
    assert "until the table restarts" in bench.state["health"]["settings"]


def test_a_service_that_cannot_start_says_so_and_flashes(tmp_path, settings, as_service, alarm):
    settings.write_text("version = 2\n")
    with pytest.raises(BadInputError, match="newer"):
        run_table(Plan(tmp_path, None, "none", no_web=True, simulate=True))
    assert (alarm.speaker.said, alarm.lights.scene.status) == ([(Line.CANNOT_START,)], Status.TROUBLE)


def test_a_service_leaves_the_devices_to_whoever_holds_the_data_folder(tmp_path, as_service, alarm):
    with data_lock(tmp_path), pytest.raises(FolderInUseError):
        run_table(Plan(tmp_path, None, "none", no_web=True, simulate=True))
    assert (alarm.speaker.said, alarm.lights.scenes) == ([], [])
