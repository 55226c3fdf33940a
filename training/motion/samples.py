"""Three thumbnails of one scene (now, a moment before, and the floor as remembered), and what the first one shows.

Lengths are in die widths, and places are complex numbers.
"""

import cmath
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation import props
from glueckhaus_cam.simulation.solids import Sprite
from glueckhaus_cam.simulation.textures import Array, any_colour, blur, log_uniform, noise
from glueckhaus_cam.vision.throws.network import MAP_CELL_PX, SMALL_DIE_PX, motion_input
from training.motion.arms import Arm
from training.motion.stock import FLAT_POSES, FLOOR_PX, UNIT, Stock

SIDE = 56
DRAWN_PX = 2 * SIDE
FIELD = SIDE / SMALL_DIE_PX
CELLS = SIDE // MAP_CELL_PX
CELL_PLACES = ((np.mgrid[:CELLS, :CELLS] + 0.5).T @ [1j, 1]).T * FIELD / CELLS
NOW, BEFORE, FLOOR = range(3)


@dataclass(frozen=True)
class Thing:
    """A die, a coin or an insect at one moment."""

    sprite: Sprite
    place: complex
    height: float = 0.5
    smear: complex = 0
    on_top: bool = False  # Of the hand.


@dataclass(frozen=True)
class Actor:
    moments: tuple[Thing | None, Thing | None, Thing | None]
    die: bool | None  # What the network should say of it. None if either answer will do.


def drawn(rng: Generator, stock: Stock) -> tuple[Array, Array]:
    """The three pictures, and the two maps followed by their weights."""
    floor = stock.floors[rng.integers(len(stock.floors))]
    colour = floor[::16, ::16].mean((0, 1))
    poses = _dice_for(rng, stock, colour)
    arms: list[Arm | None] = [None] * 3
    actors = [_lying(rng, poses) for _ in range(rng.poisson(1))]
    if rng.random() < 0.78:
        arm = Arm.random(rng, _anywhere(rng, 3), colour)
        earlier = arm.moved(rng, _step(rng, 0.1, 4.5) * (rng.random() < 0.85))
        arms[:2] = (arm, earlier) if rng.random() < 0.93 else (None, arm)
        actors += [_lying(rng, poses, _in_reach(rng, earlier)) for _ in range(rng.poisson(0.5))]
        if arms[NOW]:
            actors += [_held(rng, poses, arm, earlier) for _ in range(rng.choice(3, p=[0.35, 0.4, 0.25]))]
            actors += [_rolling(rng, poses, arm.at(1) + _step(rng, 1, 5)) for _ in range(rng.poisson(0.5))]
    if rng.random() < 0.12:
        arms[FLOOR] = Arm.random(rng, _anywhere(rng, 2), colour)
    elif rng.random() < 0.08 and arms[BEFORE]:  # It has stayed for so long that the floor shows it.
        arms[FLOOR] = arms[BEFORE].moved(rng, _step(rng, 0.1, 2))
    actors += [_rolling(rng, poses, _anywhere(rng)) for _ in range(rng.poisson(0.8))]
    actors += [_gone(rng, poses) for _ in range(rng.poisson(0.7))]
    actors += [_clutter(rng, stock) for _ in range(rng.poisson(0.4))]
    pictures = _filmed(rng, floor, arms, actors)
    return pictures, _targets(arms[NOW], actors)


def varied(rng: Generator, pictures: Array, targets: Array) -> tuple[Array, Array]:
    """A drawn sample as the network takes it: mirrored, in other light and with fresh noise."""
    down, across = rng.choice([-1, 1], 2)
    pictures, targets = pictures[:, ::down, ::across], targets[:, ::down, ::across]
    if rng.random() < 0.5:
        pictures, targets = pictures.swapaxes(1, 2), targets.swapaxes(1, 2)
    gain = log_uniform(rng, 0.2, 1.5) if rng.random() < 0.4 else 1
    mixing = (np.eye(3) + (1 / 3 - np.eye(3)) * rng.uniform(-0.2, 0.5)) * rng.uniform(0.85, 1.15, (3, 1)) * gain
    strength, seen = log_uniform(rng, 0.3, 7) * gain**0.5, []
    for picture, share in zip(pictures, (1, 1, 0.5), strict=True):
        exposure = np.exp(rng.normal(0, rng.choice([0.01, 0.05, 0.25])))
        grain = cv2.randn(np.empty((SIDE, SIDE * 3), np.float32), 0, strength * share).reshape(SIDE, SIDE, 3)
        seen.append(cv2.add(cv2.transform(np.ascontiguousarray(picture), mixing * exposure), grain, dtype=cv2.CV_8U))
    return motion_input(*seen), targets.astype(np.float32)


def _anywhere(rng: Generator, margin: float = 0) -> complex:
    return complex(*rng.uniform(-margin, FIELD + margin, 2))


def _step(rng: Generator, least: float, most: float) -> complex:
    return cmath.rect(log_uniform(rng, least, most), rng.uniform(0, 6.28))


