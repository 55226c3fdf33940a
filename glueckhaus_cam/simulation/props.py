"""Flat things that are not dice. Each is a sprite centred on the origin; `unit` is the side of a die in pixels."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation.solids import Sprite
from glueckhaus_cam.simulation.textures import Array, any_colour, blend, blur, hsv, lettering, noise


def moved(sprite: Sprite, x: float, y: float) -> Sprite:
    return replace(sprite, left=sprite.left + round(x), top=sprite.top + round(y))


def turned(sprite: Sprite, degrees: float) -> Sprite:
    rows, columns = sprite.cover.shape
    matrix = cv2.getRotationMatrix2D((-sprite.left, -sprite.top), degrees, 1)
    corners = np.array([[0, 0, 1], [columns, 0, 1], [0, rows, 1], [columns, rows, 1]]) @ matrix.T
    low = np.floor(corners.min(0))
    matrix[:, 2] -= low
    size = (corners.max(0) - low + 1).astype(int).tolist()
    colour = cv2.warpAffine(sprite.colour, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    return Sprite(
        sprite.left + int(low[0]), sprite.top + int(low[1]), colour, cv2.warpAffine(sprite.cover, matrix, size)
    )


def drop_shadow(sprite: Sprite, offset: Array, sigma: float, depth: float) -> Sprite:
    margin = int(sigma * 2) + 1
    cover = blur(np.pad(sprite.cover, margin), sigma) * depth
    return moved(Sprite(sprite.left, sprite.top, np.zeros(3, np.float32), cover), *(offset - margin))


def embossed(colour: Array, height: Array, mask: Array, rng: Generator) -> Sprite:
    down, across = np.gradient(blur(height.astype(np.float32), 0.8))
    shade = 1 + np.clip(down * rng.normal(0, 1.3) + across * rng.normal(0, 1.3), -0.7, 0.7)
    rows, columns = mask.shape
    return Sprite(
        -columns // 2, -rows // 2, (colour * shade[..., None]).astype(np.float32), blur(mask.astype(np.float32), 0.6)
    )


def coin(rng: Generator, unit: float) -> Sprite:
    """A coin, token, washer or button."""
    side = int(unit * rng.uniform(0.7, 1.9)) + 4
    y, x = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j].astype(np.float32) * side / (side - 4)
    radius = np.hypot(x, y)
    metals = [hsv(0.1, rng.uniform(0, 0.15), rng.uniform(0.4, 1)), hsv(0.12, 0.55, rng.uniform(0.4, 0.9))]
    metals += [hsv(0.06, 0.6, rng.uniform(0.3, 0.8)), any_colour(rng)]
    colour = np.where(
        (radius < 0.68)[..., None] & (rng.random() < 0.25), metals[rng.integers(4)], metals[rng.integers(4)]
    )
    figure = np.zeros((side, side), np.uint8)
    letters = int(rng.choice([1, 2, 5]))
    lettering(rng, figure, (side * (0.34 - letters * 0.04), side * 0.65), side * 0.5 / letters**0.7, letters)
    relief = noise(rng, (side, side), side * rng.uniform(0.04, 0.2)) > 0.4
    legend = (np.sin(np.arctan2(y, x) * rng.integers(8, 30)) > 0) & (np.abs(radius - 0.75) < 0.07)
    stamped = figure / 255 if rng.random() < 0.5 else relief * (radius < 0.65)
    colour = blend(colour, any_colour(rng) if rng.random() < 0.2 else colour * 0.6, stamped * rng.random())
    colour = colour * (1 + noise(rng, (side, side), side / 2) * rng.uniform(0, 0.2))[..., None]
    mask, kind = radius < 1, rng.random()
    if kind < 0.08:
        mask &= radius > rng.uniform(0.15, 0.65)
    elif kind < 0.14:
        mask &= np.hypot(np.abs(x) - 0.2, np.abs(y) - rng.choice([0, 0.2])) > 0.09
    return embossed(colour, stamped + legend * rng.random() + (np.abs(radius - 0.93) < 0.06), mask, rng)


def hand(rng: Generator, unit: float, fingers: int = 4, arm: float = 6) -> Sprite:
    """Fingers that point left, with their tips at the origin, then a palm and `arm` die widths of sleeve."""
    width = unit * rng.uniform(0.7, 1.15)
    shape = (int(width * (fingers * 1.3 + 1)), int(width * 8 + unit * arm))
    mask, nails = np.zeros((2, *shape), np.uint8)
    middle = shape[0] // 2
    for finger in range(fingers):
        place = finger - (fingers - 1) / 2
        tip = (int(width * (0.6 + abs(place) * rng.uniform(0.1, 0.7))), int(middle + place * width * 1.25))
        cv2.line(mask, tip, (int(width * 5), int(middle + place * width)), (1,), int(width))
        cv2.ellipse(nails, (tip[0] + 2, tip[1]), (int(width * 0.38), int(width * 0.3)), 0, 0, 360, (1,), -1)
    cv2.line(mask, (int(width * (4 + fingers / 2)), middle), (shape[1], middle), (1,), int(width * fingers * 1.05))
    skin = hsv(rng.uniform(0.02, 0.08), rng.uniform(0.2, 0.6), rng.uniform(0.3, 0.98))
    colour = blend(skin, skin * 0.8 + 0.2, nails.astype(np.float32))
    colour[:, int(width * 8) :] = any_colour(rng)
    roundness = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3) / width * 2, 1) ** 0.5
    shade = 0.55 + 0.45 * roundness + noise(rng, shape, width * 0.4) * 0.04
    return Sprite(0, -middle, (colour * shade[..., None]).astype(np.float32), blur(mask.astype(np.float32), 0.8))
