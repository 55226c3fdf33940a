"""The shipped networks, and how pictures are prepared for them. Training prepares its pictures here too."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt

from glueckhaus_cam.errors import GlueckhausError
from glueckhaus_cam.vision.dice.reading import Frame

Array = npt.NDArray[Any]

MODELS = Path(__file__).parent / "models"

FINDER_DIE_PX = 18  # The finder is taught dice from 0.62 to 1.6 times this wide.
FINDER_CELL_PX = 4
FINDER_STRIDE_PX = 8  # Each of its outputs holds 2 × 2 cells of (score, x, y, log size).

CROP_PX = 48
CROP_DIE_PX = 25
COCKED, NOT_A_DIE, NOT_PIPS = 6, 7, 8  # The classifier's classes after the six faces.
CLASSES = 9
MEASURES = 5  # Its outputs after the classes: x, y, log size, and the face's normal as the picture shows it.

PICTURE_TOP = -1j  # As a direction.

LARGE_PIXELS = 20_000_000  # Larger pictures are halved at once: resizing may first double their memory.
LEAST_SPREAD = 5.0  # Grey levels. Contrast is evened out, but not so far that sensor noise looks like pips.


@dataclass(frozen=True)
class Spot:
    """A place that may hold a die."""

    x: float
    y: float
    size: float
    score: float
    up: complex = PICTURE_TOP  # The direction, of length 1, that is turned to the top of its crops.


def middle_value(values: Array) -> Array:
    """The median of each column. numpy's own is slow on so few values."""
    middle: Array = np.partition(values, len(values) // 2, axis=0)[len(values) // 2]
    return middle


def resized(picture: Frame, scale: float) -> Frame:
    """Resize without aliasing. Repeated halving is several times quicker than OpenCV's general area filter."""
    columns, rows = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    halvings = max(0, round(-math.log2(scale)))
    if halvings > 1 and picture.shape[0] * picture.shape[1] > LARGE_PIXELS:
        picture, halvings = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), halvings - 1
    picture = cv2.resize(picture, (columns << halvings, rows << halvings), interpolation=cv2.INTER_LINEAR)
    for _ in range(halvings):
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return picture


def shrunk(frame: Frame, place: complex, reach: float, side: int) -> Frame:
    """A square of `reach` pixels about a place, as one of `side`. It is quick however large, since it skips pixels."""
    step = reach / side / 2
    x, y = (min(max(at, 0), end - 1) for at, end in zip((place.real, place.imag), frame.shape[1::-1], strict=True))
    matrix = np.array([[step, 0, x - (side - 0.5) * step], [0, step, y - (side - 0.5) * step]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    double = cv2.warpAffine(frame, matrix, (2 * side, 2 * side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(double, (side, side), interpolation=cv2.INTER_AREA)


def square_about(frame: Frame, place: complex, scale: float, side: int) -> Frame:
    """The frame about a place, scaled, as a square of `side` pixels. It is black beyond the frame's edge."""
    reach, middle = side / 2 / scale + 1, np.array([place.real, place.imag])
    left, top = np.clip(middle - reach, 0, np.array(frame.shape[1::-1]) - 1).astype(int).tolist()
    around = frame[top : max(top, int(place.imag + reach)) + 1, left : max(left, int(place.real + reach)) + 1]
    near = resized(around, scale)
    centre = (middle - (left, top) + 0.5) * near.shape[1::-1] / around.shape[1::-1]
    return cv2.warpAffine(near, np.column_stack([np.eye(2), side / 2 - centre]), (side, side))


def finder_input(picture: Frame) -> Array:
    """Even out light and contrast over a few die widths, so that shadows and dim trays look alike."""
    window = (FINDER_DIE_PX * 2 + 1,) * 2
    detail = np.stack([colour - cv2.boxFilter(colour, cv2.CV_32F, window) for colour in cv2.split(picture)])
    energy = cv2.blur(np.einsum("cij,cij->ij", detail, detail), window) / 3
    detail *= 1 / (np.sqrt(np.maximum(energy, 0)) + LEAST_SPREAD)
    return detail


def classifier_input(crop: Frame) -> Array:
    """Give every crop's middle the same brightness and contrast."""
    mean, spread = cv2.meanStdDev(crop[CROP_PX // 4 : -CROP_PX // 4, CROP_PX // 4 : -CROP_PX // 4])
    gain = 1 / (math.hypot(*spread.ravel()) / math.sqrt(3) + LEAST_SPREAD)
    evened = cv2.transform(crop.astype(np.float32), np.hstack([np.eye(3), -mean]) * gain)
    return evened.clip(-5, 5).transpose(2, 0, 1)


class Network:
    """One ONNX model, run by OpenCV."""

    def __init__(self, path: Path) -> None:
        try:
            # From bytes, because OpenCV on Windows cannot open a path with an accent.
            self._net = cv2.dnn.readNetFromONNX(np.frombuffer(path.read_bytes(), np.uint8))
        except (OSError, cv2.error) as error:
            raise GlueckhausError(f"The model {path} is missing or damaged. Install Glückhaus Cam again.") from error

    def __call__(self, batch: Array) -> Array:
        self._net.setInput(np.ascontiguousarray(batch, np.float32))
        return self._net.forward()
