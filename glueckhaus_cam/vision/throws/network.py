"""The motion network, which tells die, hand and floor apart in a thumbnail. Training prepares its pictures here too."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import Array, Network
from glueckhaus_cam.vision.dice.reading import Frame

MODEL = Path(__file__).parent / "models" / "motion.onnx"

SMALL_DIE_PX = 6  # A die's side in a thumbnail.
MAP_CELL_PX = 2
CELLS_PER_DIE = SMALL_DIE_PX // MAP_CELL_PX
MAP_STRIDE_PX = 4  # Each of the network's outputs holds 2 × 2 cells.
LOG_LIGHT = np.log(np.arange(256, dtype=np.float32) + 12)  # As logarithms, shadows look alike on any floor.


class Maps(NamedTuple):
    """For each cell of a thumbnail, four chances."""

    die: Array  # The middle of a die is here, and the floor had none.
    hand: Array  # A hand, a sleeve or a cup is here. Their shadows are not.
    rolling: Array  # That die moves by itself: neither with a hand, nor with the whole picture.
    tumbling: Array  # It also turns over.


def motion_input(now: Frame, before: Frame, floor: Frame) -> Array:
    """The picture, and how it differs from the last one and from the floor, whatever the exposure of each."""
    logs = [cv2.LUT(plane, LOG_LIGHT) for picture in (now, before, floor) for plane in cv2.split(picture)]
    planes = np.stack([plane - cv2.mean(plane)[0] for plane in logs]).reshape(3, 3, *now.shape[:2])
    planes[1:] = 2 * (planes[0] - planes[1:])
    return planes.reshape(9, *now.shape[:2])


class MotionNetwork:
    def __init__(self) -> None:
        self._network = Network(MODEL)

    def maps(self, now: Frame, before: Frame, floor: Frame) -> Maps:
        """The pictures' sides are multiples of MAP_STRIDE_PX."""
        answer = self._network(motion_input(now, before, floor)[None])[0]
        cells = answer.reshape(4, 2, 2, *answer.shape[1:]).transpose(0, 3, 1, 4, 2).reshape(4, answer.shape[1] * 2, -1)
        return Maps(*(1 / (1 + np.exp(-cells.clip(-20, 20)))))
