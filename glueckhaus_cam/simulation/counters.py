"""Coins, chips, wooden discs and glass beads, and the leaves and lights that must not be taken for them."""

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation import props
from glueckhaus_cam.simulation.solids import Sprite
from glueckhaus_cam.simulation.textures import (
    Array,
    any_colour,
    blend,
    blur,
    hsv,
    lettering,
    log_uniform,
    noise,
    wood_colour,
)

Look = tuple[Array, Array]  # Colour, and opacity.


def counter(rng: Generator, width: float, squash: float = 1) -> tuple[Sprite, ...]:
    """Any counter, centred on the origin: its shadow, its edge and its face. `squash` is a slanted view's."""
    side = int(width) + 5 | 1
    y, x = (np.mgrid[:side, :side].astype(np.float32) - side // 2) / (width / 2)
    make, thickness = [(_coin, 0.05), (_chip, 0.1), (_wooden_disc, 0.14), (_bead, 0.14)][
        rng.choice(4, p=[0.72, 0.13, 0.08, 0.07])
    ]
    radius = np.hypot(x, y) * _unroundness(rng, np.arctan2(y, x))
    colour, opacity = make(rng, x, y, radius)
    cover = np.clip((1 - radius) * width / 2 + 0.5, 0, 1) * opacity
    turn = np.eye(3)
    turn[:2] = cv2.getRotationMatrix2D((side // 2, side // 2), rng.uniform(0, 360), 1)
    matrix = (turn @ np.array([[1, 0, 0], [0, squash, side // 2 * (1 - squash)], [0, 0, 1]]))[:2]
    colour = cv2.warpAffine(colour.clip(0, 1.3).astype(np.float32), matrix, (side, side), borderMode=1)
    face = Sprite(-(side // 2), -(side // 2), colour, cv2.warpAffine(cover.astype(np.float32), matrix, (side, side)))
    height = width * thickness
    lean = matrix[:, 1] / squash * height * rng.uniform(0, 0.5 + 2 * (1 - squash))
    edge = Sprite(face.left, face.top, colour.mean((0, 1)) * rng.uniform(0.2, 1.1), face.cover)
    fall = rng.normal(0, height * rng.choice([0.4, 1, 2]), 2).clip(-width / 3, width / 3)
    shadow = props.drop_shadow(face, fall, width * log_uniform(rng, 0.015, 0.09), rng.uniform(0.05, 0.85))
    return shadow, props.moved(edge, *lean), face


def _unroundness(rng: Generator, angle: Array) -> Array:
    """Most are round. Some have corners, and hammered ones are uneven."""
    kind = rng.random()
    waves = {int(rng.choice([7, 12])): 0.018} if kind < 0.06 else {2: 0.025, 3: 0.02, 5: 0.012} if kind < 0.16 else {}
    return np.ones_like(angle) + sum(depth * np.sin(n * angle + rng.uniform(0, 7)) for n, depth in waves.items())


def metal_colour(rng: Generator) -> Array:
    silver = (rng.choice([0.1, 0.13, 0.6]), rng.uniform(0, 0.25))
    brass, copper = (rng.uniform(0.09, 0.15), rng.uniform(0.3, 0.8)), (rng.uniform(0.02, 0.08), rng.uniform(0.3, 0.75))
    return hsv(*[silver, brass, copper][rng.choice(3, p=[0.4, 0.35, 0.25])], rng.uniform(0.15, 1))


def _stamp(rng: Generator, radius: Array) -> Array:
    """A numeral, a head or a coat of arms, from 0 to 1."""
    side, figure = len(radius), np.zeros(radius.shape, np.uint8)
    kind = rng.random()
    if kind < 0.35:
        letters = int(rng.integers(1, 3))
        lettering(rng, figure, (side * (0.42 - letters * 0.1), side * 0.66), side * rng.uniform(0.25, 0.45), letters)
        return np.asarray(figure / np.float32(255) * (radius < 0.8))
    detail = noise(rng, (side, side), side * rng.uniform(0.04, 0.14))
    if kind < 0.7:
        head = radius + noise(rng, (side, side), side / 4) * 0.16 < rng.uniform(0.4, 0.6)
        return np.asarray(head * (0.8 + 0.25 * detail) * (radius < 0.85))
    return np.asarray((detail > 0.2) * (radius < rng.uniform(0.5, 0.85)), np.float32)


def _lit(rng: Generator, height: Array, strength: float) -> Array:
    down, across = np.gradient(blur(height.astype(np.float32), len(height) / 70))
    turn = rng.uniform(0, 7)
    slope = (down * np.cos(turn) + across * np.sin(turn)) * len(height) / 30
    return np.asarray((slope + np.abs(slope) * rng.uniform(-1, 1)) * strength)


def _coin(rng: Generator, x: Array, y: Array, radius: Array) -> Look:
    side, angle = len(x), np.arctan2(y, x)
    core = (radius < rng.uniform(0.6, 0.76)) & (rng.random() < 0.22)
    metal, other = metal_colour(rng), metal_colour(rng)
    colour = blend(metal, other * metal.max() / other.max() * rng.uniform(0.65, 1.35), core)
    legend = (noise(rng, (side, side), side / 20) > 0) & (np.abs(radius - 0.76) < 0.08)
    height = np.maximum(_stamp(rng, radius), legend * rng.random()) + (radius > rng.uniform(0.86, 0.95))
    shade = 1 + _lit(rng, height, log_uniform(rng, 0.15, 1.6)) + (height - 0.3) * rng.normal(0, 0.16)
    shade += x * rng.normal(0, 0.16) + np.cos(2 * angle + rng.uniform(0, 7)) * radius * rng.normal(0, 0.09)
    shade += noise(rng, (side, side), side * rng.uniform(0.05, 0.4)) * rng.uniform(0, 0.13)
    colour = colour * shade[..., None]
    if rng.random() < 0.25:  # A glint.
        spot = np.hypot(x - rng.uniform(-1, 1), y - rng.uniform(-1, 1)) / rng.uniform(0.3, 1.3)
        colour = colour + (np.exp(-(spot**2)) * shade * rng.uniform(0.2, 0.9))[..., None]
    return colour, radius > (rng.uniform(0.12, 0.25) if rng.random() < 0.03 else -1)


def _chip(rng: Generator, x: Array, y: Array, radius: Array) -> Look:
    """A plastic chip or a draughtsman."""
    colour = np.ones_like(x)[..., None] * any_colour(rng)
    if rng.random() < 0.25:
        marks = (np.sin(np.arctan2(y, x) * rng.choice([4, 6, 8])) > 0.4) & (radius > 0.75)
        colour = blend(colour, any_colour(rng), marks)
    if rng.random() < 0.3:
        colour = blend(colour, any_colour(rng), _stamp(rng, radius).clip(0, 1))
    height = np.sin(radius * rng.uniform(5, 20)) * rng.choice([0, 0.4]) - np.clip(radius * 8 - 7, 0, 1)
    return colour * (1 + _lit(rng, height, rng.uniform(0.1, 0.9)))[..., None], np.ones_like(x)


def _wooden_disc(rng: Generator, x: Array, y: Array, radius: Array) -> Look:
    side = len(x)
    grain = noise(rng, (side, side), side / 16, 8) if rng.random() < 0.7 else np.sin(radius * rng.uniform(12, 30))
    shade = 1 + grain * rng.uniform(0.02, 0.1) - _stamp(rng, radius) * rng.choice([0, 0.6])
    shade += _lit(rng, -np.clip(radius * 8 - 7, 0, 1), 0.6) - (radius > 0.88) * rng.choice([0, 0.5])
    return wood_colour(rng) * shade[..., None], np.ones_like(x)


def _bead(rng: Generator, x: Array, y: Array, radius: Array) -> Look:
    """A flat glass bead, or a stone."""
    colour = any_colour(rng) * (1 - radius**3 * rng.uniform(0.1, 0.7) + x * rng.uniform(0, 0.4))[..., None]
    for _ in range(rng.integers(1, 3)):
        spot = np.hypot(x - rng.uniform(-0.5, 0.5), y - rng.uniform(-0.5, 0.5)) / rng.uniform(0.06, 0.25)
        colour = colour + np.exp(-(spot**2))[..., None] * rng.uniform(0.1, 1)
    return colour, np.clip(rng.uniform(0.5, 1.4) + radius**3 * 0.5, 0, 1)


def leaf(rng: Generator, length: float) -> Sprite:
    side = int(length) + 4
    y, x = np.mgrid[-1.1 : 1.1 : side * 1j, -1.1 : 1.1 : side * 1j].astype(np.float32)
    lobes = 1 + np.sin(x * rng.uniform(6, 16)) * rng.choice([0, 0.25])
    cover = np.abs(y + x**2 * rng.normal(0, 0.15)) < (1 - x**2) * rng.uniform(0.3, 0.65) * lobes
    veins = (np.abs(y) < 0.03) | (np.sin((x - np.abs(y)) * 14) > 0.9)
    shade = 1 + veins * rng.normal(0, 0.25) + noise(rng, (side, side), side / 4) * 0.12
    colour = hsv(rng.uniform(0.04, 0.33), rng.uniform(0.4, 0.9), rng.uniform(0.25, 0.85)) * shade[..., None]
    return Sprite(-side // 2, -side // 2, colour.astype(np.float32), blur(cover.astype(np.float32), 0.6))


def glow(shape: tuple[int, int], place: complex, core_px: float, halo_px: float, colour: Array) -> Array:
    """The light that a lit LED adds to a picture, where 1 is white."""
    rows, columns = (np.arange(length, dtype=np.float32) for length in shape)
    away = np.hypot(rows[:, None] - np.float32(place.imag), columns - np.float32(place.real))
    core, halo = 2.5 * np.exp(-np.minimum((away / core_px) ** 2, 30)), np.exp(-away / halo_px)
    return np.asarray(cv2.merge([core * (0.4 + float(channel)) + halo * float(channel) for channel in colour]))
