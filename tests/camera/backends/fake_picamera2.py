"""A stand-in for picamera2 that fails as the real one does. Its state is a folder, so another process can steer it.

Files in that folder: `unplugged`, `busy`, `no-heap`, `loose` (no frame ever comes), `wedged` (even timeouts and
closing hang), `crash`, and `scene.png` for what the lens sees.
"""

import os
import threading
import time
from pathlib import Path

import cv2
import numpy as np

FOLDER_VARIABLE = "FAKE_CAMERA"
FPS = 30

EXPOSURE = {"ExposureValue", "AeFlickerMode", "AeFlickerPeriod"}
REASONS = {"busy": "Failed to acquire camera: Device or resource busy", "no-heap": "Could not open any dmaHeap device"}
MOTOR = {"AfMode", "LensPosition"}


def is_set(name):
    return (Path(os.environ[FOLDER_VARIABLE]) / name).exists()


class Picamera2:
    model = "imx708_noir"
    latest = None

    sensor_modes = (
        {"size": (640, 480), "bit_depth": 10, "crop_limits": (16, 0, 2560, 1920)},
        {"size": (1296, 972), "bit_depth": 10, "crop_limits": (0, 0, 2592, 1944)},
        {"size": (1920, 1080), "bit_depth": 10, "crop_limits": (348, 434, 1928, 1080)},
        {"size": (2592, 1944), "bit_depth": 10, "crop_limits": (0, 0, 2592, 1944)},
    )

    @classmethod
    def global_camera_info(cls):
        webcam = {"Id": "/base/axi/pcie@120000/rp1/usb@200000-1:1.0-046d:0825", "Model": "C270", "Num": 0}
        ribbon = {"Id": "/base/axi/pcie@120000/rp1/i2c@88000/imx708@1a", "Model": cls.model, "Num": 1}
        return [webcam] if is_set("unplugged") else [ribbon, webcam]  # Webcams come last, whatever their Num.

    def __init__(self, camera_num=0):
        for fault, reason in REASONS.items():
            if is_set(fault):
                raise RuntimeError("Camera __init__ sequence did not complete.") from RuntimeError(reason)
        Picamera2.latest = self
        self.number = self.global_camera_info()[camera_num]["Num"]
        self.camera_controls = dict.fromkeys(EXPOSURE | (MOTOR if self.model.startswith("imx708") else set()))
        self.controls = {}
        self.closed = False
        self._dead_job = False

    def create_video_configuration(self, **configuration):
        return configuration

    def configure(self, configuration):
        size = configuration["main"]["size"]
        if type(size) is not tuple or size[0] % 2 or size[1] % 2:
            raise RuntimeError("size in main stream should be an even (width, height)")
        self.configuration = configuration
        self.controls = {}

    def set_controls(self, controls):
        for name in controls.keys() - self.camera_controls.keys():
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        self.controls |= controls

    def start(self):
        self.started = True

    def capture_array(self, name="main", wait=None):
        if is_set("crash"):
            os._exit(139)
        if is_set("wedged") or (is_set("loose") and wait is None):
            threading.Event().wait()
        if is_set("loose"):
            self._dead_job = True
            raise TimeoutError
        time.sleep(1 / FPS)
        if not is_set("scene.png"):
            return np.full((*self.configuration["main"]["size"][::-1], 3), 128, np.uint8)
        return cv2.imread(str(Path(os.environ[FOLDER_VARIABLE]) / "scene.png"))

    def cancel_all_and_flush(self):
        self._dead_job = False

    def close(self):
        assert not self._dead_job, "The real one would wait for ever behind the capture that timed out."
        self.closed = True
