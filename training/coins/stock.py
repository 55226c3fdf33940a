"""Grounds, counters and other things, each rendered once. Samples are put together from them, which is quick."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation import counters, props, solids, styles, textures
from glueckhaus_cam.simulation.boards import draw_board
from glueckhaus_cam.simulation.geometry import Light, Solid, Viewpoint, direction, rotation
from glueckhaus_cam.simulation.solids import Sprite
from glueckhaus_cam.simulation.textures import Array, any_colour, log_uniform
from glueckhaus_cam.vision.coins.network import COIN_PX
from training import lookalikes

FINE = 2  # Things are drawn this much larger, and shrunk.
UNIT = COIN_PX * FINE
GROUND_PX = 160


@dataclass(frozen=True)
class Cutout:
    """A thing with its shadow, centred in a square: the picture becomes `picture * through + added`."""

    added: Array
    through: Array
    cover: Array
    width: float


@dataclass(frozen=True)
class Stock:
    grounds: list[Array]
    boards: list[Array]
    counters: list[Cutout]
    things: list[Cutout]
    arms: list[Cutout]


def render_stock(rng: Generator, share: float = 1) -> Stock:
    makers = {_ground: 1800, _board: 160, _counter: 7000, _thing: 2400, _arm: 250}
    return Stock(*([make(rng) for _ in range(round(count * share))] for make, count in makers.items()))


def _ground(rng: Generator) -> Array:
    shape, kind = (GROUND_PX * 3 // 2,) * 2, rng.random()
    make = _chequers if kind < 0.07 else _lattice if kind < 0.12 else textures.any_surface
    ground = make(rng, shape, COIN_PX * log_uniform(rng, 0.7, 2))
    if make is textures.any_surface and rng.random() < 0.25:  # The edge of a sheet or a table.
        y, x = np.mgrid[: shape[0], : shape[1]] - rng.uniform(60, 180)
        ground = textures.blend(ground, textures.any_surface(rng, shape, UNIT), (x > 0) & (y > rng.choice([0, -999])))
    turn = cv2.getRotationMatrix2D((shape[0] / 2,) * 2, rng.choice([0, rng.uniform(0, 90)]), 1)
    ground = cv2.warpAffine(ground.astype(np.float32), turn, shape, borderMode=cv2.BORDER_REFLECT)
    return _bytes(cv2.resize(ground, (GROUND_PX,) * 2, interpolation=cv2.INTER_AREA))


def _chequers(rng: Generator, shape: tuple[int, int], unit: float) -> Array:
    y, x = np.mgrid[: shape[0], : shape[1]] // (unit * rng.uniform(0.8, 1.8))
    return textures.blend(textures.felt(rng, shape, unit), any_colour(rng), (x + y) % 2)


def _lattice(rng: Generator, shape: tuple[int, int], unit: float) -> Array:
    """Wavy lines that enclose cells of about a coin's size."""
    y, x = np.mgrid[: shape[0], : shape[1]] * rng.uniform(2, 5) / unit
    waves = np.cos(x) + np.cos(y) + rng.normal(0, 0.4) * (np.cos(3 * x) + np.cos(3 * y))
    return textures.blend(textures.felt(rng, shape, unit), any_colour(rng), np.abs(waves) < rng.uniform(0.1, 0.4))


def _board(rng: Generator) -> Array:
    picture = draw_board(rng, COIN_PX * 1.5 * rng.uniform(0.8, 1.2)).picture
    rows, columns = picture.shape[:2]
    turn = cv2.getRotationMatrix2D((columns / 2, rows / 2), rng.choice([rng.normal(0, 3), rng.uniform(0, 90)]), 1)
    picture = cv2.warpAffine(picture, turn, (columns, rows), borderMode=cv2.BORDER_REFLECT)
    return _bytes(cv2.resize(picture, None, fx=1 / 1.5, fy=1 / 1.5, interpolation=cv2.INTER_AREA))


