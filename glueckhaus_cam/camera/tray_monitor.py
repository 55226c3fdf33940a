"""Watches the tray: reports throws, follows bumps and keeps the exposure right."""

from glueckhaus_cam.camera import jpeg
from glueckhaus_cam.camera.backends.base import Shot
from glueckhaus_cam.camera.exposure import Exposure
from glueckhaus_cam.camera.frame_feed import FrameFeed
from glueckhaus_cam.camera.messages import CameraHealth, Condition, Sighting
from glueckhaus_cam.camera.recording import Recorder
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Frame, Reading
from glueckhaus_cam.vision.throws.events import Throw, Unsure
from glueckhaus_cam.vision.throws.watcher import Watcher
from glueckhaus_cam.vision.tray.calibration import Calibration
from glueckhaus_cam.vision.tray.tray_tracker import TrayTracker, locate

UPKEEP_SECONDS = 0.5  # Between looks at the tray's corners and its light.
RESTLESS_SECONDS = 5.0  # Upkeep waits this long for a throw to end. In a wind, the view may never rest.

WORKING = CameraHealth(Condition.WORKING, "The camera is working.")
MOVED = CameraHealth(
    Condition.MOVED, "The camera or the tray has moved, or the view is blocked. Put it back, or run setup again."
)
OTHER_CAMERA = CameraHealth(Condition.MOVED, "The calibration was made with another camera. Run setup again.")


class TrayMonitor:
    """Gives each frame to the watcher, and sends on what it reports. Between throws it looks after the view."""

    def __init__(self, feed: FrameFeed, reader: Reader, calibration: Calibration | None, shot: Shot) -> None:
        frame = shot.frame
        self.calibration = calibration
        self._feed = feed
        self._epoch = feed.request.epoch
        self._upkeep_due = shot.seconds
        self._exposure = Exposure(feed.camera)
        fitting = self.calibration if self.calibration and _fits(self.calibration, feed.camera.name, frame) else None
        self.fits = fitting is not None
        self._tracker = TrayTracker(fitting, frame) if fitting else None
        feed.tray = self._tracker.tray if self._tracker else None
        self._reader, self._die_px = reader, feed.request.die_px or (fitting.die_px if fitting else None)
        self._start_watching(shot)
        feed.send(OTHER_CAMERA if feed.live and self.calibration and not fitting else WORKING)

    @property
    def next_look(self) -> float:
        return self._watcher.next_look

    def see(self, shot: Shot) -> None:
        self._start_or_stop_recording(shot)
        event = self._watch(shot)
        self._feed.reading = self._watcher.reading or Reading()
        if event:
            tray = self._feed.tray if self._tracker and self._tracker.in_place(shot.frame) else None
            picture = jpeg.tray_picture(shot.frame, tray, event.dice)
            self._feed.send(Sighting(event, self._feed.frame_number, shot.seconds, picture, self._epoch))
        elif shot.seconds >= self._upkeep_due + (0 if self._watcher.still else RESTLESS_SECONDS):
            self._upkeep_due = shot.seconds + UPKEEP_SECONDS
            self._follow_tray(shot)
            if self._feed.live:
                self._exposure.follow(shot, self._feed.tray)

    def _start_watching(self, shot: Shot) -> None:
        request, tray = self._feed.request, self._feed.tray
        self._recorder = None
        if request.record_to and tray:
            self._recorder = Recorder(request.record_to, request.dice, self._die_px, tray, self._epoch, request.cup)
            self._watcher = self._recorder.watcher
        else:
            self._watcher = Watcher(self._reader, request.dice, self._die_px, tray, request.cup)
        self._as_asked_at = self._saved_at = shot.seconds

    def _start_or_stop_recording(self, shot: Shot) -> None:
        """Either begins with a fresh watcher, and so waits for a throw to end."""
        wanted = self._feed.request.record_to if self._feed.tray else None
        if wanted == (self._recorder and self._recorder.folder):
            self._as_asked_at = shot.seconds
        elif self._watcher.still or not self._feed.tray or shot.seconds - self._as_asked_at >= RESTLESS_SECONDS:
            self._start_watching(shot)

    def _watch(self, shot: Shot) -> Throw | Unsure | None:
        spend, self._epoch = self._epoch != self._feed.request.epoch, self._feed.request.epoch
        if not (self._recorder and self._tracker and self._feed.tray):
            if spend:
                self._watcher.spend()
            return self._watcher.see(*shot)
        event = self._recorder.see(shot, self._feed.tray, self._epoch)
        if shot.seconds - self._saved_at >= UPKEEP_SECONDS and self._tracker.in_place(shot.frame):
            self._saved_at = shot.seconds
            self._recorder.save()
        return event

    def _follow_tray(self, shot: Shot) -> None:
        if not self._tracker:
            return
        self._tracker.see(*shot)
        if self._tracker.tray != self._feed.tray:
            self._feed.tray = self._tracker.tray
            if not self._recorder:  # It tells its watcher with the next frame, as a replay will.
                self._watcher.set_tray(self._feed.tray)
            self._feed.send(WORKING if self._feed.tray else MOVED)


def _fits(calibration: Calibration, camera: str, frame: Frame) -> bool:
    """Whether it was made with this camera, or at least shows this very tray."""
    if calibration.frame_size != (frame.shape[1], frame.shape[0]):
        return False
    return calibration.camera == camera or locate(calibration, frame) is not None