def _dice_for(rng: Generator, stock: Stock, floor: Array) -> list[Sprite]:
    """Some are of the floor's own colour, as wooden dice on wood are."""
    poses = stock.dice[rng.integers(len(stock.dice))]
    if rng.random() < 0.12:
        tint = floor / 255 * rng.uniform(0.8, 1.4) / (poses[0].colour[poses[0].cover > 0.9].mean(0) + 0.02)
        return [replace(pose, colour=pose.colour * tint.astype(np.float32)) for pose in poses]
    return poses


def _in_reach(rng: Generator, arm: Arm) -> complex:
    """At a fingertip, between finger and thumb, or in the palm."""
    tips = arm.tips()
    tip = tips[rng.choice([0, 0, 1, 2, 3, 4])]
    own = [tip + rng.uniform(0, 1), (tips[0] + tips[4]) / 2, complex(rng.uniform(-2, 1.5), rng.normal(0, 1))]
    return arm.at(own[rng.choice(3, p=[0.45, 0.25, 0.3])]) + _step(rng, 0.1, 0.6)


def _lying(rng: Generator, poses: list[Sprite], place: complex | None = None) -> Actor:
    thing = Thing(poses[rng.integers(FLAT_POSES + 1)], place or _anywhere(rng))
    old = rng.random() < 0.35
    return Actor((thing, thing, thing if old else None), None if old else True)


def _held(rng: Generator, poses: list[Sprite], arm: Arm, earlier: Arm) -> Actor:
    """Carried or pushed. It may have been taken up or let go between the two moments."""
    height = rng.choice([0.5, rng.uniform(0.5, 3)])
    now = Thing(poses[rng.integers(FLAT_POSES + 1)], _in_reach(rng, arm), height, 0, rng.random() < 0.3)
    step = (arm.place - earlier.place) * (1 if rng.random() < 0.8 else rng.random()) + _step(rng, 0.01, 0.12)
    now = replace(now, smear=step * rng.uniform(0, 0.25))
    return Actor((now, replace(now, place=now.place - step), None), True)


def _rolling(rng: Generator, poses: list[Sprite], place: complex) -> Actor:
    step = _step(rng, 0.25, 7)
    first, second = rng.integers(len(poses), size=2) if rng.random() < 0.8 else (0, 0)
    smear = step * rng.uniform(0, 0.5) * rng.random()
    now = Thing(poses[first], place, 0.5 + rng.exponential(0.4), smear / max(1, abs(smear) / 1.6))
    before = Thing(poses[second], place - step, 0.5 + rng.exponential(0.6), now.smear)
    return Actor((now, before, None), True)


def _gone(rng: Generator, poses: list[Sprite]) -> Actor:
    thing = Thing(poses[0], _anywhere(rng))
    return Actor((None, thing if rng.random() < 0.3 else None, thing), False)


def _clutter(rng: Generator, stock: Stock) -> Actor:
    if rng.random() < 0.5:
        coin = Thing(stock.coins[rng.integers(len(stock.coins))], _anywhere(rng), 0.1)
        return Actor((coin, coin, coin if rng.random() < 0.7 else None), None)
    axes = (int(rng.integers(2, 6)), int(rng.integers(1, 3)))
    cover = cv2.ellipse(np.zeros((13, 13), np.float32), (6, 6), axes, rng.uniform(0, 180), 0, 360, (1,), -1)
    insect = Thing(Sprite(-6, -6, np.ones((13, 13, 3), np.float32) * any_colour(rng), cover), _anywhere(rng), 2)
    return Actor((insect, replace(insect, place=insect.place + _step(rng, 0.3, 6)), None), False)


