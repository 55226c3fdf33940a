"""The one place that decides which of the camera's sightings are too old to count."""

from typing import Protocol

from glueckhaus_cam.camera.messages import Sighting


class CameraControl(Protocol):
    def ignore_dice(self, epoch: int) -> None: ...
    def pause(self) -> None: ...
    def resume(self) -> None: ...


class CameraGate:
    """Owns the epoch: a number that grows whenever the dice now on the tray must not count.

    The camera stamps each sighting with the epoch that it last heard, so one that was already on its way is dropped.
    """

    def __init__(self) -> None:
        self.live = False  # A video file runs ahead of the table, so its sightings are never too old.
        self._camera: CameraControl | None = None
        self._epoch = 0

    def attach(self, camera: CameraControl, live: bool) -> None:
        self._camera, self.live = camera, live

    def is_current(self, sighting: Sighting) -> bool:
        return sighting.epoch == self._epoch or not self.live

    def ignore_dice(self) -> None:
        self._epoch += 1
        if self._camera is not None:
            self._camera.ignore_dice(self._epoch)

    def pause(self) -> None:
        if self._camera is not None:
            self._camera.pause()

    def resume(self) -> None:
        self.ignore_dice()
        if self._camera is not None:
            self._camera.resume()
