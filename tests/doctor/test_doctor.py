import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from glueckhaus_cam.camera.backends.base import CameraBusyError
from glueckhaus_cam.devices import pi
from glueckhaus_cam.devices.audio_output import CardChooser
from glueckhaus_cam.devices.devices import SIMULATED
from glueckhaus_cam.devices.gpio import open_header
from glueckhaus_cam.doctor import camera, hardware, log
from glueckhaus_cam.doctor.checks import CHECKS, Check, run
from glueckhaus_cam.logbook import Logbook
from glueckhaus_cam.settings import change_settings
from glueckhaus_cam.speech import clips
from glueckhaus_cam.vision.dice.reading import Reading
from glueckhaus_cam.vision.tray.calibration import Calibration, save_calibration
from tests.devices.fake_lgpio import PI_5, Lgpio
from tests.devices.helpers import HDMI, USB, Alsa, install
from tests.logbook.helpers import roll

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are shell scripts")


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data"
    folder.mkdir()
    return folder


@pytest.fixture
def alsa(tmp_path, monkeypatch):
    alsa = Alsa(tmp_path, monkeypatch, HDMI, USB)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return alsa


@pytest.fixture
def raspberry(tmp_path, monkeypatch, alsa):
    machine = replace(SIMULATED, open_header=lambda: open_header(tmp_path), find_outputs=CardChooser("", tmp_path))
    monkeypatch.setattr(pi, "model", lambda: "Raspberry Pi 5 Model B Rev 1.0")
    monkeypatch.setattr(hardware, "this_machine", lambda settings: machine)
    return Lgpio(PI_5).install(monkeypatch, tmp_path)


def check(name, data):
    """One check's line, found in this process so that stand-ins apply."""
    [found] = [check for check in CHECKS if check.name == name]
    return ": ".join(run(found._replace(if_stuck=None), data))


def doctor(data, *flags):
    command = [sys.executable, "-m", "glueckhaus_cam", "doctor", "--data", data, *flags]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_sound_table_passes_plays_a_chime_and_is_left_as_it_was(data, alsa):
    change_settings(data, {"camera": {"source": "demo"}})
    before = contents(data)
    done = doctor(data, "--json")
    lines = {line["check"]: line for line in map(json.loads, done.stdout.splitlines())}
    assert [line for line in lines.values() if not line["ok"]] == []
    assert {"camera", "model", "pins", "sound", "disk", "database", "clock", "power", "heat"} <= set(lines)
    assert (done.returncode, done.stderr, len(alsa.heard)) == (0, "", 1)
    assert contents(data) == before


def test_simulating_touches_neither_pins_nor_speaker_and_says_so(data, raspberry, alsa):
    found = {check.name: run(check, data, simulate=True) for check in CHECKS if check.name in ("pins", "sound")}
    assert [finding.verdict for finding in found.values()] == ["ok", "skipped"]
    assert all(finding.text.startswith("Simulated") for finding in found.values())
    assert (raspberry.modes, alsa.heard) == ({}, [])


