"""The JPEGs that leave the camera's process. Those that are stored never show the people around the tray."""

import dataclasses
from collections.abc import Sequence

import cv2
import numpy as np

from glueckhaus_cam.vision.coins.layout import SquareMarks
from glueckhaus_cam.vision.dice.annotate import DOUBT_COLOUR, SURE_COLOUR, annotate
from glueckhaus_cam.vision.dice.reading import Die, Frame, Reading
from glueckhaus_cam.vision.tray.outline import tray_mask
from glueckhaus_cam.vision.tray.region import Corners

LONGEST_PX = 640
JPEG_QUALITY = 80
MARGIN_DIE_WIDTHS = 2.0  # With no tray known, this much is kept around the centre of each die.
BLANK = 96  # The grey that replaces all else.
SURROUNDINGS_BLOCKS = 24  # Across setup's picture: enough to see where the camera points, too few for a face.
OUTLINE_COLOUR = (0, 215, 255)


def tray_picture(frame: Frame, tray: Corners | None, dice: Sequence[Die]) -> bytes | None:
    """The tray alone or, with no tray known, the dice alone."""
    kept = tray_mask(frame, tray) if tray else _near_dice(frame, dice)
    return _jpeg(_shrink(cut_out(frame, kept))) if kept.any() else None


def cut_out(frame: Frame, kept: Frame) -> Frame:
    """The part of a frame that a mask keeps, and grey around it."""
    left, top, width, height = cv2.boundingRect(kept.astype(np.uint8))
    box = np.s_[top : top + height, left : left + width]
    picture = frame[box].copy()
    picture[~kept[box]] = BLANK
    return picture


def live_view(
    frame: Frame, tray: Corners | None, reading: Reading, squares: SquareMarks | None = None, large: bool = False
) -> bytes:
    """The whole frame, with the tray, dice and squares marked. It is shown to staff, and never stored."""
    small = _shrink(frame, 2 * LONGEST_PX if large else LONGEST_PX).copy()
    scale = small.shape[1] / frame.shape[1]
    for square, (corners, coins) in (squares or {}).items():
        outline, colour = np.multiply(corners, scale).astype(np.int32), DOUBT_COLOUR if coins is None else SURE_COLOUR
        cv2.polylines(small, [outline], True, colour, 1, cv2.LINE_AA)
        text, origin = f"{square}: {'?' if coins is None else coins}", (outline.mean(axis=0) - (17, 6)).astype(int)
        cv2.rectangle(small, (origin - (2, 11)).tolist(), (origin + np.array([36, 3])).tolist(), colour, cv2.FILLED)
        cv2.putText(small, text, origin.tolist(), cv2.FONT_HERSHEY_SIMPLEX, 0.4, (0, 0, 0), 1, cv2.LINE_AA)
    dice = (dataclasses.replace(die, x=die.x * scale, y=die.y * scale, size=die.size * scale) for die in reading.dice)
    small_tray = tray and tuple((x * scale, y * scale) for x, y in tray)
    return _marked(small, small_tray, dataclasses.replace(reading, dice=tuple(dice)))


def setup_picture(frame: Frame, tray: Corners | None, reading: Reading) -> bytes:
    """What the camera sees, with all but the tray (or, with no tray known, the dice) in coarse blocks."""
    height, width = frame.shape[:2]
    down = max(1, SURROUNDINGS_BLOCKS * height // width)
    blocks = cv2.resize(frame, (SURROUNDINGS_BLOCKS, down), interpolation=cv2.INTER_AREA)
    picture = cv2.resize(blocks, (width, height), interpolation=cv2.INTER_NEAREST)
    kept = tray_mask(frame, tray) if tray else _near_dice(frame, reading.dice)
    picture[kept] = frame[kept]
    return _marked(picture, tray, reading)  # At full size, so that corners can be read off it.


def _marked(picture: Frame, tray: Corners | None, reading: Reading) -> bytes:
    marked = annotate(picture, reading) if reading.dice else picture.copy()
    if tray:
        cv2.polylines(marked, [np.round(tray).astype(np.int32)], True, OUTLINE_COLOUR, 2, cv2.LINE_AA)
    return _jpeg(marked)


def _near_dice(frame: Frame, dice: Sequence[Die]) -> Frame:
    mask = np.zeros(frame.shape[:2], np.uint8)
    for die in dice:
        cv2.circle(mask, (round(die.x), round(die.y)), round(MARGIN_DIE_WIDTHS * die.size), (1,), cv2.FILLED)
    return mask.astype(bool)


def _shrink(picture: Frame, longest_px: int = LONGEST_PX) -> Frame:
    scale = longest_px / max(picture.shape[:2])
    if scale >= 1:
        return picture
    size = (max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale)))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def _jpeg(picture: Frame) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
