"""The first step: where in a frame dice of about a known size may lie."""

import math
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import (
    FINDER_CELL_PX,
    FINDER_DIE_PX,
    FINDER_STRIDE_PX,
    Network,
    Spot,
    finder_input,
    middle_value,
    resized,
    shrunk,
)
from glueckhaus_cam.vision.dice.reading import Frame

LEAST_SCORE = 0.1  # Low, because a missed die makes a wrong reading, and a false one only costs a closer look.
FAINTEST_LOG_ODDS = -8
FAINT_SPOTS = 4
SAME_DIE = 0.55  # Die widths. The tops of two dice are never this close.
FAINT_CONTRAST = 16  # Grey levels between a spot and its floor. A fainter spot must differ by more than
GRAINS = 4  # this many times the floor's own usual unevenness.
MOST_SPOTS = 120  # Bounds the work on a picture full of dots.
MOST_FINDER_PIXELS = 1_500_000  # Bounds the finder's memory; a field of about 80 × 60 dice.


class Finder:
    """Proposes the spots that may hold a die. It errs towards too many."""

    def __init__(self, models: Path, least_score: float = LEAST_SCORE) -> None:
        self.network = Network(models / "finder.onnx")
        self._least_score = least_score

    def find(self, frame: Frame, die_px: float) -> list[Spot]:
        """The likeliest spots first."""
        return self.likely(frame, self.peaks(frame, die_px))

    def likely(self, frame: Frame, peaks: Iterable[Spot]) -> list[Spot]:
        return [spot for spot in peaks if spot.score > self._least_score and _stands_out(frame, spot)]

    def peaks(self, frame: Frame, die_px: float) -> list[Spot]:
        """The likely spots, and after them a few faint ones, among which lessons may recognise a die."""
        picture = resized(frame, FINDER_DIE_PX / max(die_px, smallest_die_px(frame)))
        rows, columns = picture.shape[:2]
        across, down = frame.shape[1] / columns, frame.shape[0] / rows
        padding = (0, -rows % FINDER_STRIDE_PX, 0, -columns % FINDER_STRIDE_PX)
        answer = self.network(finder_input(cv2.copyMakeBorder(picture, *padding, cv2.BORDER_REPLICATE))[None])[0]
        cells = answer.reshape(4, 2, 2, *answer.shape[1:]).transpose(0, 3, 1, 4, 2).reshape(4, answer.shape[1] * 2, -1)
        scores = cells[0]
        peaks = (scores >= cv2.dilate(scores, np.ones((3, 3)))) & (scores > FAINTEST_LOG_ODDS)
        likely = np.count_nonzero(scores[peaks] > math.log(self._least_score / (1 - self._least_score)))
        spots = []
        for row, column in np.argwhere(peaks)[np.argsort(-scores[peaks])[: likely + FAINT_SPOTS]].tolist():
            score, right, below, log_size = cells[:, row, column].tolist()
            x, y = (column + 0.5 + right) * FINDER_CELL_PX * across, (row + 0.5 + below) * FINDER_CELL_PX * down
            spots.append(
                Spot(x - 0.5, y - 0.5, FINDER_DIE_PX * math.exp(log_size) * across, 1 / (1 + math.exp(-score)))
            )
        return apart(spots)


def _stands_out(frame: Frame, spot: Spot) -> bool:
    """Whether the spot differs from the floor around it. Evened contrast makes faint wood grain look like dice."""
    near = shrunk(frame, complex(spot.x, spot.y), spot.size * 3, 48).astype(np.float32)
    floor = np.concatenate([near[:6], near[-6:], near[:, :6].swapaxes(0, 1), near[:, -6:].swapaxes(0, 1)])[::2, ::2]
    colour = middle_value(floor.reshape(-1, 3))
    contrast = float(np.sqrt(np.square(near[18:30, 18:30] - colour).mean()))
    return contrast > min(FAINT_CONTRAST, GRAINS * float(middle_value(np.abs(floor - colour).ravel())))


def smallest_die_px(frame: Frame) -> float:
    return FINDER_DIE_PX * math.sqrt(frame.shape[0] * frame.shape[1] / MOST_FINDER_PIXELS)


def apart(spots: Iterable[Spot]) -> list[Spot]:
    """The best spot for each die."""
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.score):
        if all(math.hypot(spot.x - k.x, spot.y - k.y) > SAME_DIE * min(spot.size, k.size) for k in kept):
            kept.append(spot)
        if len(kept) == MOST_SPOTS:
            break
    return kept
