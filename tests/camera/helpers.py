import queue
import shutil
import time

import cv2
import numpy as np
import pytest

from glueckhaus_cam.camera.backends.base import Camera, Shot
from glueckhaus_cam.camera.frame_feed import FrameFeed
from tests.camera.backends import fake_picamera2

TRAY = ((110.0, 80.0), (530.0, 80.0), (530.0, 400.0), (110.0, 400.0))


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)
    return result


def write_video(path, frames, fps=30):
    writer = None
    for frame in frames:
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), fps, frame.shape[1::-1])
        writer.write(frame)
    writer.release()
    return path


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def drawn_tray(corners=TRAY, seed=0, table=(150, 175, 200), rim=(40, 70, 110), floor=(50, 100, 40)):
    """A felt-lined tray on grained planks, 640×480."""
    random = np.random.default_rng(seed)
    frame = np.full((480, 640, 3), table, np.float32)
    frame += cv2.resize(random.normal(0, 7, (160, 12)), (640, 480))[..., None]
    frame[random.integers(20, 60) :: 130] *= 0.5
    if corners:
        outer = np.array(corners)
        inner = outer.mean(axis=0) + 0.92 * (outer - outer.mean(axis=0))
        for polygon, colour in ((outer, rim), (inner, floor)):
            cv2.fillConvexPoly(frame, np.round(polygon).astype(np.int32), colour)
    frame = cv2.GaussianBlur(frame, (0, 0), 0.8) + random.normal(0, 2, frame.shape)
    return np.clip(frame, 0, 255).astype(np.uint8)


def knocked(frame, corners, right=0, down=0, degrees=0):
    """The frame and the tray's corners after the camera is bumped."""
    height, width = frame.shape[:2]
    move = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    move[:, 2] += (right, down)
    moved = cv2.warpAffine(frame, move, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return moved, tuple(map(tuple, cv2.transform(np.array([corners]), move)[0].tolist()))


def furthest(corners, others):
    return np.linalg.norm(np.subtract(corners, others), axis=1).max()


class SteeredCamera(Camera):
    """Shows one scene, as bright as the sun and the compensation make it, and as sharp as the lens."""

    name = "steered"

    def __init__(self, scene, fps=30, sharpest_at=None):
        self.scene, self.fps, self.sun = scene, fps, 1.0
        self.sharpest_at, self.focus = sharpest_at, None
        self.lens_positions = (1.0, 2.0, 3.0, 4.0, 5.0) if sharpest_at else ()
        self.frames = 0

    def read(self):
        frame = cv2.convertScaleAbs(self.scene, alpha=self.sun * 2**self.stops)
        if self.sharpest_at and (miss := abs((self.focus or 1.0) - self.sharpest_at)):
            frame = cv2.GaussianBlur(frame, (0, 0), miss)
        self.frames += 1
        return Shot(frame, self.frames / self.fps)

    def set_focus(self, position):
        self.focus = position

    def compensate(self, stops):
        self.stops = stops

    def close(self):
        self.scene = None


def feed_of(camera, request, live=False):
    """A feed, the queue that gives it requests, and the list of what it reports."""
    inbox, reports = queue.SimpleQueue(), []
    return FrameFeed(camera, live, request, inbox, reports.append), inbox, reports


def only(kind, reports):
    return [report for report in reports if isinstance(report, kind)]


class FakePicamera:
    """Steers the fake Pi camera of a camera process."""

    def __init__(self, folder):
        self.folder = folder

    def show(self, frame):
        cv2.imwrite(str(self.folder / "next.png"), frame)
        (self.folder / "next.png").replace(self.folder / "scene.png")

    def fail(self, fault):
        (self.folder / fault).touch()

    def mend(self, fault):
        (self.folder / fault).unlink()


@pytest.fixture
def fake_picamera(tmp_path, monkeypatch):
    folder = tmp_path / "fake_picamera"
    folder.mkdir()
    shutil.copy(fake_picamera2.__file__, folder / "picamera2.py")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv(fake_picamera2.FOLDER_VARIABLE, str(folder))
    return FakePicamera(folder)


ribbon = fake_picamera
