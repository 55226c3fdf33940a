import sys
import threading
import time
import types

import cv2
import numpy as np
import pytest

from glueckhaus_cam.camera.backends import webcam, webcam_list
from glueckhaus_cam.camera.backends.base import CameraBusyError
from glueckhaus_cam.camera.backends.opening import open_camera
from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.processes import start_module
from tests.camera.helpers import wait_until

PICTURE = np.random.default_rng(0).integers(0, 255, (96, 128, 3), np.uint8)
JPEG = cv2.imencode(".jpg", PICTURE)[1].tobytes()
DECODED = cv2.imdecode(np.frombuffer(JPEG, np.uint8), cv2.IMREAD_COLOR)


class FakeDriver:
    """cv2.VideoCapture on a webcam. Each frame holds its own number."""

    def __init__(self):
        self.opens = self.plugged_in = True
        self.flowing = threading.Event()
        self.flowing.set()
        self.grabbed = self.decoded = 0
        self.released = False
        self.properties = {}
        self.format = 0
        self.buffers = []  # What `retrieve` gives or raises first.
        self.asleep_for = 0  # Grabs.

    def __call__(self, device, backend):
        self.device = device
        return self

    def isOpened(self):
        return self.opens

    def set(self, name, value):
        self.properties[name] = value
        return True

    def get(self, name):
        return self.format

    def grab(self):
        self.flowing.wait()
        time.sleep(0.002)
        self.grabbed += 1
        return self.plugged_in and self.grabbed > self.asleep_for

    def retrieve(self):
        self.decoded += 1
        if self.buffers:
            if isinstance(buffer := self.buffers.pop(0), Exception):
                raise buffer
            return True, np.frombuffer(buffer, np.uint8)
        return True, np.full((2, 2, 3), self.grabbed)

    def release(self):
        self.released = True


def run_on(monkeypatch, platform):
    for module in (webcam, webcam_list):
        monkeypatch.setattr(module, "PLATFORM", platform)


@pytest.fixture
def driver(monkeypatch):
    driver = FakeDriver()
    run_on(monkeypatch, "linux")
    monkeypatch.setattr(cv2, "VideoCapture", driver)
    yield driver
    driver.plugged_in = False
    driver.flowing.set()


@pytest.fixture
def listed(tmp_path):
    """A webcam that Linux has put at video7, as after replugging."""
    webcam_list.BY_ID.mkdir()
    (tmp_path / "video7").touch()
    (webcam_list.BY_ID / "usb-Maker_Webcam-video-index0").symlink_to(tmp_path / "video7")
    return str(tmp_path / "video7")


def test_a_slow_reader_gets_the_newest_frame_and_the_rest_are_never_decoded(driver):
    camera = webcam.Webcam(0)
    first = camera.read().frame[0, 0, 0]
    wait_until(lambda: driver.grabbed > first + 20)
    assert camera.read().frame[0, 0, 0] > first + 20
    assert driver.decoded == 2


def test_frames_that_are_skipped_are_never_decoded(driver):
    camera = webcam.Webcam(0)
    wanted = camera.read().seconds + 0.06
    camera.skip_to(wanted)
    assert camera.read().seconds >= wanted
    assert driver.decoded == 2


def test_closing_lets_go_of_the_webcam(driver):
    webcam.Webcam(0).close()
    wait_until(lambda: driver.released)


def test_the_first_webcam_is_found_whatever_its_number(driver, listed):
    webcam.Webcam(0)
    assert driver.device == listed


def test_on_linux_a_webcam_is_found_by_its_name_and_a_missing_one_is_never_replaced(driver, tmp_path, monkeypatch):
    for name in ("DETAILS", "VIRTUAL"):
        monkeypatch.setattr(webcam_list, name, tmp_path / name)
    (webcam_list.VIRTUAL / "video9").mkdir(parents=True)
    webcam_list.BY_ID.mkdir()
    for device, name in {
        "video0": "Lid Camera: Lid Cam",
        "video2": "C270",
        "video4": "C270",
        "video9": "Phone",
    }.items():
        (webcam_list.DETAILS / device).mkdir(parents=True)
        (webcam_list.DETAILS / device / "name").write_text(f"{name}\n")
        if name != "Phone":
            (webcam_list.BY_ID / f"usb-{device}-video-index0").symlink_to(tmp_path / device)
    assert [each.name for each in webcam_list.webcams()] == ["Lid Camera", "C270", "C270 (2)", "Phone"]
    (webcam_list.BY_ID / "usb-video0-video-index0").unlink()
    assert (open_camera(Source.parse("webcam:C270")).name, driver.device) == ("C270", str(tmp_path / "video2"))
    with pytest.raises(DeviceError, match="“Lid Camera” is not plugged in"):
        open_camera(Source.parse("webcam:Lid Camera"))


