"""Our calls, held against the real picamera2. Install it with `pip install --no-deps picamera2 videodev2 piexif`."""

import importlib
import importlib.util
import os
import sys
from unittest.mock import MagicMock, create_autospec, patch

import numpy as np
import pytest

from glueckhaus_cam.camera.backends.picamera import PiCamera
from glueckhaus_cam.camera.backends.profile import profiles
from tests.camera.backends import fake_picamera2

ONLY_ON_A_PI = ("libcamera", "pykms", "prctl", "simplejpeg", "pidng", "pidng.core", "pidng.camdefs", "av", "OpenEXR")


class Anything:
    def __init__(self, *arguments, **keywords):
        pass


@pytest.fixture(scope="module")
def real_package():
    if importlib.util.find_spec("picamera2") is None and not os.environ.get("GLUECKHAUS_REQUIRE_PICAMERA2"):
        pytest.skip("picamera2 is not installed")
    stubs = {name: MagicMock() for name in ONLY_ON_A_PI}
    factories = {name: classmethod(lambda cls: cls()) for name in ("Sycc", "Smpte170m", "Rec709", "Raw", "Srgb")}
    for name in ("Transform", "ColorSpace", "Size", "Rectangle"):
        setattr(stubs["libcamera"], name, type(name, (Anything,), factories))
    with patch.dict(sys.modules, stubs):
        return importlib.import_module("picamera2")


@pytest.fixture
def strict(real_package, monkeypatch):
    """A Picamera2 that does nothing, but refuses every call that the real one would."""
    spec = create_autospec(real_package.Picamera2)
    spec.global_camera_info.return_value = [{"Id": "/base/i2c/imx708@1a", "Model": "imx708", "Num": 0}]
    spec.return_value.camera_controls = dict.fromkeys(fake_picamera2.EXPOSURE | fake_picamera2.MOTOR)
    spec.return_value.capture_array.return_value = np.zeros((720, 1280, 3), np.uint8)
    monkeypatch.setitem(sys.modules, "picamera2", MagicMock(Picamera2=spec))
    return spec.return_value


def test_a_whole_session_fits_the_real_signatures(strict):
    camera = PiCamera(mains_hertz=50)
    camera.set_focus(3.0)
    camera.compensate(-1.0)
    assert camera.read().frame.shape == (720, 1280, 3)
    camera.close()
    strict.close.assert_called_once()


def test_the_check_refuses_a_keyword_that_picamera2_lacks(strict):
    with pytest.raises(TypeError):
        strict.capture_array("main", timeout=2.0)


@pytest.mark.parametrize("profile", [name for name, profile in profiles().items() if profile.sensor])
def test_picamera2s_own_checks_accept_each_profile(real_package, strict, profile):
    PiCamera(profile)
    real = object.__new__(real_package.Picamera2)
    real.camera, real.camera_ctrl_info, real.sensor_format = object(), {}, "SRGGB10"
    real._is_rpi_camera = lambda: True
    real.close = lambda: None
    configuration = real.create_video_configuration(**strict.create_video_configuration.call_args.kwargs)
    real.check_stream_config(configuration["main"], "main")
    assert configuration["main"]["size"] == profiles()[profile].size


def test_the_fake_has_no_method_that_the_real_one_lacks(real_package):
    methods = [name for name in vars(fake_picamera2.Picamera2) if callable(getattr(fake_picamera2.Picamera2, name))]
    assert [
        name for name in [*methods, "sensor_modes", "camera_controls"] if not hasattr(real_package.Picamera2, name)
    ] == []


def test_the_fake_lists_cameras_in_the_real_order(real_package, picamera_folder, monkeypatch):
    faked = [(info["Id"], info["Num"]) for info in fake_picamera2.Picamera2.global_camera_info()]
    by_libcamera = [MagicMock(id=name, properties={}) for name, _ in sorted(faked, key=lambda camera: camera[1])]
    monkeypatch.setattr(real_package.Picamera2, "_cm", MagicMock(cms=MagicMock(cameras=by_libcamera)))
    assert [(info["Id"], info["Num"]) for info in real_package.Picamera2.global_camera_info()] == faked