def _filmed(rng: Generator, floor: Array, arms: list[Arm | None], actors: list[Actor]) -> Array:
    sun, depth, softness = _step(rng, 0.15, 1.3), rng.uniform(0.05, 0.68), log_uniform(rng, 0.3, 5)
    arm_shadow = sun * rng.uniform(0.5, 6)
    corner = rng.integers(20, FLOOR_PX - DRAWN_PX - 20, 2)
    shaking = rng.choice([0, 0.1, 0.8], p=[0.75, 0.13, 0.12])
    lights, defocus = _lights(rng), _defocus(rng)
    pictures = []
    for moment, arm in enumerate(arms):
        shift = np.clip(rng.normal(0, shaking * UNIT, 2), -19, 19).round().astype(int) * (moment != NOW)
        left, top = corner - shift
        offset = complex(*shift) / UNIT
        things = [replace(thing, place=thing.place + offset) for each in actors if (thing := each.moments[moment])]
        arm = arm and replace(arm, place=arm.place + offset)
        bare = floor[top : top + DRAWN_PX, left : left + DRAWN_PX]
        shadows = np.zeros((DRAWN_PX, DRAWN_PX), np.uint8)
        for thing in things:
            start, end = (thing.place * UNIT + sun * UNIT * up for up in (thing.height - 0.5, thing.height + 0.3))
            width = max(1, round(float(thing.sprite.cover.sum()) ** 0.5))
            cv2.line(shadows, (int(start.real), int(start.imag)), (int(end.real), int(end.imag)), (255,), width)
        cast = arm.outline(DRAWN_PX, UNIT, arm_shadow) if arm else np.zeros_like(shadows)
        picture = _lit(bare, 1 - blur(np.maximum(shadows, cast), softness) * np.float32(depth / 255))
        for thing in things:
            _paint(picture, thing, 1 - depth * _value_at(cast, thing.place))
        if arm:
            arm.paint(picture, UNIT, -sun / abs(sun))
            for thing in (thing for thing in things if thing.on_top):
                _paint(picture, thing, 1)
        if moment == FLOOR:  # What lay there only briefly is remembered faintly.
            share = min(1, rng.uniform(0.1, 1.6))
            picture = cv2.addWeighted(picture, share, bare, 1 - share, 0)
        picture = cv2.resize(blur(picture, defocus[moment]), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        pictures.append(_lit(picture, lights[moment]))
    return np.stack(pictures)


def _lit(picture: Array, light: Array) -> Array:
    return cv2.multiply(picture, cv2.cvtColor(light.astype(np.float32), cv2.COLOR_GRAY2BGR), dtype=cv2.CV_8U)


def _paint(picture: Array, thing: Thing, light: float) -> None:
    sprite = replace(thing.sprite, colour=thing.sprite.colour * np.float32(light))
    instants = 1 + int(abs(thing.smear) * 3)
    for instant in range(instants):
        place = (thing.place + thing.smear * ((instant + 0.5) / instants - 0.5)) * UNIT
        faint = replace(sprite, cover=sprite.cover / instants**0.6)
        props.moved(faint, place.real, place.imag).paint(picture, 255)


def _lights(rng: Generator) -> list[Array]:
    """Even light, the moving shade of leaves or of people, or a lamp's rolling bands."""
    kind = rng.choice(["even", "shade", "bands"], p=[0.62, 0.32, 0.06])
    if kind == "even":
        return [np.ones((SIDE, SIDE), np.float32)] * 3
    if kind == "bands":
        rows, depth = np.indices((SIDE, SIDE))[0] / rng.uniform(2, 8), rng.uniform(0.05, 0.4)
        return [1 + depth * np.sin(rows + rng.uniform(0, 6.28)) for _ in range(3)]
    grain, depth, edge = log_uniform(rng, 5, 45), rng.uniform(0.15, 0.72), log_uniform(rng, 0.5, 4)
    layers, sway = [noise(rng, (SIDE + 24, SIDE + 24), grain) for _ in range(2)], log_uniform(rng, 0.7, 5)
    lights = []
    for far in (0, 1, 2):
        corners = 12 + np.clip(rng.normal(0, sway * far, (2, 2)), -12, 12).round().astype(int)
        leaves = sum(layer[y : y + SIDE, x : x + SIDE] for layer, (x, y) in zip(layers, corners, strict=True))
        lights.append(1.1 - depth * np.clip(leaves * edge + 0.5, 0, 1))
    if rng.random() < 0.5:  # The floor is remembered over many moments.
        lights[FLOOR] = blur(lights[FLOOR], sway)
    return lights


def _defocus(rng: Generator) -> list[float]:
    if rng.random() < 0.08:  # The lens hunts.
        return [log_uniform(rng, 0.3, 3.5) for _ in range(3)]
    return [log_uniform(rng, 0.3, 2) if rng.random() < 0.3 else 0.3] * 3


def _value_at(mask: Array, place: complex) -> float:
    """The share of a die there that the mask covers."""
    x, y = (int(np.clip(at * UNIT, 5, DRAWN_PX - 5)) for at in (place.real, place.imag))
    return float(mask[y - 5 : y + 5, x - 5 : x + 5].mean()) / 255


def _targets(arm: Arm | None, actors: list[Actor]) -> Array:
    cover = arm.outline(DRAWN_PX, UNIT) if arm else np.zeros((DRAWN_PX, DRAWN_PX), np.uint8)
    maps = np.zeros((4, CELLS, CELLS), np.float32)
    die, hand, die_weight, hand_weight = maps
    hand[:] = cv2.resize(cover, (CELLS, CELLS), interpolation=cv2.INTER_AREA) / 255
    die_weight[:], hand_weight[:] = 1 + hand, 0.3  # A fingertip must not pass for a die.
    for actor in actors:
        if not (thing := actor.moments[NOW]):
            continue
        distance = np.abs(CELL_PLACES - thing.place)
        hidden = 0 if thing.on_top else _value_at(cover, thing.place)
        if hidden > 0.85:
            continue
        if actor.die is None or hidden > 0.55:
            die_weight[distance < 0.7] = 0
        elif actor.die:
            die_weight[distance < 0.55] = 0
            die[distance < 0.3], die_weight[distance < 0.3] = 1, 3
    return maps.astype(np.float16)