def _counter(rng: Generator) -> Cutout:
    width = UNIT * (log_uniform(rng, 0.58, 1.65) if rng.random() < 0.6 else log_uniform(rng, 0.8, 1.25))
    squash = rng.uniform(0.5, 0.9) if rng.random() < 0.17 else rng.uniform(0.92, 1)
    return _cut_out(counters.counter(rng, width, squash), width)


def _thing(rng: Generator) -> Cutout:
    kind = rng.random()
    if kind < 0.35:
        return _die(rng)
    if kind < 0.43:  # Round, but far too small or too large for a coin.
        return _cut_out(counters.counter(rng, UNIT * rng.choice([rng.uniform(0.15, 0.36), rng.uniform(2.4, 3.5)])), 0)
    if kind < 0.6:
        body = counters.leaf(rng, UNIT * rng.uniform(1, 3.5))
    elif kind < 0.7:
        body = lookalikes.keys(rng, UNIT * 0.8)
    else:
        body = lookalikes.oddment(rng, UNIT * rng.uniform(0.6, 1.2))
        while 0.65 < body.cover.shape[0] / body.cover.shape[1] < 1.5:  # A pebble would make a good counter.
            body = lookalikes.oddment(rng, UNIT)
    return _with_shadow(rng, body, 0.08)


def _die(rng: Generator) -> Cutout:
    eye = direction(rng.uniform(0, 0.6), rng.uniform(0, 7)) * 30
    view, light = Viewpoint((200, 200), eye, np.eye(2) * UNIT * rng.uniform(0.5, 1.3)), Light.random(rng)
    flat = rotation(direction(np.pi / 2, 0), 0)
    solid = Solid.resting(styles.any_die(rng), int(rng.integers(6)), np.zeros(2), rng.uniform(0, 7), flat)
    sprites = (*solids.shadows(solid, view, light), solids.render(solid, view, light, rng))
    return _cut_out([props.moved(sprite, -100, -100) for sprite in sprites], 0)


def _arm(rng: Generator) -> Cutout:
    hand = props.hand(rng, UNIT * rng.uniform(0.6, 1), int(rng.choice([1, 2, 4, 4, 5])), arm=3)
    cuff = hand.colour.shape[1] * 2 // 3
    if rng.random() < 0.7:
        hand.colour[:, cuff:] = textures.any_surface(rng, hand.cover[:, cuff:].shape, UNIT)
    return _with_shadow(rng, props.moved(hand, -hand.cover.shape[1] / 2, 0), 0.4)


def _with_shadow(rng: Generator, body: Sprite, height: float) -> Cutout:
    body = props.turned(body, rng.uniform(0, 360))
    fall, softness = rng.normal(0, UNIT * height, 2), UNIT * height * rng.uniform(0.2, 1)
    return _cut_out([props.drop_shadow(body, fall, softness, rng.uniform(0, 0.6)), body], 0)


def _cut_out(sprites: Sequence[Sprite], width: float) -> Cutout:
    body = sprites[-1]
    reach = max(-body.left, -body.top, body.left + body.cover.shape[1], body.top + body.cover.shape[0])
    half = int(reach + UNIT * 0.4) // FINE * FINE
    added, through = np.zeros((2, 2 * half, 2 * half, 3), np.float32)
    cover = np.zeros_like(added)
    through += 1
    for sprite in (props.moved(sprite, half, half) for sprite in sprites):
        sprite.paint(added)
        Sprite(sprite.left, sprite.top, np.zeros(3, np.float32), sprite.cover).paint(through)
    Sprite(body.left + half, body.top + half, np.ones(3, np.float32), body.cover).paint(cover)
    added, through, cover = (
        cv2.resize(each, None, fx=1 / FINE, fy=1 / FINE, interpolation=cv2.INTER_AREA)
        for each in (added, through, cover)
    )
    return Cutout(added, through, cover[..., 0].copy(), width / FINE)


def _bytes(picture: Array) -> Array:
    return cv2.convertScaleAbs(np.maximum(picture, 0), alpha=255)
