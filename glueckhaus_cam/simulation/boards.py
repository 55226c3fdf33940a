"""Glückshaus boards in random styles: painted, burnt or printed, on wood, paper or cloth."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.rules.board import LAYOUT, WEDDING
from glueckhaus_cam.simulation import textures
from glueckhaus_cam.simulation.counters import metal_colour
from glueckhaus_cam.simulation.textures import Array, any_colour, hsv

NUMERALS = dict(enumerate(["II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"], start=2))


@dataclass(frozen=True)
class DrawnBoard:
    picture: Array  # From 0 to 1.
    squares: dict[int, Array]  # Each one's corners.
    leds: dict[int, Array]


def draw_board(rng: Generator, coin_px: float) -> DrawnBoard:
    cell = np.array([rng.uniform(3.2, 4.4), rng.uniform(2.7, 3.3)]) * coin_px
    margin, gap = coin_px * rng.uniform(0.7, 1.1), coin_px * rng.choice([0, 0, 0.2, 0.45])
    columns, rows = (cell * (3, len(LAYOUT)) + 2 * margin).astype(int).tolist()
    painter = _Painter(rng, (rows, columns), coin_px)
    power = rng.choice([60, 60, 60, 8, 2.5])  # From sharp corners to an oval.
    led_offset = rng.choice([-1, 0, 1], 2) * ((cell - gap) / 2 - coin_px * (0.4 if power > 8 else 0.75))
    squares, leds = {}, {}
    for row, numbers in enumerate(LAYOUT):
        for column, number in enumerate(numbers, start=(3 - len(numbers)) // 2):
            centre = margin + cell * (column + 0.5, row + 0.5)
            squares[number], leds[number] = _outline(centre, (cell - gap) / 2, power), centre + led_offset
            painter.square(number, squares[number])
            painter.disc(leds[number], coin_px * 0.12, hsv(0, 0, 0.6))
        for column in (0, 2) if len(numbers) == 1 else ():
            painter.ornament(margin + cell * (column + 0.5, row + 0.5), painter.ink)
    return DrawnBoard(painter.finished(), squares, leds)


def _outline(centre: Array, half: Array, power: float) -> Array:
    if power > 8:
        return np.asarray(centre + half * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]))
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    ways = np.column_stack([np.cos(turns), np.sin(turns)])
    return np.asarray(centre + half * ways / (np.abs(ways) ** power).sum(1, keepdims=True) ** (1 / power))


class _Painter:
    """Draws in one board's style. The grain of the ground shows through the paint."""

    def __init__(self, rng: Generator, shape: tuple[int, int], coin_px: float) -> None:
        self._rng, self._coin_px = rng, coin_px
        make = [textures.wood, textures.felt][int(rng.random() < 0.3)]
        ground = make(rng, shape, coin_px).astype(np.float32)
        self._grain = (ground.mean(2, keepdims=True) / ground.mean()).clip(0.3, 2)
        self._colour = ground.mean((0, 1)) * rng.uniform(0.5, 0.85) / ground.mean((0, 1)).max()
        self._canvas = np.full((*shape, 3), self._colour * 255, np.uint8)
        self._palette = [any_colour(rng) for _ in range(rng.choice([0, 2, 4]))]
        self._weight = max(1, round(coin_px * rng.uniform(0.05, 0.11)))
        self._roman, self._double = rng.random(2) < 0.3
        self.ink = hsv(rng.choice([0.06, rng.random()]), rng.uniform(0.2, 0.9), rng.uniform(0.05, 0.25))

    def square(self, number: int, corners: Array) -> None:
        rng, centre, ink = self._rng, corners.mean(0), self.ink
        if self._palette and rng.random() < 0.8:
            paint = self._palette[rng.integers(len(self._palette))]
            cv2.fillPoly(self._canvas, [corners.round().astype(np.int32)], (paint * 255).tolist(), cv2.LINE_AA)
            ink = hsv(0.12, rng.uniform(0, 0.6), 0.9) if paint.mean() < 0.35 else ink
        self._line(corners, self.ink, self._weight)
        if self._double:
            self._line(centre + (corners - centre) * 0.86, ink, 1)
        aside = np.array([self._coin_px * 0.7, 0]) * rng.choice([-1, 1]) * (number == WEDDING or rng.random() < 0.5)
        if aside.any():
            self.ornament(centre - aside, ink)
        text, font = NUMERALS[number] if self._roman else str(number), int(rng.choice([0, 2, 3, 4]))
        scale, weight = self._coin_px * rng.uniform(0.6, 1.2) / 22 / len(text) ** 0.5, self._weight + 1
        (width, height), _ = cv2.getTextSize(text, font, scale, weight)
        origin = (centre + aside + (-width / 2, height / 2)).astype(int).tolist()
        cv2.putText(self._canvas, text, origin, font, scale, (ink * 255).tolist(), weight, cv2.LINE_AA)

    def ornament(self, centre: Array, ink: Array) -> None:
        """A rosette or a ring, often just the size and colour of a coin."""
        rng = self._rng
        radius, turns = self._coin_px * rng.uniform(0.35, 0.65), np.linspace(0, 2 * np.pi, 60)
        if rng.random() < 0.6:
            self.disc(centre, radius, metal_colour(rng))
        for depth in (0, rng.uniform(0, 0.8)):
            reach = radius * (1 - depth * np.abs(np.sin(turns * rng.integers(3, 9) / 2)))
            self._line(centre + np.column_stack([np.cos(turns), np.sin(turns)]) * reach[:, None], ink, 1)

    def disc(self, centre: Array, radius: float, colour: Array) -> None:
        cv2.circle(self._canvas, centre.round().astype(int).tolist(), round(radius), (colour * 255).tolist(), -1, 16)

    def finished(self) -> Array:
        return np.asarray(textures.blur(self._canvas * self._grain / 255, 0.5), np.float32)

    def _line(self, corners: Array, colour: Array, weight: int) -> None:
        points = [corners.round().astype(np.int32)]
        cv2.polylines(self._canvas, points, True, (colour * 255).tolist(), weight, cv2.LINE_AA)
