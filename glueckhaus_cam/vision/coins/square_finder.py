"""Finds a board's squares for setup: where a lit LED is, and where the lines run around the middle of each."""

import cmath
import math
from collections.abc import Mapping

import cv2
import numpy as np

from glueckhaus_cam.vision.coins.board_tracker import BoardCutter, bare_jpeg
from glueckhaus_cam.vision.coins.layout import BoardLayout
from glueckhaus_cam.vision.coins.network import BLACK
from glueckhaus_cam.vision.dice.networks import Array
from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.tray.region import Corners, Point

LEAST_GLOW = 20  # Of 255, by which a lit LED must outshine the same place unlit.
TURNS_DEGREES = range(-8, 9, 2)  # Tried for each square, about the direction of the board's rows.
REACHES = np.linspace(0.55, 1.45, 46)  # Where a line is looked for, as shares of half the usual step between squares.
USUAL_REACH_SPREAD = 0.3  # Of two lines, the one nearer to the usual reach is preferred.
SIDES = (1, 1j, -1, -1j)  # As complex numbers, a quarter turn is a product.


def find_light(lit: Frame, unlit: Frame) -> Point | None:
    gain = np.median((lit[::8, ::8] + 1.0) / (unlit[::8, ::8] + 1.0))  # The exposure may have changed.
    rise = cv2.GaussianBlur(lit.astype(np.float32) - unlit * np.float32(gain), (0, 0), 1.5).max(axis=2)
    _, peak, _, (x, y) = cv2.minMaxLoc(rise)
    if peak < LEAST_GLOW:
        return None
    _, patches, _, centres = cv2.connectedComponentsWithStats((rise > peak / 2).astype(np.uint8))
    x, y = centres[patches[y, x]].tolist()
    return x, y


def learn_board(bare: Frame, middles: Mapping[int, Point], coin_px: float) -> BoardLayout:
    """A rectangle around each middle, with its sides on the lines of the bare board."""
    places = {square: complex(*middle) for square, middle in middles.items()}
    along, halves = _grid(list(places.values()))
    logs = cv2.GaussianBlur(np.log(bare.astype(np.float32) + np.float32(BLACK)), (0, 0), coin_px / 30)
    squares = {square: _rectangle(logs, place, along, halves) for square, place in places.items()}
    return BoardLayout(squares, round(coin_px, 1), bare_jpeg([BoardCutter(squares, round(coin_px, 1)).cut(bare)]))


def _grid(places: list[complex]) -> tuple[complex, list[float]]:
    """The direction of the rows or columns, and half the usual step between squares along it and across it."""
    steps = np.array([other - place for place in places for other in places if other != place])
    nearest = np.median([min(abs(other - place) for other in places if other != place) for place in places])
    neighbours = steps[np.abs(steps) < 1.3 * nearest]
    along = cmath.rect(1, cmath.phase((neighbours**4).sum()) / 4)  # The fourth power is the same for all four sides.
    halves = []
    for side in SIDES[:2]:
        turned = steps / along / side
        lengths = turned.real[np.abs(np.angle(turned)) < math.radians(20)]
        lengths = lengths[lengths < 1.5 * lengths.min()] if len(lengths) else np.array([nearest])
        halves.append(float(np.median(lengths)) / 2)
    return along, halves


def _rectangle(logs: Array, middle: complex, along: complex, halves: list[float]) -> Corners:
    def lines(way: complex) -> list[tuple[float, float]]:
        return [_line(logs, middle, way * side, halves[n % 2], halves[1 - n % 2]) for n, side in enumerate(SIDES)]

    ways = (along * cmath.rect(1, math.radians(degrees)) for degrees in TURNS_DEGREES)
    way = max(ways, key=lambda way: sum(strength for strength, _ in lines(way)))
    right, down, left, up = (reach for _, reach in lines(way))
    corners = (middle + way * complex(x, y) for x, y in ((-left, -up), (right, -up), (right, down), (-left, down)))
    return tuple((round(corner.real, 1), round(corner.imag, 1)) for corner in corners)


def _line(logs: Array, middle: complex, outward: complex, half: float, half_length: float) -> tuple[float, float]:
    """The strength and the distance of the best line across one direction. A numeral's strokes are too short."""
    points = middle + outward * (REACHES[:, None] * half + 1j * np.linspace(-0.7, 0.7, 24) * half_length)
    x, y = points.real.astype(np.float32), points.imag.astype(np.float32)
    strip = cv2.remap(logs, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    edges = np.quantile(np.abs(np.gradient(strip, axis=0)).max(axis=2), 0.3, axis=1)
    strengths = np.convolve(edges, np.hanning(7), "same") * np.exp(-(((REACHES - 1) / USUAL_REACH_SPREAD) ** 2) / 2)
    return float(strengths.max()), float(REACHES[strengths.argmax()] * half)
