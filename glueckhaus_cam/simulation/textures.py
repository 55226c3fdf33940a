"""Random surfaces for dice to lie on. Colours are (blue, green, red) from 0 to 1."""

import colorsys
import math
import string
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt
from numpy.random import Generator

Array = npt.NDArray[Any]
Shape = tuple[int, int]  # Rows, columns.


def hsv(hue: float, saturation: float, value: float) -> Array:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32)


def any_colour(rng: Generator) -> Array:
    saturation = rng.uniform(0, 0.2) if rng.random() < 0.4 else rng.uniform(0.2, 1)
    return hsv(rng.random(), saturation, rng.uniform(0.06, 1))


def wood_colour(rng: Generator) -> Array:
    return hsv(rng.uniform(0.03, 0.12), rng.uniform(0.15, 0.8), rng.uniform(0.3, 0.95))


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return low * math.pow(high / low, rng.random())


def noise(rng: Generator, shape: Shape, grain: float, stretch: float = 1) -> Array:
    """Smooth noise of about unit spread, with features `grain` pixels high and `stretch` times as wide."""
    rows, columns = (int(shape[0] / max(grain, 1)) + 2, int(shape[1] / max(grain * stretch, 1)) + 2)
    coarse = rng.standard_normal((rows, columns), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def blend(under: Array, over: Array, cover: Array) -> Array:
    mixed: Array = under + (over - under) * cover[..., None]
    return mixed


def blur(picture: Array, sigma: float) -> Array:
    """A Gaussian blur that stays quick when it is wide."""
    if sigma < 3:
        return cv2.GaussianBlur(picture, (0, 0), max(sigma, 0.1))
    box = (int(sigma * 1.2) * 2 + 1,) * 2
    return cv2.blur(cv2.blur(picture, box), box)


def lettering(rng: Generator, mask: Array, at: tuple[float, float], height: float, letters: int) -> None:
    text = "".join(rng.choice(list(string.ascii_letters + string.digits * 3), letters))
    weight = max(1, round(height * rng.uniform(0.04, 0.16)))
    cv2.putText(mask, text, (int(at[0]), int(at[1])), int(rng.integers(5)), height / 22, (255,), weight, cv2.LINE_AA)


def _tinted(colour: Array, shade: Array) -> Array:
    return cv2.merge([shade * float(channel) for channel in colour])


def felt(rng: Generator, shape: Shape, unit: float) -> Array:
    shade = 1 + noise(rng, shape, rng.uniform(1, 3)) * rng.uniform(0, 0.06)
    return _tinted(any_colour(rng), shade + noise(rng, shape, unit * rng.uniform(0.5, 4)) * rng.uniform(0, 0.05))


def wood(rng: Generator, shape: Shape, unit: float) -> Array:
    rings = noise(rng, shape, unit * rng.uniform(1, 4), 6) * rng.uniform(1, 6)
    rings += np.arange(shape[0], dtype=np.float32)[:, None] / unit * rng.uniform(4, 30)
    shade = 1 + np.sin(rings) * rng.uniform(0, 0.12)
    pores = noise(rng, shape, rng.uniform(1, 5), log_uniform(rng, 2, 20))
    shade += pores * rng.uniform(0.01, 0.08) - np.maximum(pores - 1.3, 0) * rng.uniform(0, 0.7)
    knots = np.zeros(shape, np.float32)
    for _ in range(rng.poisson(0.7)):
        centre, radius = (int(rng.integers(shape[1])), int(rng.integers(shape[0]))), unit * rng.uniform(0.06, 0.3)
        for ring, depth in ((2.4, 0.1), (1.7, 0.2), (1, rng.uniform(0.3, 0.8))):
            cv2.ellipse(knots, centre, (int(radius * ring**1.5), int(radius * ring)), 0, 0, 360, (depth,), -1)
    return _tinted(wood_colour(rng), shade * (1 - blur(knots, 1.5)))


def speckles(rng: Generator, shape: Shape, unit: float) -> Array:
    """Carpet, cork or granite."""
    grain = unit * log_uniform(rng, 0.04, 0.3)
    shade = 1 + noise(rng, shape, grain) * rng.uniform(0.05, 0.28) + noise(rng, shape, grain / 2.5) * 0.08
    surface = _tinted(wood_colour(rng) if rng.random() < 0.4 else any_colour(rng), shade)
    if rng.random() < 0.5:
        surface = blend(surface, any_colour(rng), np.clip((noise(rng, shape, grain) - rng.uniform(0, 1.6)) * 3, 0, 1))
    return surface


def leather(rng: Generator, shape: Shape, unit: float) -> Array:
    """Anything pebbled, lit from one side."""
    height = np.abs(noise(rng, shape, unit * log_uniform(rng, 0.08, 0.6), rng.uniform(1, 2))) ** rng.uniform(0.4, 1.5)
    slope = np.gradient(blur(height, rng.uniform(0.6, 2)), axis=0)
    shade = 1 + (slope / slope.std() * rng.random() + (height - 0.8) * rng.normal()) * rng.uniform(0.05, 0.3)
    return _tinted(any_colour(rng), shade)


def cells(rng: Generator, shape: Shape, unit: float) -> Array:
    """Grained leather, cork crumbs, cobbles or scales."""
    pitch = max(4, unit * log_uniform(rng, 0.15, 1.2))
    rows, columns = np.mgrid[: shape[0] : pitch, : shape[1] : pitch]
    seeds = np.ones(shape, np.uint8)
    slips = rng.uniform(0, pitch * rng.uniform(0.3, 1), (2, *rows.shape))
    seeds[(rows + slips[0]).astype(int) % shape[0], (columns + slips[1]).astype(int) % shape[1]] = 0
    _, owners = cv2.distanceTransformWithLabels(seeds, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL)
    cracks = blur((np.hypot(*np.gradient(owners)) > 0).astype(np.float32), pitch * rng.uniform(0.02, 0.15))
    shade = 1 - cracks / (cracks.max() + 1e-6) * rng.uniform(-0.2, 0.6)
    shade += rng.normal(0, rng.uniform(0, 0.12), owners.max() + 1).astype(np.float32)[owners]
    return _tinted(any_colour(rng), shade + noise(rng, shape, pitch * rng.uniform(0.1, 0.3)) * rng.uniform(0.01, 0.12))


def weave(rng: Generator, shape: Shape, unit: float) -> Array:
    """Cloth, squared paper, tartan or a grating."""
    pitch, gap = unit * log_uniform(rng, 0.08, 1.2), rng.uniform(-0.2, 0.95)
    across, down = (np.clip((np.sin(np.arange(n, dtype=np.float32) * 6.28 / pitch) - gap) * 6, 0, 1) for n in shape)
    lines = np.maximum(across[:, None], down[None] * (rng.random() < 0.75))
    return blend(felt(rng, shape, unit), any_colour(rng), lines * log_uniform(rng, 0.15, 1))


def dots(rng: Generator, shape: Shape, unit: float) -> Array:
    """Dotted cloth or a pegboard."""
    mask = np.zeros(shape, np.uint8)
    pitch, scatter = unit * rng.uniform(0.3, 1.3), rng.choice([0, 0, 0.3])
    radius = max(1, int(min(unit * rng.uniform(0.04, 0.16), pitch * 0.4)))
    for row, column in np.ndindex(int(shape[0] / pitch) + 2, int(shape[1] / pitch) + 2):
        x, y = (np.array([column + row % 2 / 2, row]) + rng.normal(0, 1, 2) * scatter) * pitch
        cv2.circle(mask, (int(x), int(y)), radius, (255,), -1, cv2.LINE_AA)
    return blend(felt(rng, shape, unit), any_colour(rng), mask / np.float32(255))


def pattern(rng: Generator, shape: Shape, unit: float) -> Array:
    """A busy print of overlapping shapes."""
    palette = [(any_colour(rng) * 255).tolist() for _ in range(rng.integers(2, 7))]
    picture = np.full((*shape, 3), palette[0], np.uint8)
    for _ in range(rng.integers(10, 120)):
        centre = (int(rng.integers(shape[1])), int(rng.integers(shape[0])))
        length, colour = int(unit * log_uniform(rng, 0.1, 2.5)), palette[rng.integers(len(palette))]
        axes = (length, int(length * rng.uniform(0.2, 1)))
        if rng.random() < 0.7:
            weight = -1 if rng.random() < 0.65 else int(rng.integers(1, 9))
            cv2.ellipse(picture, centre, axes, rng.uniform(0, 180), 0, 360, colour, weight, cv2.LINE_AA)
        else:
            corners = cv2.boxPoints((centre, axes, rng.uniform(0, 90))).astype(np.int32)
            cv2.fillConvexPoly(picture, corners, colour, cv2.LINE_AA)
    shade = (1 + noise(rng, shape, unit * rng.uniform(0.1, 1)) * rng.uniform(0, 0.15)) / 255
    printed: Array = picture * shade[..., None]
    return printed


def page(rng: Generator, shape: Shape, unit: float) -> Array:
    mask, height = np.zeros(shape, np.uint8), unit * log_uniform(rng, 0.15, 0.9)
    for y in np.arange(height, shape[0], height * rng.uniform(1.5, 3)):
        lettering(rng, mask, (rng.uniform(-1, 0.5) * shape[1], float(y)), height, 40)
    return blend(felt(rng, shape, unit), any_colour(rng), mask / np.float32(255))


def folds(rng: Generator, shape: Shape, unit: float) -> Array:
    """Creased cloth, or veined stone."""
    waves = noise(rng, shape, unit * rng.uniform(0.7, 3), rng.uniform(1, 3)) + noise(rng, shape, unit / 3) * 0.1
    shade = 1 - np.exp(-np.abs(waves) * rng.uniform(2, 12)) * rng.uniform(-0.4, 0.5)
    creased: Array = felt(rng, shape, unit) * shade[..., None]
    return creased


SURFACES: dict[Callable[[Generator, Shape, float], Array], float] = {
    felt: 0.21,
    wood: 0.2,
    speckles: 0.12,
    leather: 0.06,
    cells: 0.08,
    weave: 0.08,
    dots: 0.04,
    pattern: 0.10,
    page: 0.04,
    folds: 0.07,
}


def any_surface(rng: Generator, shape: Shape, unit: float) -> Array:
    """One of the surfaces, with crumbs and stitches. `unit` is the side of a die in pixels."""
    make = list(SURFACES)[rng.choice(len(SURFACES), p=list(SURFACES.values()))]
    surface = make(rng, shape, unit * rng.choice([1, 1, 2])).astype(np.float32)
    mark = any_colour(rng).tolist()
    for _ in range(rng.poisson(8) if rng.random() < 0.4 else 0):
        at = (int(rng.integers(shape[1])), int(rng.integers(shape[0])))
        cv2.circle(surface, at, int(unit * log_uniform(rng, 0.02, 0.13)), mark, -1)
    for _ in range(rng.integers(1, 4) if rng.random() < 0.15 else 0):
        start, step = rng.random(2) * shape[::-1], rng.normal(0, unit * 0.2, 2)
        for stitch in range(-30, 30):
            ends = [(start + step * (stitch + part)).astype(int).tolist() for part in (0, 0.45)]
            cv2.line(surface, ends[0], ends[1], mark, max(1, int(unit * 0.06)))
    return surface
