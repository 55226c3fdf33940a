"""A hand that holds a die between finger and thumb. `unit` is a die's side in pixels."""

import cmath

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation.solids import Sprite
from glueckhaus_cam.simulation.textures import Array, any_colour, blend, blur, hsv, log_uniform, noise

FINGER_PX = 11  # Hands are smooth, so they are drawn this small and then scaled.
MARGIN = 0.3  # Finger widths around the drawing.

Limb = tuple[complex, complex, float]  # Its two ends and its radius, in finger widths.


def pinching_hand(rng: Generator, unit: float) -> Sprite:
    """A thumb and a finger reach from the right, and meet the sides of a die at the origin."""
    finger = log_uniform(rng, 0.6, 1.3)  # In die widths.
    fist = complex(rng.uniform(3.2, 5.5), rng.normal(0, 0.8))
    limbs: list[Limb] = [(fist, fist + 1.6, rng.uniform(1.6, 2.3)), (fist + 2, fist + 6, rng.uniform(1.2, 1.6))]
    tips = []
    for side, radius in ((-1, rng.uniform(0.42, 0.52)), (1, rng.uniform(0.48, 0.62))):
        tip = cmath.rect(rng.uniform(0.3, 0.58) / finger + radius, side * rng.uniform(1, 1.8))
        limbs += _finger(tip, fist + side * rng.uniform(0.5, 1.4) * 1j - tip, -side * rng.uniform(0, 0.45), radius)
        tips.append(tip)
    for other in range(rng.integers(4)):
        knuckle = fist + complex(other * 0.6, -1.2 - other * 0.35)
        limbs += _finger(knuckle, cmath.rect(rng.uniform(1.5, 4), 3.3 + other * rng.uniform(0.1, 0.4)), -0.2, 0.47)
    return _draw(rng, limbs, tips if rng.random() < 0.6 else [], unit * finger)


def _finger(start: complex, reach: complex, bend: float, radius: float) -> list[Limb]:
    """Three joints from `start` to `start + reach`, bowed to one side by `bend`."""
    joints = [start + reach * complex(along, bend * along * (1 - along) * 2) for along in (0, 0.4, 0.72, 1)]
    return [(joints[n], joints[n + 1], radius) for n in range(3)]


def _draw(rng: Generator, limbs: list[Limb], nails: list[complex], finger_px: float) -> Sprite:
    ends = np.array([[end.real, end.imag, radius + MARGIN] for *pair, radius in limbs for end in pair])
    low, high = (ends[:, :2] - ends[:, 2:]).min(0), (ends[:, :2] + ends[:, 2:]).max(0)
    y, x = np.mgrid[low[1] : high[1] : 1 / FINGER_PX, low[0] : high[0] : 1 / FINGER_PX]
    places = (x + 1j * y).astype(np.complex64)
    height = np.zeros(places.shape, np.float32)
    for start, end, radius in limbs:
        along = np.clip(((places - start) / (end - start)).real, 0, 1)
        inside = radius**2 - np.abs(places - start - along * (end - start)) ** 2
        height = np.maximum(height, np.sqrt(np.maximum(inside, 0) / radius) * 0.7)
    colour = _skin(rng, height)
    for tip in nails:
        colour = blend(colour, colour * 0.75 + 0.22, blur((np.abs(places - tip) < 0.33).astype(np.float32), 0.7))
    if rng.random() < 0.6:
        colour[places.real > high[0] - rng.uniform(2, 5)] = any_colour(rng)
    cover = blur((height > 0).astype(np.float32), rng.uniform(0.4, 1))
    scale, (left, top) = finger_px / FINGER_PX, (low * finger_px).round().astype(int).tolist()
    colour, cover = (cv2.resize(part.astype(np.float32), None, fx=scale, fy=scale) for part in (colour, cover))
    if rng.random() < 0.5:  # The other hand.
        return Sprite(left, -top - len(cover), colour[::-1].copy(), cover[::-1].copy())
    return Sprite(left, top, colour, cover)


def _skin(rng: Generator, height: Array) -> Array:
    """Any shade of skin, or a glove, in light that is anything from flat to hard."""
    shape = (height.shape[0], height.shape[1])
    skin = hsv(rng.uniform(0, 0.09), rng.uniform(0.15, 0.65), rng.uniform(0.25, 1))
    skin = any_colour(rng) if rng.random() < 0.06 else skin
    relief = log_uniform(rng, 0.1, 1.3)
    down, across = np.gradient(blur(height, rng.uniform(0.8, 2.5)) * FINGER_PX)
    shade = 1 + np.clip(down * rng.normal(0, 0.25) + across * rng.normal(0, 0.25), -0.5, 0.3) * relief
    shade *= 1 - np.clip(1 - height / 0.45, 0, 1) * rng.uniform(0.1, 0.55) * min(1, relief * 2)
    shade *= 1 + noise(rng, shape, rng.uniform(2, 12)) * rng.uniform(0, 0.04)
    flush = np.clip(noise(rng, shape, FINGER_PX * 1.5), 0, 1) * rng.uniform(0, 0.2)
    lit: Array = blend(skin, skin * np.array([0.6, 0.55, 1], np.float32), flush) * shade[..., None]
    return lit
