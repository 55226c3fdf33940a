"""Python runs this at its start. It plugs the stand-in webcams into any process that comes to import the backend."""

import importlib.machinery
import os
import sys
import time
from pathlib import Path

FOLDER = Path(os.environ["STAND_IN_WEBCAMS"])
STILL_FPS = 10


class Device:
    """cv2.VideoCapture on one of them. No frame of a film is dropped, however busy the machine is."""

    def __init__(self, cv2, open_file, folder):
        self._cv2, self._open_file, self._folder = cv2, open_file, folder
        self._frame = cv2.imread(str(folder / "still.png"))
        self._film, self._fps, self._taken = None, STILL_FPS, False

    def isOpened(self):
        return self._frame is not None

    def set(self, name, value):
        return False

    def get(self, name):
        return 0

    def grab(self):
        time.sleep(1 / self._fps)
        if self._film is None and (self._folder / "film.avi").exists():
            self._film = self._open_file(str((self._folder / "film.avi").replace(self._folder / "playing.avi")))
            self._fps = self._film.get(self._cv2.CAP_PROP_FPS)
        if self._film is not None and self._taken:
            found, frame = self._film.read()
            self._frame, self._taken = frame if found else self._frame, False
            if not found:
                self._film, self._fps = None, STILL_FPS
                (self._folder / "playing.avi").unlink()
        return (FOLDER / "by-id" / f"usb-{self._folder.name}-video-index0").exists()

    def retrieve(self):
        self._taken = True
        frame = self._frame.copy()
        frame[: len(frame) // 2] ^= time.monotonic_ns() // 1000 % 2  # No sensor gives the same picture for ever.
        return True, frame

    def release(self):
        pass


def plug_in(webcam_list):
    import cv2

    def capture(device, *arguments):
        is_ours = isinstance(device, str) and Path(device).parent == FOLDER.resolve()
        return Device(cv2, real, Path(device)) if is_ours else real(device, *arguments)

    real, cv2.VideoCapture = cv2.VideoCapture, capture
    webcam_list.BY_ID, webcam_list.DETAILS, webcam_list.VIRTUAL = FOLDER / "by-id", FOLDER, FOLDER / "none"


class AfterImport:
    @staticmethod
    def find_spec(name, path, target=None):
        if name != "glueckhaus_cam.camera.backends.webcam_list":
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        run = spec.loader.exec_module
        spec.loader.exec_module = lambda module: (run(module), plug_in(module))
        return spec


sys.meta_path.insert(0, AfterImport)
