"""Stands in for picamera2 in the table's own camera process. Frames and their times come from a `FakePicamera`."""

import math
import os
import socket
import struct
import types

import numpy as np

from glueckhaus_cam.camera.backends import picamera

HEADER = struct.Struct("dII")  # Seconds, rows and columns. A time that is no number means a loose cable.
SOCKET_VARIABLE = "RIBBON_SOCKET"
SEGMENTATION_FAULT = 139


class Picamera2:
    @staticmethod
    def global_camera_info() -> list[dict[str, object]]:
        return [{"Id": "ribbon", "Model": "imx219", "Num": 0}]

    def __init__(self, camera_num: int) -> None:
        self.camera_controls: dict[str, object] = {}
        self._seconds = 0.0
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.connect(os.environ[SOCKET_VARIABLE])
        # Frames are stamped with the film's time, so that a day need not take a day.
        picamera.time = types.SimpleNamespace(monotonic=lambda: self._seconds)

    def capture_array(self, name: str, wait: float) -> np.ndarray:
        self._socket.sendall(b"?")
        self._seconds, rows, columns = HEADER.unpack(self._receive(HEADER.size))
        if math.isnan(self._seconds):
            raise TimeoutError
        return np.frombuffer(self._receive(rows * columns * 3), np.uint8).reshape(rows, columns, 3)

    def _receive(self, size: int) -> bytearray:
        content = bytearray(size)
        rest = memoryview(content)
        while rest:
            if not (count := self._socket.recv_into(rest)):
                os._exit(SEGMENTATION_FAULT)
            rest = rest[count:]
        return content

    def _accept_anything(self, *arguments: object, **options: object) -> None:
        pass

    create_video_configuration = configure = set_controls = start = cancel_all_and_flush = close = _accept_anything