@pytest.mark.parametrize(
    ("platform", "cameras", "listed"),
    [
        ("win32", {1400: "Lid", 1401: "C270", 700: "C270", 701: "Lid", 702: "Phone"}, [1400, 1401, 702]),
        ("darwin", {1200: "Lid", 1201: "C270", 1202: "Phone"}, [1200, 1201, 1202]),
    ],
)
def test_on_windows_and_a_mac_each_camera_is_listed_once(driver, monkeypatch, platform, cameras, listed):
    found = [types.SimpleNamespace(index=index, name=name) for index, name in cameras.items()]
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", types.SimpleNamespace(enumerate_cameras=lambda: found))
    run_on(monkeypatch, platform)
    assert webcam_list.webcams() == list(zip(["Lid", "C270", "Phone"], listed, strict=True))
    open_camera(Source.parse("webcam:Phone"))
    assert driver.device == listed[-1]


def test_an_unplugged_webcam_says_so(driver):
    camera = webcam.Webcam(0)
    camera.read()
    driver.plugged_in = False
    wait_until(lambda: driver.released)
    with pytest.raises(DeviceError, match="unplugged"):
        camera.read()


def test_a_frozen_webcam_times_out(driver, monkeypatch):
    monkeypatch.setattr(webcam, "FIRST_FRAME_SECONDS", 0.05)
    driver.flowing.clear()
    with pytest.raises(DeviceError, match="frozen"):
        webcam.Webcam(0).read()


@pytest.mark.parametrize("fault", ["opens", "plugged_in"])
def test_a_webcam_that_is_there_but_gives_nothing_is_busy(driver, listed, fault):
    setattr(driver, fault, False)
    with pytest.raises(CameraBusyError):
        open_camera(Source.parse("usb:0"))


def test_a_calibrated_focus_turns_autofocus_off(driver):
    open_camera(Source.parse("usb:0"), focus=40.0)
    wait_until(lambda: driver.properties.get(cv2.CAP_PROP_FOCUS) == 40.0)
    assert driver.properties[cv2.CAP_PROP_AUTOFOCUS] == 0


def test_with_no_ribbon_camera_a_webcam_is_used(driver, picamera_folder):
    (picamera_folder / "unplugged").touch()
    assert open_camera(Source.parse("auto")).name == "USB webcam"


def test_with_no_camera_at_all_both_kinds_are_named(driver, picamera_folder):
    (picamera_folder / "unplugged").touch()
    driver.opens = False
    with pytest.raises(DeviceError, match=r"No camera found.*webcam.*ribbon"):
        open_camera(Source.parse("auto"))


def test_torn_and_empty_frames_are_passed_over(driver):
    half = len(JPEG) // 2
    driver.format = webcam.MJPEG
    driver.buffers = [JPEG[:half], cv2.error("empty"), b"", JPEG[:half] + bytes(half), JPEG[:half] + JPEG[-2:], JPEG]
    np.testing.assert_array_equal(webcam.Webcam(0).read().frame, DECODED)
    assert driver.properties[cv2.CAP_PROP_CONVERT_RGB] == 0


@pytest.mark.parametrize("jpeg", [JPEG + bytes(500), JPEG + b"junk", JPEG[:-2]], ids=["zeros", "junk", "no end mark"])
def test_a_whole_frame_with_an_odd_ending_is_taken(jpeg):
    np.testing.assert_array_equal(webcam.whole_frame(jpeg), DECODED)


def test_on_a_mac_a_slow_first_frame_is_waited_for(driver, monkeypatch):
    run_on(monkeypatch, "darwin")
    driver.asleep_for = 2
    assert webcam.Webcam(0).read().frame[0, 0, 0] > 2


@pytest.mark.parametrize("fault", ["opens", "plugged_in"])
def test_on_a_mac_a_camera_that_gives_nothing_points_to_the_permission(driver, picamera_folder, monkeypatch, fault):
    (picamera_folder / "unplugged").touch()
    run_on(monkeypatch, "darwin")
    monkeypatch.setattr(webcam, "FRAME_SECONDS", webcam.FIRST_FRAME_SECONDS)  # No wait for it to wake.
    setattr(driver, fault, False)
    with pytest.raises(DeviceError, match="Privacy & Security"):
        open_camera(Source.parse("auto"))


def test_the_camera_s_process_is_spared_windows_slow_hardware_transforms(tmp_path, monkeypatch):
    name = "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"
    (tmp_path / "show_variable.py").write_text(f"import os; print(os.environ['{name}'])")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv(name, raising=False)
    assert start_module("show_variable").communicate()[0].strip() == b"0"
