import threading
import time

import cv2
import numpy as np
import pytest

from glueckhaus_cam.camera.backends import webcam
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


@pytest.fixture
def driver(monkeypatch):
    driver = FakeDriver()
    monkeypatch.setattr(webcam, "PLATFORM", "linux")
    monkeypatch.setattr(cv2, "VideoCapture", driver)
    yield driver
    driver.plugged_in = False
    driver.flowing.set()


@pytest.fixture
def listed(tmp_path):
    """A webcam that Linux has put at video7, as after replugging."""
    webcam.BY_ID.mkdir()
    (tmp_path / "video7").touch()
    (webcam.BY_ID / "usb-Maker_Webcam-video-index0").symlink_to(tmp_path / "video7")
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
    monkeypatch.setattr(webcam, "PLATFORM", "darwin")
    driver.asleep_for = 2
    assert webcam.Webcam(0).read().frame[0, 0, 0] > 2


@pytest.mark.parametrize("fault", ["opens", "plugged_in"])
def test_on_a_mac_a_camera_that_gives_nothing_points_to_the_permission(driver, picamera_folder, monkeypatch, fault):
    (picamera_folder / "unplugged").touch()
    monkeypatch.setattr(webcam, "PLATFORM", "darwin")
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
