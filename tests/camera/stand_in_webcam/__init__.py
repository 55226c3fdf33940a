"""Stand-in webcams for a table that runs in other processes. Only the device and Linux's list of them are replaced."""

import os
from pathlib import Path

import cv2

from tests.camera.helpers import write_video


class StandInWebcams:
    """A process finds them if `environment` is added to its own."""

    def __init__(self, folder):
        self._folder = Path(folder)
        self._devices = {}
        (self._folder / "by-id").mkdir(parents=True)
        path = os.pathsep.join(filter(None, (str(Path(__file__).parent), os.environ.get("PYTHONPATH"))))
        self.environment = {"STAND_IN_WEBCAMS": str(folder), "PYTHONPATH": path}

    def plug_in(self, name, frame):
        device = self._devices[name] = self._folder / f"video{len(self._devices)}"
        device.mkdir()
        (device / "name").write_text(name)
        cv2.imwrite(str(device / "still.png"), frame)
        (self._folder / "by-id" / f"usb-{device.name}-video-index0").symlink_to(device)

    def unplug(self, name):
        (self._folder / "by-id" / f"usb-{self._devices[name].name}-video-index0").unlink()

    def play(self, name, frames, fps):
        """Whoever has the webcam open sees these frames once, and then the last of them."""
        device, frames = self._devices[name], list(frames)
        write_video(device / "draft.avi", frames, fps).replace(device / "film.avi")
        cv2.imwrite(str(device / "draft.png"), frames[-1])
        (device / "draft.png").replace(device / "still.png")

    def is_playing(self, name):
        return any(self._devices[name].glob("*.avi"))
