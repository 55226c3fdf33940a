"""Painted, burnt and printed game boards, whose numbered squares must not pass for dice."""

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation import props, textures
from glueckhaus_cam.simulation.textures import Array, Shape, any_colour, blend, blur, log_uniform, noise
from training import numerals


def board(rng: Generator, shape: Shape, unit: float) -> tuple[Array, list[list[float]]]:
    """A part of a board, with coins on some squares, and each square's x, y and side."""
    kind = rng.choice(["painted", "burnt", "printed"], p=[0.45, 0.3, 0.25])
    picture = textures.wood(rng, shape, unit * 2).astype(np.float32)
    if kind == "printed":
        picture = 1 - (1 - textures.felt(rng, shape, unit)) * np.float32(0.3)
    ink = picture.mean((0, 1)) * rng.uniform(0.1, 0.45) if kind != "painted" or rng.random() < 0.6 else any_colour(rng)
    side = unit * log_uniform(rng, 0.85, 3)
    sides = np.array([side * rng.choice([1, rng.uniform(1, 1.4)]), side])
    pitch, stagger = sides * rng.choice([1, rng.uniform(1.05, 1.7)], p=[0.25, 0.75]), rng.choice([0, 0.5])
    start = -rng.random(2) * pitch
    middles = [
        start + pitch * (column + row % 2 * stagger, row)
        for row, column in np.ndindex(int(shape[0] / pitch[1]) + 2, int(shape[1] / pitch[0]) + 2)
        if rng.random() < 0.8
    ]
    palette = [any_colour(rng) for _ in range(rng.integers(1, 6))] if kind != "burnt" and rng.random() < 0.85 else []
    weight, rounded, double = max(1, round(side * rng.uniform(0.01, 0.06))), rng.random() < 0.2, rng.random() < 0.3
    font, height, centred = numerals.any_font(rng), rng.uniform(0.2, 0.6), rng.random() < 0.6
    outlined, wear = kind == "burnt" or rng.random() < 0.8, rng.uniform(0, 0.5) * (kind != "printed")
    lines, paint, painted = np.zeros(shape, np.float32), np.zeros_like(picture), np.zeros(shape, np.float32)
    for middle in middles:
        corners = _outline(middle, sides, rounded)
        if palette:
            cv2.fillConvexPoly(paint, corners, palette[rng.integers(len(palette))].tolist())
            cv2.fillConvexPoly(painted, corners, (1,))
        if outlined:
            cv2.polylines(lines, [corners, _outline(middle, sides * 0.84, rounded)][: 1 + double], True, (1,), weight)
        number = int(rng.integers(2, 13))
        figure = numerals.mark(str(number), font, height if centred else height * 0.6)
        _stamp(lines, figure, middle - (0 if centred else sides * 0.25), side)
        if rng.random() < 0.3:
            _stamp(lines, numerals.any_emblem(rng, rng.uniform(0.2, 0.5)), middle + sides * rng.uniform(0, 0.22), side)
    kept = 1 - np.clip(noise(rng, shape, unit * rng.uniform(0.05, 0.4), 3), 0, 1) * wear
    picture = blend(picture, paint, painted * kept * rng.uniform(0.5, 1))
    if kind == "burnt":
        picture = blend(picture, ink, blur(lines, side * 0.04) * rng.uniform(0, 0.8))
    picture = blur(blend(picture, ink, lines * kept), 0.7).astype(np.float32)
    _lay_coins(rng, picture, middles, side)
    return picture, [[x, y, side] for x, y in middles if 0 < x < shape[1] and 0 < y < shape[0]]


def _outline(middle: Array, sides: Array, rounded: bool) -> Array:
    if rounded:
        axes = (sides / 2).astype(int).tolist()
        return np.array(cv2.ellipse2Poly(middle.astype(int).tolist(), axes, 0, 0, 360, 10), np.int32)
    return cv2.boxPoints((middle.tolist(), sides.tolist(), 0)).astype(np.int32)


def _stamp(lines: Array, mark: Array, middle: Array, side: float) -> None:
    scale = side / len(mark)
    place = np.column_stack([np.eye(2) * scale, middle - side / 2])
    np.maximum(lines, cv2.warpAffine(mark, place, lines.shape[::-1]), out=lines)


def _lay_coins(rng: Generator, picture: Array, middles: list[Array], side: float) -> None:
    """Coins on a square are its likeliest pips."""
    coins = [props.coin(rng, max(12, side * rng.uniform(0.18, 0.3))) for _ in range(2)]
    odds, towards = rng.uniform(0, 0.8), rng.normal(0, 1.5, 2)
    for middle in middles:
        for _ in range(rng.choice([1, 1, 1, 2, 3, 5]) if rng.random() < odds else 0):
            coin = props.moved(coins[rng.integers(2)], *(middle + rng.normal(0, side * 0.16, 2)))
            props.drop_shadow(coin, towards, 1, 0.4).paint(picture)
            coin.paint(picture)
