"""What setup learned about one table, and the file that keeps it."""

import base64
import json
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.files import decode, read_text, set_aside, write_safely
from glueckhaus_cam.limits import (
    MAX_BOARD_COINS,
    MAX_CALIBRATION_BYTES,
    MAX_COIN_PX,
    MAX_DIE_PX,
    MIN_COIN_PX,
    MIN_DIE_PX,
)
from glueckhaus_cam.vision.coins.layout import BoardLayout
from glueckhaus_cam.vision.tray.region import MOST_CORNERS, around, is_region, least_width
from glueckhaus_cam.vision.tray.region import Corners as Corners

VERSION = 2  # Version 1 has no board, and its tray has four corners.
FILE_NAME = "calibration.json"
SPARE_NAME = "calibration.spare.json"  # A power cut can damage even a file that was replaced safely.
LANDMARKS = 4  # Corners of the tray, evenly spread, by which it is recognised after a bump.
LANDMARK_PX = 33  # The side of the small square picture of each.
MOST_PX = 65_535  # No frame is wider.
MOST_LEDS = 10_000  # No strip is longer.
MOST_FOCUS = 65_535  # No lens has more steps.
SQUARE_NUMBERS = range(2, 13)
SQUARES_EXAMPLE = '{"coin_px": 34, "tray": [[20, 90], ...], "squares": {"2": [[860, 600], ...], ...}}'


@dataclass(frozen=True)
class Calibration:
    """Where the tray and the board lie in one camera's frames, the size of a die, and each square's LED."""

    camera: str
    frame_size: tuple[int, int]
    die_px: float | None  # None only with a file of squares: the reader finds the size itself.
    tray: Corners | None = None  # None: the whole frame.
    landmarks: tuple[bytes, ...] = ()  # None if the corners show nothing to follow.
    focus: float | None = None
    lights: Mapping[int, int] = field(default_factory=dict)  # Each square's LED. Empty: wired in the usual order.
    board: BoardLayout | None = None  # None: the coins are not watched.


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
        "board": calibration.board and _board_fields(calibration.board),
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
            fields = json.loads(decode(file.read(MAX_CALIBRATION_BYTES)))
        if fields["version"] > VERSION:
            raise BadInputError(f"{path} comes from a newer version. Upgrade glueckhaus-cam, or move the file away.")
        return _parse(fields)
    except PermissionError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}. Check its owner and permissions.") from error
    except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def _parse(fields: dict[str, Any]) -> Calibration:
    width, height = (int(_number(side, 1, MOST_PX)) for side in fields["frame_size"])
    tray = None if fields["tray"] is None else _region(fields["tray"], width, height)
    board = fields["board"] if fields["version"] > 1 else None
    landmarks = tuple(base64.b64decode(text, validate=True) for text in fields["landmarks"])
    if landmarks and [len(landmark) for landmark in landmarks] != [LANDMARK_PX**2] * (LANDMARKS if tray else 0):
        raise ValueError("not the landmarks of a tray")
    return Calibration(
        camera=str(fields["camera"]),
        frame_size=(width, height),
        die_px=_number(fields["die_px"], MIN_DIE_PX, MAX_DIE_PX),
        tray=tray,
        landmarks=landmarks,
        focus=None if fields["focus"] is None else _number(fields["focus"], 0, MOST_FOCUS),
        lights={int(square): int(_number(led, 0, MOST_LEDS)) for square, led in fields["lights"].items()},
        # A board that was learnt with another camera may lie outside this frame. It is found again by its paint.
        board=None
        if board is None
        else _board(board, MOST_PX, MOST_PX, base64.b64decode(board["bare"], validate=True)),
    )


def sketched(tray: Corners, board: BoardLayout) -> Calibration:
    """In place of setup. The camera's process completes it from the first frames."""
    return Calibration("", (0, 0), None, tray, board=board)


def read_squares(path: Path) -> Calibration:
    try:
        fields = json.loads(read_text(path, MAX_CALIBRATION_BYTES))
        return sketched(_region(fields["tray"], MOST_PX, MOST_PX), _board(fields, MOST_PX, MOST_PX, b""))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise BadInputError(f"Cannot use {path}: {cause}. Write it like this: {SQUARES_EXAMPLE}") from error


def is_usable(board: BoardLayout, frame_size: tuple[int, int]) -> bool:
    """Whether it lies in the frame and keeps to the limits, so that a calibration with it can be read back."""
    try:
        _board(_board_fields(board), *frame_size, board.bare)
    except ValueError:
        return False
    return True


def _board_fields(board: BoardLayout) -> dict[str, object]:
    return {"coin_px": board.coin_px, "squares": dict(board.squares), "bare": base64.b64encode(board.bare).decode()}


def _board(fields: dict[str, Any], width: int, height: int, bare: bytes) -> BoardLayout:
    coin_px = _number(fields["coin_px"], MIN_COIN_PX, MAX_COIN_PX)
    squares = {int(square): _region(corners, width, height) for square, corners in fields["squares"].items()}
    if not squares or any(square not in SQUARE_NUMBERS for square in squares):
        raise ValueError("the squares must be numbered from 2 to 12")
    if any(least_width(corners) < coin_px for corners in squares.values()):
        raise ValueError("a square is narrower than a coin")
    axes = zip(*(corner for corners in squares.values() for corner in corners), strict=True)
    if any(max(values) - min(values) > MAX_BOARD_COINS * coin_px for values in axes):
        raise ValueError(f"the board is more than {MAX_BOARD_COINS} coins long")
    return BoardLayout(squares, coin_px, bare)


def _region(corners: Any, width: int, height: int) -> Corners:
    region = tuple((_number(x, 0, width), _number(y, 0, height)) for x, y in corners)
    if not is_region(region) and not is_region(region := around(region)):  # Rounding leaves dents in a curve.
        raise ValueError(f"an outline needs 4 to {MOST_CORNERS} corners")
    return region


def _number(value: object, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        raise ValueError(f"{reprlib.repr(value)} is not a number from {least} to {most}")
    return float(value)
