import sys

import pytest

from glueckhaus_cam.camera.backends import opening
from glueckhaus_cam.camera.backends.base import CameraBusyError
from glueckhaus_cam.camera.backends.picamera import PiCamera
from glueckhaus_cam.camera.source import Source
from glueckhaus_cam.doctor.camera import probe
from glueckhaus_cam.errors import DeviceError
from tests.camera.backends.fake_picamera2 import Picamera2

pytestmark = pytest.mark.usefixtures("picamera_folder")


@pytest.mark.parametrize(
    ("model", "sensor_size"),
    [("imx219", (1640, 1232)), ("imx708_wide", (2304, 1296)), ("imx477", (2028, 1520)), ("ov5647", (1296, 972))],
)
def test_each_sensor_is_asked_for_its_whole_view_in_opencv_colours(monkeypatch, model, sensor_size):
    monkeypatch.setattr(Picamera2, "model", model)
    PiCamera()
    configuration = Picamera2.latest.configuration
    width, height = configuration["main"]["size"]
    assert configuration["sensor"]["output_size"] == sensor_size
    assert width / height == pytest.approx(sensor_size[0] / sensor_size[1], rel=0.01)
    assert configuration["main"]["format"] == "RGB888"


def test_the_ribbon_camera_is_chosen_when_libcamera_numbers_a_webcam_first():
    assert probe(Source.parse("auto")) == "Camera Module 3, 1280×720"
    assert (Picamera2.latest.number, Picamera2.latest.closed) == (1, True)


def test_the_lens_is_fixed_so_that_a_hand_cannot_pull_the_focus():
    opening.open_camera(Source.parse("picamera"), focus=4.5)
    assert Picamera2.latest.controls == {"AfMode": 0, "LensPosition": 4.5}


def test_a_camera_with_no_motor_is_sent_no_focus(monkeypatch):
    monkeypatch.setattr(Picamera2, "model", "imx219")
    camera = opening.open_camera(Source.parse("picamera"), focus=4.5)
    assert (camera.lens_positions, Picamera2.latest.controls) == ((), {})


@pytest.mark.parametrize(("hertz", "microseconds"), [(50, 10_000), (60, 8333)])
def test_flicker_is_cancelled_and_exposure_stays_automatic(monkeypatch, hertz, microseconds):
    monkeypatch.setattr(Picamera2, "model", "imx219")
    PiCamera(mains_hertz=hertz).compensate(-0.5)
    assert Picamera2.latest.controls == {"AeFlickerMode": 1, "AeFlickerPeriod": microseconds, "ExposureValue": -0.5}


def test_a_loose_cable_times_out_and_the_camera_still_closes(picamera_folder):
    camera = PiCamera()
    camera.read()
    (picamera_folder / "loose").touch()
    with pytest.raises(DeviceError, match="reseat the ribbon cable"):
        camera.read()
    camera.close()
    assert Picamera2.latest.closed


def test_a_camera_that_never_sends_is_let_go(picamera_folder):
    (picamera_folder / "loose").touch()
    with pytest.raises(DeviceError):
        opening.open_camera(Source.parse("picamera"))
    assert Picamera2.latest.closed


def test_a_missing_camera_names_its_cable(picamera_folder):
    (picamera_folder / "unplugged").touch()
    with pytest.raises(DeviceError, match=r"No camera found.*ribbon cable"):
        PiCamera()


def test_a_busy_camera_says_how_to_stop_the_service(picamera_folder):
    (picamera_folder / "busy").touch()
    with pytest.raises(CameraBusyError, match="sudo systemctl stop glueckhaus-cam"):
        opening.open_camera(Source.parse("auto"))


def test_a_camera_that_will_not_open_for_another_reason_gives_that_reason(picamera_folder):
    (picamera_folder / "no-heap").touch()
    with pytest.raises(DeviceError, match=r"will not open \(Could not open any dmaHeap device\)"):
        opening.open_camera(Source.parse("auto"))


def test_a_broken_install_shows_the_real_import_error(tmp_path, monkeypatch):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.delitem(sys.modules, "picamera2")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(DeviceError, match=r"ValueError: numpy\.dtype size changed"):
        opening.open_camera(Source.parse("auto"))


def test_the_first_frames_are_passed_over(monkeypatch):
    monkeypatch.setattr(opening, "WARM_UP_SECONDS", 0.1)
    reads = []
    real_read = PiCamera.read
    monkeypatch.setattr(PiCamera, "read", lambda self: reads.append(real_read(self)) or reads[-1])
    opening.open_camera(Source.parse("picamera"))
    assert reads[-1].seconds - reads[0].seconds >= 0.1
