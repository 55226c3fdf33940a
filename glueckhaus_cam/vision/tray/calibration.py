"""What setup learned about one table, and the file that keeps it."""

import base64
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import decode, set_aside, write_safely
from glueckhaus_cam.limits import MAX_DIE_PX, MAX_SETTINGS_BYTES, MIN_DIE_PX

VERSION = 1
FILE_NAME = "calibration.json"
SPARE_NAME = "calibration.spare.json"  # A power cut can damage even a file that was replaced safely.
LANDMARK_PX = 33  # The side of the small square picture by which each corner of the tray is recognised.
MOST_PX = 65_535  # No frame is wider.
MOST_LEDS = 10_000  # No strip is longer.
MOST_FOCUS = 65_535  # No lens has more steps.

Corners = tuple[tuple[float, float], ...]  # Four, in order around the tray, in the frame's pixels.


@dataclass(frozen=True)
class Calibration:
    """Where the tray lies in one camera's frames, how large a die is there, and which LED lights each square."""

    camera: str
    frame_size: tuple[int, int]
    die_px: float
    tray: Corners | None = None  # None: the whole frame.
    landmarks: tuple[bytes, ...] = ()  # One a corner, or none if the corners show nothing to follow.
    focus: float | None = None
    lights: Mapping[int, int] = field(default_factory=dict)  # Each square's LED. Empty: wired in the usual order.


def save_calibration(folder: Path, calibration: Calibration) -> None:
    fields = {
        "version": VERSION,
        "camera": calibration.camera,
        "frame_size": calibration.frame_size,
        "die_px": calibration.die_px,
        "tray": calibration.tray,
        "focus": calibration.focus,
        "lights": dict(calibration.lights),
        "landmarks": [base64.b64encode(landmark).decode() for landmark in calibration.landmarks],
    }
    content = json.dumps(fields, indent=2).encode() + b"\n"
    try:
        for name in (SPARE_NAME, FILE_NAME):  # The file in use goes last, so that a failure leaves it as it was.
            write_safely(folder / name, content)
    except OSError as error:
        raise BadInputError(
            f"Cannot save the calibration in {folder}: {error.strerror}. Free some space, or check the permissions."
        ) from error


def load_calibration(folder: Path) -> tuple[Calibration | None, str | None]:
    """The calibration if there is one, and what to tell the user if its file was damaged."""
    path = folder / FILE_NAME
    if not path.exists():
        return None, None
    if calibration := read_calibration(path):
        return calibration, None
    spare = read_calibration(folder / SPARE_NAME)
    try:
        kept_as = set_aside(path)
        if spare:
            write_safely(path, (folder / SPARE_NAME).read_bytes())
    except OSError:  # A full or read-only card must not keep the table from starting.
        kept_as = path
    outcome = "Its spare copy is in use." if spare else "The table reads without it; run setup again."
    return spare, f"The calibration file was damaged, and is kept as {kept_as.name}. {outcome}"


def read_calibration(path: Path) -> Calibration | None:
    """None for a file that is damaged."""
    try:
        with path.open("rb") as file:
            fields = json.loads(decode(file.read(MAX_SETTINGS_BYTES)))
        if fields["version"] > VERSION:
            raise BadInputError(f"{path} comes from a newer version. Upgrade glueckhaus-cam, or move the file away.")
        return _parse(fields)
    except PermissionError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}. Check its owner and permissions.") from error
    except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def _parse(fields: dict[str, Any]) -> Calibration:
    width, height = (int(_number(side, 1, MOST_PX)) for side in fields["frame_size"])
    tray = None
    if fields["tray"] is not None:
        tray = tuple((_number(x, 0, width), _number(y, 0, height)) for x, y in fields["tray"])
        if not is_tray_shaped(tray):
            raise ValueError("not a tray")
    landmarks = tuple(base64.b64decode(text, validate=True) for text in fields["landmarks"])
    if landmarks and [len(landmark) for landmark in landmarks] != [LANDMARK_PX**2] * len(tray or ()):
        raise ValueError("not one landmark a corner")
    return Calibration(
        camera=str(fields["camera"]),
        frame_size=(width, height),
        die_px=_number(fields["die_px"], MIN_DIE_PX, MAX_DIE_PX),
        tray=tray,
        landmarks=landmarks,
        focus=None if fields["focus"] is None else _number(fields["focus"], 0, MOST_FOCUS),
        lights={int(square): int(_number(led, 0, MOST_LEDS)) for square, led in fields["lights"].items()},
    )


def _number(value: object, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        raise ValueError("out of range")
    return float(value)


def tray_sides(corners: Corners) -> list[float]:
    return [math.dist(corners[index - 1], corner) for index, corner in enumerate(corners)]


def is_tray_shaped(corners: Corners) -> bool:
    """Whether there are four corners, and a walk around them always turns the same way."""
    if len(corners) != 4:
        return False
    turns = []
    for index, (x, y) in enumerate(corners):
        (ax, ay), (bx, by) = corners[index - 2], corners[index - 1]
        turns.append((bx - ax) * (y - by) - (by - ay) * (x - bx))
    return min(turns) > 0 or max(turns) < 0