def test_a_broken_library_is_quoted_and_the_other_checks_go_on(data, alsa, tmp_path, monkeypatch):
    (tmp_path / "cv2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    done = doctor(data, "--simulate")
    assert (done.returncode, done.stderr) == (1, "")
    assert "Cannot import cv2 (ValueError: numpy.dtype size changed)" in done.stdout
    assert "Simulated: the mock pins open" in done.stdout
    assert "To mend: libraries, model" in done.stdout


def test_on_a_pi_picamera2s_own_import_error_is_shown(data, raspberry, tmp_path, monkeypatch):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2", raising=False)
    assert "picamera2 (ValueError: numpy.dtype size changed). Run the installer" in check("libraries", data)


@pytest.mark.parametrize(
    ("body", "timeout", "cause"),
    [("time.sleep(600)", 1, "No answer in 1 seconds"), ("os._exit(9)", 60, "The check crashed, with exit status 9")],
)
def test_a_check_that_hangs_or_crashes_fails_alone(data, tmp_path, monkeypatch, body, timeout, cause):
    (tmp_path / "bad_driver.py").write_text(f"import os, time\ndef probe(data): {body}")
    monkeypatch.syspath_prepend(tmp_path)
    finding = run(Check("camera", "bad_driver:probe", if_stuck="Reseat it."), data, timeout)
    assert finding == ("failed", f"{cause}. Reseat it.")


def test_a_model_that_loads_but_sees_nothing_fails(data, monkeypatch):
    monkeypatch.setattr(camera, "Reader", lambda: SimpleNamespace(read_at=lambda frame, die_px: Reading()))
    assert check("model", data).startswith("failed: The reader cannot read")


def test_a_coin_model_that_sees_nothing_fails(data, monkeypatch):
    monkeypatch.setattr(camera.CoinFinder, "count", lambda *_: SimpleNamespace(coins=()))
    assert check("model", data).startswith("failed: The reader cannot find a rendered coin")


def test_a_mistake_in_the_settings_is_named_once(data, raspberry):
    (data / "settings.toml").write_text("[voice]\nvolume = 500\n")
    assert check("settings", data).startswith("failed")
    assert "volume" in check("settings", data)
    assert check("pins", data).startswith("ok")


def test_a_camera_that_the_service_holds_is_a_warning_with_the_cure(data, monkeypatch):
    def busy(source):
        raise CameraBusyError

    monkeypatch.setattr(camera, "probe", busy)
    assert check("camera", data).startswith("warning")
    assert "systemctl stop glueckhaus-cam" in check("camera", data)


@pytest.mark.parametrize(("source", "line"), [("none", "skipped"), ("gone.mp4", "failed: There is no video file")])
def test_the_camera_is_the_one_in_the_settings(data, source, line):
    (data / "settings.toml").write_text(f'[camera]\nsource = "{source}"\n')
    assert check("camera", data).startswith(line)


def test_a_missing_or_damaged_calibration_points_to_setup(data):
    assert "glueckhaus-cam setup" in check("calibration", data)
    save_calibration(data, Calibration("Camera Module 3", (1280, 720), 41.2))
    assert check("calibration", data) == "ok: For Camera Module 3; a die is 41 pixels wide."
    (data / "calibration.json").write_bytes(b"")
    assert "is damaged" in check("calibration", data)
    assert (data / "calibration.json").exists()


def test_pins_are_checked_and_let_go(data, raspberry):
    assert check("pins", data).startswith("ok")
    assert set(raspberry.modes) == {4, 5, 6, 12, 13, 14, 15, 16, 17, 22, 23, 24, 25, 26, 27}
    assert raspberry.handles == []


def test_what_a_table_is_said_not_to_have_is_no_fault(data, raspberry):
    raspberry.busy, raspberry.levels[5] = {12, 14}, 0
    (data / "settings.toml").write_text('[camera]\nsource = "none"\n[lights]\nkind = "none"\n[pins]\nbuttons = []\n')
    assert [check(name, data).partition(":")[0] for name in ("camera", "calibration", "pins")] == ["skipped"] * 3
    (data / "settings.toml").write_text('[lights]\nkind = "none"\n[pins]\nbuttons = [2, 3, 4]\n')
    assert check("pins", data).startswith("ok")


def test_busy_pins_warn_and_a_stuck_button_fails(data, raspberry):
    raspberry.busy = {12}
    assert check("pins", data).startswith("warning: GPIO12 is in use")
    raspberry.busy, raspberry.levels[5] = set(), 0
    assert check("pins", data).startswith("failed: The button on GPIO5 is stuck")


def test_sound_names_its_card_or_the_cure(data, raspberry, alsa):
    assert check("sound", data).startswith("ok: A chime was played through sound card UACDemoV10")
    alsa.plug(HDMI)
    assert check("sound", data).startswith("failed: No speaker found")


def test_a_missing_espeak_warns_and_a_damaged_clip_fails(data, alsa, monkeypatch):
    assert check("voice", data).startswith("warning: espeak-ng is missing")
    (data / "en").mkdir()
    (data / "en" / "nine.wav").write_bytes(b"")
    monkeypatch.setattr(clips, "SHIPPED", data)
    assert check("voice", data).startswith("failed: The clip nine.wav is damaged")


@pytest.mark.parametrize(
    ("flags", "celsius", "verdict"), [("0x0", 55, "ok"), ("0x50000", 74, "warning"), ("0x50005", 83, "failed")]
)
def test_under_voltage_and_heat(data, raspberry, tmp_path, monkeypatch, flags, celsius, verdict):
    script = f'[ "$1" = get_throttled ] && echo throttled={flags} || echo "temp={celsius}.0\'C"'
    install(tmp_path, monkeypatch, "vcgencmd", script)
    assert check("power", data).startswith(verdict)
    assert check("heat", data).startswith(f"{verdict}: {celsius} °C")


@pytest.mark.parametrize(("free", "line"), [(8e9, "ok: 8.0 GB"), (2e8, "warning: Only 200 MB"), (1e6, "failed")])
def test_the_disk_is_measured_even_before_the_data_folder_exists(data, monkeypatch, free, line):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=free))
    assert check("disk", data / "not" / "yet").startswith(line)
    assert not (data / "not").exists()


def test_a_data_folder_that_is_a_file_or_read_only_fails(data, monkeypatch):
    (data / "file").touch()
    assert "is a file, not a folder" in check("disk", data / "file")
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    assert check("disk", data).startswith("failed: Cannot write")


def test_a_damaged_log_fails_and_is_not_touched(data):
    with Logbook(data) as logbook:
        roll(logbook)
        assert check("database", data) == "ok: Sound, with 1 roll."
    (data / "log.sqlite").write_bytes(b"not a database" * 100)
    assert check("database", data).startswith("failed")
    assert (data / "log.sqlite").read_bytes() == b"not a database" * 100
    assert not check("clock", data).startswith("failed")


def test_a_clock_that_is_behind_the_log_is_a_warning(data):
    with Logbook(data) as logbook:
        roll(logbook)
    assert "before the last roll" in log.clock(data, wall=lambda: 86_400).text


@pytest.mark.parametrize(("synchronized", "verdict"), [("yes", "ok"), ("no", "warning")])
def test_a_pis_clock_is_trusted_only_once_a_network_has_set_it(data, raspberry, monkeypatch, synchronized, verdict):
    install(data.parent, monkeypatch, "timedatectl", f"echo {synchronized}")
    assert check("clock", data).startswith(verdict)
