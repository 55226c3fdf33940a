"""A recording of the tray that can be watched again, with the same decisions.

While it records, the watcher is shown each frame as it is stored: the tray alone, after compression. It starts afresh,
with the lessons that lie beside the recording. So a replay gives it exactly what it had, at the same times.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from glueckhaus_cam.camera.backends.base import Shot
from glueckhaus_cam.camera.jpeg import BLANK
from glueckhaus_cam.camera.recording_files import FRAMES_NAME, STEPS_NAME, VERSION
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_DICE, MAX_DIE_PX, MAX_RECORDING_BYTES, MIN_DIE_PX
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.throws.events import Throw, Unsure
from glueckhaus_cam.vision.throws.watcher import Watcher
from glueckhaus_cam.vision.tray.outline import tray_mask
from glueckhaus_cam.vision.tray.region import Corners

RECORDING_JPEG_QUALITY = 85

Step = dict[str, Any]  # One line of the file of steps: all that the watcher was told about one frame.


class Player:
    """Gives steps to a watcher. Recording and replaying both go through it, and so cannot differ."""

    def __init__(self, folder: Path, first: Step) -> None:
        self.watcher = Watcher(
            Reader(data=folder), first["dice"], first["die_px"], _corners(first), first.get("cup", False)
        )
        self._last = first

    def play(self, step: Step, jpeg: bytes) -> Throw | Unsure | None:
        if step["tray"] != self._last["tray"]:
            self.watcher.set_tray(_corners(step))
        if step["epoch"] != self._last["epoch"]:
            self.watcher.spend()
        self._last = step
        frame = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        if frame is None:
            raise ValueError("not a picture")
        return self.watcher.see(frame, step["seconds"])


class Recorder:
    """Watches the tray, and stores what it sees. A recording that was broken off by a pause or a restart goes on."""

    def __init__(
        self, folder: Path, dice: int, die_px: float | None, tray: Corners, epoch: int, cup: bool = False
    ) -> None:
        self.folder = folder
        self._start: Step = {"version": VERSION, "dice": dice, "die_px": die_px, "cup": cup}
        self._player = Player(folder, self._start | _told(tray, epoch))
        self.watcher = self._player.watcher
        stored = [path.stat().st_size for path in (folder / FRAMES_NAME).glob("*.jpg")]
        self._frames, self._bytes = len(stored), sum(stored)
        self._unsaved: list[tuple[Step, bytes]] = []
        self._tray: Corners | None = None
        self._mask: Frame

    def see(self, shot: Shot, tray: Corners, epoch: int) -> Throw | Unsure | None:
        if tray != self._tray:
            self._tray, self._mask = tray, tray_mask(shot.frame, tray).astype(np.uint8)
        alone = cv2.copyTo(shot.frame, self._mask, np.full_like(shot.frame, BLANK))
        jpeg = cv2.imencode(".jpg", alone, [cv2.IMWRITE_JPEG_QUALITY, RECORDING_JPEG_QUALITY])[1].tobytes()
        step = self._start | _told(tray, epoch) | {"frame": self._frames, "seconds": shot.seconds}
        self._start, self._frames, self._bytes = {}, self._frames + 1, self._bytes + len(jpeg)
        event = self._player.play(step, jpeg)
        if self._bytes <= MAX_RECORDING_BYTES:
            self._unsaved.append((step | {"decided": event and _in_short(event)}, jpeg))
        return event

    def save(self) -> None:
        """Call it only while the tray is seen in its place. A camera that was knocked aside may show people."""
        unsaved, self._unsaved = self._unsaved, []
        try:
            for step, jpeg in unsaved:
                _frame_path(self.folder, step).write_bytes(jpeg)
            with (self.folder / STEPS_NAME).open("a", encoding="utf-8") as steps:
                steps.writelines(json.dumps(step) + "\n" for step, _ in unsaved)
        except OSError:  # The disk is full, or the report is packed. Play goes on, and the recording ends with no gap.
            self._bytes = MAX_RECORDING_BYTES + 1


def replay(folder: Path, name: str) -> Iterator[tuple[int, Throw | Unsure]]:
    """Each decision, with the number of its frame."""
    try:
        with (folder / STEPS_NAME).open(encoding="utf-8") as lines:
            player = None
            for step in map(json.loads, lines):
                if player is None or "version" in step:
                    player = Player(folder, _checked_start(step, name))
                if event := player.play(step, _frame_path(folder, step).read_bytes()):
                    yield step["frame"], event
    except (OSError, ValueError, TypeError, KeyError, cv2.error) as error:
        raise BadInputError(f"{name} holds no recording, or a damaged one. Make a new problem report.") from error


def _checked_start(step: Step, name: str) -> Step:
    if step["version"] > VERSION:
        raise BadInputError(f"{name} comes from a newer version. Upgrade glueckhaus-cam.")
    if not (1 <= step["dice"] <= MAX_DICE and MIN_DIE_PX <= (step["die_px"] or MIN_DIE_PX) <= MAX_DIE_PX):
        raise ValueError("not a watcher's start")
    return step


def _told(tray: Corners, epoch: int) -> Step:
    return {"tray": tray, "epoch": epoch}


def _corners(step: Step) -> Corners:
    return tuple((float(x), float(y)) for x, y in step["tray"])


def _frame_path(folder: Path, step: Step) -> Path:
    return folder / FRAMES_NAME / f"{step['frame']:05d}.jpg"


def _in_short(event: Throw | Unsure) -> object:
    return event.faces if isinstance(event, Throw) else event.reason
