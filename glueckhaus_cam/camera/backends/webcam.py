"""A USB webcam or a laptop's own camera, through OpenCV."""

import os
import queue
import sys
import threading
import time
from pathlib import Path

import cv2

from glueckhaus_cam.camera.backends.base import FIRST_FRAME_SECONDS, FRAME_SECONDS, Camera, CameraBusyError, Shot
from glueckhaus_cam.camera.backends.profile import profiles
from glueckhaus_cam.errors import DeviceError

BY_ID = Path("/dev/v4l/by-id")  # Linux lists only real USB cameras here, under names that survive replugging.
BACKEND = cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY  # FFmpeg would open it too, with no controls.
MJPEG = int.from_bytes(b"MJPG", "little")  # Uncompressed 720p fits through USB 2 at only ten frames a second.
LENS_POSITIONS = tuple(float(position) for position in range(0, 151, 10))  # Far to near, on the usual scale of 255.


class Webcam(Camera):
    """A thread drains the driver's queue, so that a slow reader gets the newest frame and not the oldest."""

    def __init__(self, number: int) -> None:
        profile = profiles()["usb"]
        self.name = profile.title
        self._device = _device(number)
        self._video = cv2.VideoCapture(self._device, BACKEND)
        if not self._video.isOpened():
            raise self._why_not_open()
        self._video.set(cv2.CAP_PROP_FOURCC, MJPEG)
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, profile.size[0])
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, profile.size[1])
        if self._video.set(cv2.CAP_PROP_AUTOFOCUS, 1):
            self.lens_positions = LENS_POSITIONS
        self._has_sent = False
        self._wanted = threading.Event()
        self._closed = threading.Event()
        self._shots: queue.SimpleQueue[Shot | None] = queue.SimpleQueue()
        self._changes: queue.SimpleQueue[tuple[int, float]] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._drain, name="webcam", daemon=True)
        self._thread.start()

    def read(self) -> Shot:
        self._wanted.set()
        try:
            shot = self._shots.get(timeout=FRAME_SECONDS if self._has_sent else FIRST_FRAME_SECONDS)
        except queue.Empty:
            raise DeviceError("The webcam has frozen. Unplug it and plug it in again.") from None
        if shot is None:
            if not self._has_sent:  # A webcam that is in use often opens, and then refuses to send.
                raise CameraBusyError
            raise DeviceError("The webcam was unplugged. Plug it in again.")
        self._has_sent = True
        return shot

    def set_focus(self, position: float | None) -> None:
        if self.lens_positions:
            self._changes.put((cv2.CAP_PROP_AUTOFOCUS, float(position is None)))
            if position is not None:
                self._changes.put((cv2.CAP_PROP_FOCUS, position))

    def close(self) -> None:
        self._closed.set()
        self._thread.join(FRAME_SECONDS)

    def _drain(self) -> None:
        """Only this thread touches the open device, as OpenCV has no lock of its own."""
        try:
            while not self._closed.is_set() and self._video.grab():
                if self._wanted.is_set():  # Decoding costs more than grabbing, so dropped frames are never decoded.
                    self._hand_over()
                while not self._changes.empty():
                    self._video.set(*self._changes.get())
        finally:
            self._video.release()
            self._shots.put(None)

    def _hand_over(self) -> None:
        decoded, frame = self._video.retrieve()
        if decoded:  # Webcams send a torn frame now and then.
            self._wanted.clear()
            self._shots.put(Shot(frame, time.monotonic()))

    def _why_not_open(self) -> DeviceError:
        if isinstance(self._device, int):
            return DeviceError(
                f"No webcam found at usb:{self._device}. Plug one in, and allow this program to use the camera."
            )
        if not os.access(self._device, os.R_OK | os.W_OK):
            return DeviceError("This user may not use the webcam. Run: sudo adduser $USER video, and sign in again.")
        return CameraBusyError()


def webcams() -> list[Path]:
    """The webcams that Linux has listed. Other systems list none."""
    return sorted(BY_ID.glob("*-video-index0"))


def _device(number: int) -> str | int:
    listed = webcams()
    return str(listed[number].resolve()) if number < len(listed) else number
