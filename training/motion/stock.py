"""Floors, dice and coins, rendered once at the small size that the samples use."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation import props, solids, styles, textures
from glueckhaus_cam.simulation.geometry import Light, Solid, Viewpoint, direction, rotation
from glueckhaus_cam.simulation.solids import Sprite
from glueckhaus_cam.simulation.textures import Array
from glueckhaus_cam.vision.throws.network import SMALL_DIE_PX

UNIT = 2 * SMALL_DIE_PX  # Samples are drawn twice as large as a thumbnail.
FLOOR_PX = 224
FLOORS, DICE, COINS = 500, 500, 80
FLAT_POSES, TUMBLING_POSES = 2, 4


@dataclass(frozen=True)
class Stock:
    floors: list[Array]
    dice: list[list[Sprite]]  # Each die in its poses, the flat ones first.
    coins: list[Sprite]

    @classmethod
    def rendered(cls, rng: Generator) -> "Stock":
        coins = [_halved(props.coin(rng, 2 * UNIT)) for _ in range(COINS)]
        return cls([_floor(rng) for _ in range(FLOORS)], [_poses(rng) for _ in range(DICE)], coins)


def _floor(rng: Generator) -> Array:
    """Half of them show a tray's wall, and the table beyond it."""
    shape = (FLOOR_PX, FLOOR_PX)
    floor = textures.wood(rng, shape, UNIT) if rng.random() < 0.15 else textures.any_surface(rng, shape, UNIT)
    floor = floor + (floor.mean((0, 1)) - floor) * rng.choice([0, 0.5])
    if rng.random() < 0.5:
        inside = np.zeros(shape, np.uint8)
        corners = cv2.boxPoints((rng.uniform(0, FLOOR_PX, 2), rng.uniform(150, 300, 2), rng.uniform(0, 90)))
        cv2.fillConvexPoly(inside, corners.astype(np.int32), (1,))
        floor = np.where(inside[..., None], floor, textures.any_surface(rng, shape, UNIT)).astype(np.float32)
        wall = textures.wood_colour(rng)
        for width, shade in ((rng.integers(8, 24), rng.uniform(0.4, 1)), (rng.integers(3, 9), 1)):
            cv2.polylines(floor, [corners.astype(np.int32)], True, (wall * shade).tolist(), int(width))
    light = 1 + textures.noise(rng, shape, 80) * rng.uniform(0, 0.15)
    return cv2.convertScaleAbs(np.maximum(floor * light[..., None], 0), alpha=255)


def _poses(rng: Generator) -> list[Sprite]:
    style, light = styles.any_die(rng), Light.random(rng)
    eye = direction(rng.uniform(0, 0.8) * rng.random() ** 0.5, rng.uniform(0, 6.28)) * 25
    view = Viewpoint((0, 0), eye, np.eye(2) * 2 * UNIT * rng.uniform(0.78, 1.3))
    sprites = []
    for pose in range(FLAT_POSES + TUMBLING_POSES):
        axis = direction(np.pi / 2, rng.uniform(0, 6.28))
        lean = None if pose < FLAT_POSES else rotation(axis, rng.uniform(0.25, 0.9))
        solid = Solid.resting(style, int(rng.integers(6)), np.zeros(2), rng.uniform(0, 6.28), lean)
        sprites.append(_halved(solids.render(solid, view, light, rng)))
    return sprites


def _halved(sprite: Sprite) -> Sprite:
    """And centred on the origin."""
    colour, cover = (
        cv2.resize(part.astype(np.float32), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        for part in (sprite.colour, sprite.cover)
    )
    return replace(sprite, left=-cover.shape[1] // 2, top=-cover.shape[0] // 2, colour=colour, cover=cover)
