"""What goes into the coin network and what comes out. Training prepares its pictures here too."""

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import Array
from glueckhaus_cam.vision.dice.reading import Frame

COIN_PX = 20  # The network is taught coins from 0.6 to 1.6 times this wide.
CELL_PX = 4
STRIDE_PX = 8  # Each of its outputs holds 2 × 2 cells.
INPUTS = 8
SCORE, RIGHT, BELOW, LOG_SIZE, COVERED = range(5)  # What it says of each cell.
OUTPUTS = 5

NOISE_FLOOR = 6.0  # Grey levels. Contrast is evened out, but not so far that noise looks like an edge.
BLACK = 12.0  # Grey levels added before taking a ratio, which would be all noise in the dark.


def network_input(picture: Frame, bare: Frame | None) -> Array:
    """The picture; and, if the bare board is known, how the picture differs from it, the board, and a plane of ones."""
    planes = np.zeros((INPUTS, *picture.shape[:2]), np.float32)
    colours = picture.astype(np.float32)
    planes[:3] = _evened(colours).transpose(2, 0, 1)
    if bare is not None:
        board = bare.astype(np.float32)
        planes[3:6] = 3 * np.log((colours + BLACK) / (board + BLACK)).transpose(2, 0, 1)
        planes[6] = _evened(board)[..., 1]
        planes[7] = 1
    return planes


def _evened(colours: Array) -> Array:
    """With the same brightness and contrast everywhere, over a few coin widths."""
    window = (COIN_PX * 2 + 1,) * 2
    detail = colours - cv2.blur(colours, window)
    energy = cv2.blur(cv2.transform(detail * detail, np.full((1, 3), 1 / 3)), window)
    return np.asarray(detail * cv2.merge([1 / (np.sqrt(np.maximum(energy, 0)) + NOISE_FLOOR)] * 3))
