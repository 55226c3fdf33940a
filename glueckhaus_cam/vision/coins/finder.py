"""Finds coins and other round counters with the coin network."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from glueckhaus_cam.vision.coins.network import (
    BELOW,
    CELL_PX,
    COIN_PX,
    COVERED,
    LOG_SIZE,
    OUTPUTS,
    RIGHT,
    SCORE,
    STRIDE_PX,
    network_input,
)
from glueckhaus_cam.vision.dice.networks import Array, Network, resized
from glueckhaus_cam.vision.dice.reading import Frame

MODEL = Path(__file__).parent / "models" / "coins.onnx"

FAINT = 0.05  # A weaker answer is not even kept as a doubt.
DOUBTFUL, SURE = 0.5, 0.9  # Between these confidences, a thing may or may not be a coin.
SAME_COIN = 0.4  # Coin widths between two answers.
MOST_COINS = 500  # Bounds the work on a picture full of dots.
MOST_PIXELS = 1_000_000  # Bounds the network's memory; a field of 50 × 50 coins.
VIEWS = ((1.0, False), (1.0, True), (0.85, False), (1.18, True))  # For a photo: scales, plain or turned half round.


@dataclass(frozen=True)
class Coin:
    x: float
    y: float
    size: float
    confidence: float

    def distance(self, other: "Coin") -> float:
        """In coin widths: 1 where the two touch."""
        return 2 * math.hypot(self.x - other.x, self.y - other.y) / (self.size + other.size)

    def scaled(self, across: float, down: float) -> "Coin":
        return replace(self, x=(self.x + 0.5) * across - 0.5, y=(self.y + 0.5) * down - 0.5, size=self.size * across)


@dataclass(frozen=True)
class CoinCount:
    coins: tuple[Coin, ...]  # The best guess.
    sure: bool


class CoinFinder:
    def __init__(self, model: Path = MODEL) -> None:
        self._network = Network(model)
        self.runs = 0

    def count(self, frame: Frame, coin_px: float, bare: Frame | None = None) -> CoinCount:
        """The coins in a whole frame. Several views of it vote on each."""
        wanted = COIN_PX / coin_px
        scale = min(wanted, math.sqrt(MOST_PIXELS / (frame.shape[0] * frame.shape[1])))
        views = []
        for zoom, turned in VIEWS:
            picture = resized(frame, scale * zoom)
            found, _ = self._look(network_input(picture, None if bare is None else resized(bare, scale * zoom)), turned)
            across, down = frame.shape[1] / picture.shape[1], frame.shape[0] / picture.shape[0]
            views.append([coin.scaled(across, down) for coin in found])
        coins = _voted(views)
        doubt = scale < wanted or len(coins) >= MOST_COINS or any(DOUBTFUL < coin.confidence < SURE for coin in coins)
        return CoinCount(tuple(coin for coin in coins if coin.confidence > DOUBTFUL), not doubt)

    def compare(self, picture: Frame, bare: Frame) -> tuple[list[Coin], Array]:
        """What may be coins on a piece of the board at the network's scale, and how likely each pixel is covered."""
        planes = network_input(picture, bare)
        coins, covers = zip(*(self._look(planes, turned) for turned in (False, True)), strict=True)
        return _voted(list(coins)), np.mean(covers, axis=0)

    def _look(self, planes: Array, turned: bool) -> tuple[list[Coin], Array]:
        inputs, rows, columns = planes.shape
        padded = np.zeros((1, inputs, rows + -rows % STRIDE_PX, columns + -columns % STRIDE_PX), np.float32)
        padded[0, :, :rows, :columns] = planes[:, ::-1, ::-1] if turned else planes
        answer = self._network(padded)[0]
        self.runs += 1
        down, across = answer.shape[1:]
        cells = answer.reshape(OUTPUTS, 2, 2, down, across).transpose(0, 3, 1, 4, 2).reshape(OUTPUTS, 2 * down, -1)
        covered = cv2.resize(_likelihood(cells[COVERED]), None, fx=CELL_PX, fy=CELL_PX)[:rows, :columns]
        coins = _peaks(cells)
        if turned:
            return [replace(c, x=columns - 1 - c.x, y=rows - 1 - c.y) for c in coins], covered[::-1, ::-1]
        return coins, covered


def _likelihood(log_odds: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(-30, 30))))


def _peaks(cells: Array) -> list[Coin]:
    scores = _likelihood(cells[SCORE])
    peaks = np.argwhere((scores >= cv2.dilate(scores, np.ones((3, 3)))) & (scores > FAINT)).tolist()
    return _apart(
        Coin(
            (column + 0.5 + float(cells[RIGHT, row, column])) * CELL_PX - 0.5,
            (row + 0.5 + float(cells[BELOW, row, column])) * CELL_PX - 0.5,
            COIN_PX * math.exp(cells[LOG_SIZE, row, column]),
            float(scores[row, column]),
        )
        for row, column in peaks
    )


def _apart(coins: Iterable[Coin]) -> list[Coin]:
    """The most confident answer for each coin."""
    kept: list[Coin] = []
    for coin in sorted(coins, key=lambda coin: -coin.confidence):
        if len(kept) < MOST_COINS and all(coin.distance(other) > SAME_COIN for other in kept):
            kept.append(coin)
    return kept


def _voted(views: list[list[Coin]]) -> list[Coin]:
    """Each coin with its mean place and confidence. A view that missed it counts as no confidence."""
    coins = []
    for coin in _apart(coin for view in views for coin in view):
        alike = (next((other for other in view if coin.distance(other) <= SAME_COIN), None) for view in views)
        votes = np.array([(vote.x, vote.y, vote.size, vote.confidence) for vote in alike if vote])
        x, y, size = np.average(votes[:, :3], axis=0, weights=votes[:, 3]).tolist()
        coins.append(Coin(x, y, size, float(votes[:, 3].sum()) / len(views)))
    return coins
