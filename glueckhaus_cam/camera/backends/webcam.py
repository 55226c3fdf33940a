"""A USB webcam or a laptop's own camera, through OpenCV."""

import os
import queue
import threading
import time

import cv2
import numpy as np

from glueckhaus_cam.camera.backends.base import FIRST_FRAME_SECONDS, FRAME_SECONDS, Camera, CameraBusyError, Shot
from glueckhaus_cam.camera.backends.profile import profiles
from glueckhaus_cam.camera.backends.webcam_list import BACKEND_STEP, PLATFORM, webcams
from glueckhaus_cam.errors import DeviceError
from glueckhaus_cam.vision.dice.reading import Frame

MJPEG = int.from_bytes(b"MJPG", "little")  # Uncompressed 720p fits through USB 2 at only ten frames a second.
LENS_POSITIONS = tuple(float(position) for position in range(0, 151, 10))  # Far to near, on the usual scale of 255.
END_OF_JPEG = b"\xff\xd9"
MISSING_GREY = 128  # A JPEG decoder fills what did not arrive with this.
WAKE_POLL_SECONDS = 0.1

MAC_PERMISSION = "allow your terminal to use the camera in System Settings, Privacy & Security, Camera"


class Webcam(Camera):
    """A thread drains the driver's queue, so that a slow reader gets the newest frame and not the oldest."""

    def __init__(self, webcam: int | str) -> None:
        profile = profiles()["usb"]
        self.name = webcam if isinstance(webcam, str) else profile.title
        self._device = _device(webcam)
        # On Linux, FFmpeg would open it too, with no controls.
        self._video = cv2.VideoCapture(self._device, cv2.CAP_V4L2 if PLATFORM == "linux" else cv2.CAP_ANY)
        if not self._video.isOpened():
            raise self._why_not_open()
        self._video.set(cv2.CAP_PROP_FOURCC, MJPEG)
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, profile.size[0])
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, profile.size[1])
        # OpenCV's own decoding on Linux passes a torn frame as good, so take the JPEG as it came.
        is_mjpeg = PLATFORM == "linux" and self._video.get(cv2.CAP_PROP_FOURCC) == MJPEG
        self._gives_jpeg = is_mjpeg and self._video.set(cv2.CAP_PROP_CONVERT_RGB, 0)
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
            raise self._why_no_frame()
        self._has_sent = True
        return shot

    def skip_to(self, seconds: float) -> int:
        time.sleep(max(0.0, seconds - time.monotonic()))
        return 0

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
            self._wake()
            while not self._closed.is_set() and self._video.grab():
                if self._wanted.is_set():  # Decoding costs more than grabbing, so dropped frames are never decoded.
                    self._hand_over()
                while not self._changes.empty():
                    self._video.set(*self._changes.get())
        finally:
            self._video.release()
            self._shots.put(None)

    def _wake(self) -> None:
        """On macOS and Windows, grabbing fails until the first frame is there. Linux waits for it."""
        deadline = time.monotonic() + FIRST_FRAME_SECONDS - FRAME_SECONDS
        while PLATFORM != "linux" and not self._video.grab() and time.monotonic() < deadline:
            if self._closed.wait(WAKE_POLL_SECONDS):
                return

    def _hand_over(self) -> None:
        try:
            found, content = self._video.retrieve()
            frame = whole_frame(content.tobytes()) if found and self._gives_jpeg else content
        except cv2.error:  # An empty buffer, which webcams send now and then.
            return
        if found and frame is not None:
            self._wanted.clear()
            self._shots.put(Shot(frame, time.monotonic()))

    def _why_no_frame(self) -> DeviceError:
        if self._has_sent:
            return DeviceError("The webcam was unplugged. Plug it in again.")
        if PLATFORM == "darwin":  # There, programs share a camera.
            return DeviceError(f"The camera sends no picture. Open the laptop's lid, and {MAC_PERMISSION}.")
        return CameraBusyError()  # A webcam that is in use often opens, and then refuses to send.

    def _why_not_open(self) -> DeviceError:
        if PLATFORM == "darwin":
            return DeviceError(f"No camera can be opened. Plug one in, or {MAC_PERMISSION}.")
        if isinstance(self._device, int) and self._device >= BACKEND_STEP:  # It is listed, so it is there.
            return DeviceError("The camera will not open. Close other programs that use it, and allow this one to.")
        if isinstance(self._device, int):
            return DeviceError(
                f"No webcam found at usb:{self._device}. Plug one in, and allow this program to use the camera."
            )
        if not os.access(self._device, os.R_OK | os.W_OK):
            return DeviceError("This user may not use the webcam. Run: sudo adduser $USER video, and sign in again.")
        return CameraBusyError()


def whole_frame(jpeg: bytes) -> Frame | None:
    """None if part of the picture was lost on the cable. Some webcams pad a frame, and some leave out its end mark."""
    frame = cv2.imdecode(np.frombuffer(jpeg.rstrip(b"\0") + END_OF_JPEG, np.uint8), cv2.IMREAD_COLOR)
    return None if frame is None or (frame[-1] == MISSING_GREY).all() else frame


def _device(webcam: int | str) -> str | int:
    """A named webcam that is missing is never replaced by another: that one may face the people."""
    if isinstance(webcam, int):
        listed = webcams() if PLATFORM == "linux" else []
        return listed[webcam].device if webcam < len(listed) else webcam
    for name, device in webcams():
        if name.casefold() == webcam.casefold():
            return device
    raise DeviceError(f"The camera “{webcam}” is not plugged in. Plug it in, or choose another on the camera page.")
