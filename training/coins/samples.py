"""One training picture, with or without its bare board, and what the network should say of each cell."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation.counters import glow
from glueckhaus_cam.simulation.textures import Array, blur, hsv, log_uniform, noise
from glueckhaus_cam.vision.coins.network import CELL_PX, COIN_PX, network_input
from training.coins.stock import Cutout, Stock

SIDE = 88
CELLS = SIDE // CELL_PX
SHAPE = (SIDE, SIDE)
WITH_BARE = 0.45  # The share of samples.
SCORE_WEIGHT, PLACE_WEIGHT, COVER_WEIGHT = 5, 6, 7  # A target's planes, after the network's own outputs.
GRAIN = np.random.default_rng(0).standard_normal((400, 400, 3), np.float32)
CELL_Y, CELL_X = (np.mgrid[:CELLS, :CELLS].astype(np.float32) + 0.5) * CELL_PX


def sample(rng: Generator, stock: Stock) -> tuple[Array, Array]:
    with_bare = rng.random() < WITH_BARE
    ground = _ground(rng, stock, with_bare)
    picture, covered = ground.copy(), np.zeros(SHAPE, np.float32)
    coins = _lay_coins(rng, stock, picture, most=5 if with_bare else 10)
    for _ in range(rng.integers(1, 3) if rng.random() < (0.25 if with_bare else 0.45) else 0):
        _paste(picture, _any(rng, stock.things), *rng.integers(0, SIDE, 2), covered)
    if rng.random() < (0.25 if with_bare else 0.05):
        _paste(picture, _any(rng, stock.arms), *rng.integers(-40, SIDE + 40, 2), covered)
    if with_bare and rng.random() < 0.06:  # A sleeve or a sheet over much or all of it.
        covered = np.maximum(covered, sheet := (noise(rng, SHAPE, 90) > rng.uniform(-2, 0.3)).astype(np.float32))
        picture += (_crop(rng, _any(rng, stock.grounds)) - picture) * blur(sheet, 0.8)[..., None]
    picture = _shaded(rng, picture, 0.4)
    if rng.random() < (0.45 if with_bare else 0.1):
        _light_led(rng, picture, covered)
    tint = np.exp(rng.normal(0, 0.08, 3) + rng.uniform(-0.7, 0.25)) * 255
    softness = log_uniform(rng, 0.3, 0.9)
    bare = _bare(rng, ground, tint, softness) if with_bare else None
    planes = network_input(_exposed(rng, picture, tint, softness), bare)
    return planes, _target(coins, covered, with_bare)


def _any(rng: Generator, things: list):  # type: ignore[no-untyped-def,type-arg]
    return things[rng.integers(len(things))]


def _crop(rng: Generator, picture: Array) -> Array:
    top, left = (rng.integers(length - SIDE + 1) for length in picture.shape[:2])
    crop = np.rot90(picture[top : top + SIDE, left : left + SIDE], rng.integers(4))
    return np.ascontiguousarray(crop) * np.float32(1 / 255)


def _ground(rng: Generator, stock: Stock, with_bare: bool) -> Array:
    """Only the bare board can tell a painted coin from a real one, so only then are there any."""
    ground = _crop(rng, _any(rng, stock.boards if with_bare and rng.random() < 0.7 else stock.grounds))
    for _ in range(rng.poisson(0.6) if with_bare else 0):
        _paste(ground, _any(rng, stock.counters), *rng.integers(0, SIDE, 2))
    return ground


def _lay_coins(rng: Generator, stock: Stock, picture: Array, most: int) -> list[tuple[complex, float]]:
    coins: list[tuple[complex, float]] = []
    nearest = 0.55 if rng.random() < 0.3 else 0.97  # Of the distance at which two touch.
    for _ in range(rng.integers(most + 1)):
        coin, place = _any(rng, stock.counters), complex(*rng.uniform(-3, SIDE + 3, 2))
        if coins and rng.random() < 0.45:
            other, width = _any(rng, coins)
            place = other + (width + coin.width) / 2 * rng.uniform(nearest, 1.1) * np.exp(1j * rng.uniform(0, 7))
        x, y = round(place.real), round(place.imag)
        place = complex(x + 0.25, y + 0.25)
        if all(abs(place - other) >= max(9, (width + coin.width) / 2 * nearest) for other, width in coins):
            if rng.random() < 0.15:  # Of the same colour as the ground.
                under, middle = picture[np.clip(y, 0, SIDE - 1), np.clip(x, 0, SIDE - 1)], len(coin.added) // 2
                own = coin.added[middle - 4 : middle + 4, middle - 4 : middle + 4].mean((0, 1))
                gain = ((under + 0.03) / (own + 0.03) * np.exp(rng.normal(0, 0.1, 3))).astype(np.float32)
                coin = Cutout(coin.added * gain, coin.through, coin.cover, coin.width)
            _paste(picture, coin, x, y)
            coins.append((place, coin.width))
    return coins


def _paste(picture: Array, thing: Cutout, x: int, y: int, covered: Array | None = None) -> None:
    side = len(thing.cover)
    left, top = x - side // 2, y - side // 2
    x0, y0, x1, y1 = max(left, 0), max(top, 0), min(left + side, SIDE), min(top + side, SIDE)
    if x1 > x0 and y1 > y0:
        there, here = np.s_[y0:y1, x0:x1], np.s_[y0 - top : y1 - top, x0 - left : x1 - left]
        picture[there] = picture[there] * thing.through[here] + thing.added[here]
        if covered is not None:
            covered[there] = np.maximum(covered[there], thing.cover[here])


def _shaded(rng: Generator, picture: Array, shadow_share: float) -> Array:
    shade = np.exp(noise(rng, SHAPE, SIDE) * rng.uniform(0, 0.15))
    light = cv2.merge([shade] * 3)
    if rng.random() < shadow_share:  # Shade is bluer than sunlight.
        edge = (noise(rng, SHAPE, log_uniform(rng, 25, 120), rng.uniform(1, 3)) > 0.2).astype(np.float32)
        edge = blur(edge, log_uniform(rng, 0.7, 9)) * rng.uniform(0.15, 0.65)
        light *= 1 - cv2.merge([edge * rng.uniform(0.8, 1), edge, edge * rng.uniform(1, 1.1)])
    return np.asarray(picture * light)


def _light_led(rng: Generator, picture: Array, covered: Array) -> None:
    """Where it burns out an area that could hide a coin, the board counts as covered."""
    core = COIN_PX * (log_uniform(rng, 0.06, 0.3) if rng.random() < 0.9 else rng.uniform(0.7, 1.2))
    colour = hsv(rng.random(), rng.random(), rng.uniform(0.3, 1.3))
    light = glow(SHAPE, complex(*rng.uniform(0, SIDE, 2)), core, COIN_PX * rng.uniform(0.2, 1.2), colour)
    picture += light * (1 if rng.random() < 0.6 else 0.4 + picture)
    if core > COIN_PX / 2:
        covered[light.min(2) > 0.8] = 1


def _bare(rng: Generator, ground: Array, tint: Array, softness: float) -> Array:
    """As setup saw it: in other light, and not quite in the same place."""
    move = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), rng.normal(0, 0.4), 1)
    move[:, 2] += rng.normal(0, rng.choice([0.25, 0.7]), 2)
    moved = cv2.warpAffine(ground, move, SHAPE, borderMode=cv2.BORDER_REPLICATE)
    other_tint = tint * np.exp(rng.normal(0, 0.04, 3) + rng.normal(0, 0.15))
    return _exposed(rng, _shaded(rng, moved, 0.12), other_tint, softness * rng.uniform(0.8, 1.25))


def _exposed(rng: Generator, picture: Array, tint: Array, softness: float) -> Array:
    top, left = rng.integers(len(GRAIN) - SIDE, size=2)
    lit = cv2.transform(cv2.GaussianBlur(picture, (5, 5), softness), np.diag(tint))
    lit += GRAIN[top : top + SIDE, left : left + SIDE] * np.float32(log_uniform(rng, 0.4, 4))
    return cv2.convertScaleAbs(np.maximum(lit, 0))


def _target(coins: list[tuple[complex, float]], covered: Array, with_bare: bool) -> Array:
    target = np.zeros((8, CELLS, CELLS), np.float32)
    target[SCORE_WEIGHT], target[COVER_WEIGHT] = 1, with_bare
    target[4] = cv2.resize(covered, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
    for place, width in coins:
        right, below = (place.real - CELL_X) / CELL_PX, (place.imag - CELL_Y) / CELL_PX
        away = np.hypot(right, below)
        disc = away < width / 2 / CELL_PX
        hidden = target[4][disc].mean() if disc.any() else 1
        if hidden > 0.85:
            continue
        target[SCORE_WEIGHT][(away < 1.4) & (target[0] == 0)] = 0  # Cells beside the centre may say either.
        if hidden < 0.4 and min(place.real, place.imag) > 0 and max(place.real, place.imag) < SIDE:
            near = away < 0.85
            target[0][near] = target[SCORE_WEIGHT][near] = 1
            near = away < 1.2
            target[1][near], target[2][near], target[3][near] = right[near], below[near], math.log(width / COIN_PX)
            target[PLACE_WEIGHT][near] = 1
    return target
