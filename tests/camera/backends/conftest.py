import sys

import pytest

from glueckhaus_cam.camera.backends import opening, webcam_list
from tests.camera.backends import fake_picamera2


@pytest.fixture(autouse=True)
def no_real_cameras(tmp_path, monkeypatch):
    monkeypatch.setattr(webcam_list, "BY_ID", tmp_path / "by-id")
    monkeypatch.setattr(webcam_list, "VIRTUAL", tmp_path / "virtual")
    monkeypatch.setattr(opening, "WARM_UP_SECONDS", 0.0)


@pytest.fixture
def picamera_folder(tmp_path, monkeypatch):
    """The folder that steers a fake Pi camera."""
    monkeypatch.setenv(fake_picamera2.FOLDER_VARIABLE, str(tmp_path))
    monkeypatch.setitem(sys.modules, "picamera2", fake_picamera2)
    return tmp_path
