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
from tests.camera.helpers import wait_until


class FakeDriver:
    """cv2.VideoCapture on a webcam. Each frame holds its own number."""

    def __init__(self):
        self.opens = self.plugged_in = True
        self.flowing = threading.Event()
        self.flowing.set()
        self.grabbed = self.decoded = 0
        self.released = False
        self.properties = {}

    def __call__(self, device, backend):
        self.device = device
        return self

    def isOpened(self):
        return self.opens

    def set(self, name, value):
        self.properties[name] = value
        return True

    def grab(self):
        self.flowing.wait()
        time.sleep(0.002)
        self.grabbed += 1
        return self.plugged_in

    def retrieve(self):
        self.decoded += 1
        return True, np.full((2, 2, 3), self.grabbed)

    def release(self):
        self.released = True


@pytest.fixture
def driver(monkeypatch):
    driver = FakeDriver()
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
