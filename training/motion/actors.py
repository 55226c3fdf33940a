"""What a sample shows at its three moments, and what the network should say of each thing.

Lengths are in die widths, and places are complex numbers.
"""

import cmath
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation import props
from glueckhaus_cam.simulation.solids import Sprite
from glueckhaus_cam.simulation.textures import Array, any_colour, log_uniform
from glueckhaus_cam.vision.throws.network import SMALL_DIE_PX
from training.motion.arms import Arm
from training.motion.stock import FLAT_POSES, Stock

SIDE = 60
FIELD = SIDE / SMALL_DIE_PX
NOW, BEFORE, FLOOR = range(3)
WOBBLE, LEAST_ROLL = 0.15, 0.3  # A die that is let go may move by the first. A roll is at least the second.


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
    """The answers are None where either will do."""

    moments: tuple[Thing | None, Thing | None, Thing | None]
    die: bool | None
    rolling: bool | None = False
    tumbling: bool | None = False


def cast(rng: Generator, stock: Stock, floor_colour: Array) -> tuple[list[Arm | None], list[Actor]]:
    """The arm at each moment, and everything else."""
    poses = _dice_for(rng, stock, floor_colour)
    arms: list[Arm | None] = [None] * 3
    actors = [_lying(rng, poses, _anywhere(rng)) for _ in range(rng.poisson(0.9))]
    if rng.random() < 0.82:
        arm = Arm.random(rng, 0, floor_colour)
        arm = replace(arm, place=_anywhere(rng, 2) if rng.random() < 0.3 else _anywhere(rng, -1) - _grip(rng)(arm))
        earlier = arm.moved(rng, step(rng, rng.choice([0.1, 1.2]), 6) * (rng.random() < 0.92))
        arms[:2] = (arm, earlier) if rng.random() < 0.95 else (None, arm)
        last = earlier if arms[NOW] else arm
        actors += [_lying(rng, poses, _grip(rng)(last)) for _ in range(rng.poisson(0.8))]
        actors += [_let_go(rng, poses, last, arm) for _ in range(rng.poisson(0.25))]
        if arms[NOW]:
            actors += [_held(rng, poses, arm, earlier) for _ in range(rng.choice(3, p=[0.3, 0.5, 0.2]))]
            actors += [_rolling(rng, poses, _grip(rng)(arm) + step(rng, 0.7, 3.5)) for _ in range(rng.poisson(0.6))]
    if rng.random() < 0.12:
        arms[FLOOR] = Arm.random(rng, _anywhere(rng, 2), floor_colour)
    elif rng.random() < 0.08 and (stayed := arms[BEFORE]):  # For so long that the floor shows it.
        arms[FLOOR] = stayed.moved(rng, step(rng, 0.1, 2))
    actors += [_rolling(rng, poses, _anywhere(rng)) for _ in range(rng.poisson(0.9))]
    actors += [_gone(rng, poses) for _ in range(rng.poisson(0.8))]
    actors += [_clutter(rng, stock) for _ in range(rng.poisson(0.4))]
    return arms, actors


def step(rng: Generator, least: float, most: float) -> complex:
    return cmath.rect(log_uniform(rng, least, most), rng.uniform(0, 6.28))


def _anywhere(rng: Generator, margin: float = 0) -> complex:
    return complex(*rng.uniform(-margin, FIELD + margin, 2))


def _dice_for(rng: Generator, stock: Stock, floor: Array) -> list[Sprite]:
    """Some are of the floor's own colour, as wooden dice on wood are."""
    poses = stock.dice[rng.integers(len(stock.dice))]
    if rng.random() < 0.12:
        tint = floor / 255 * rng.uniform(0.8, 1.4) / (poses[0].colour[poses[0].cover > 0.9].mean(0) + 0.02)
        return [replace(pose, colour=pose.colour * tint.astype(np.float32)) for pose in poses]
    return poses


def _grip(rng: Generator) -> Callable[[Arm], complex]:
    """Where an arm has a die: at a fingertip, between the two that reach furthest, at the thumb, or in the palm."""
    finger, kind = rng.choice([0, 0, 1, 2, 3, 4]), rng.choice(4, p=[0.35, 0.35, 0.12, 0.18])
    ahead, palm, aside = rng.uniform(0, 1.1), complex(rng.uniform(-2, 1.5), rng.normal(0, 1)), step(rng, 0.05, 0.7)

    def place(arm: Arm) -> complex:
        tips = arm.tips()
        pinch = sum(sorted(tips, key=lambda tip: tip.real)[-2:]) / 2 + ahead - 0.6
        return arm.at([tips[finger] + ahead, pinch, (tips[0] + tips[4]) / 2, palm][kind]) + aside

    return place


def _lying(rng: Generator, poses: list[Sprite], place: complex) -> Actor:
    thing, old = Thing(poses[rng.integers(FLAT_POSES + 1)], place), rng.random() < 0.35
    before = replace(thing, place=place + step(rng, 0.01, WOBBLE)) if rng.random() < 0.97 else None
    return Actor((thing, before, thing if old else None), None if old else True)


def _held(rng: Generator, poses: list[Sprite], arm: Arm, earlier: Arm) -> Actor:
    """Carried, pushed or turned. It may have been taken up between the two moments."""
    grip, height = _grip(rng), rng.choice([0.5, rng.uniform(0.5, 3)])
    place = grip(arm)
    way = place - grip(earlier) if rng.random() < 0.5 else arm.place - earlier.place
    way = way * (1 if rng.random() < 0.8 else rng.random()) + step(rng, 0.01, WOBBLE)
    now = Thing(poses[rng.integers(FLAT_POSES + 1)], place, height, way * rng.uniform(0, 0.25), rng.random() < 0.4)
    sprite = props.turned(now.sprite, rng.normal(0, 8)) if rng.random() < 0.93 else poses[rng.integers(len(poses))]
    return Actor((now, replace(now, sprite=sprite, place=place - way), None), True)


def _let_go(rng: Generator, poses: list[Sprite], earlier: Arm, arm: Arm) -> Actor:
    """The hand took it a little further, set it down and went its own way."""
    before = Thing(poses[rng.integers(FLAT_POSES)], _grip(rng)(earlier), rng.uniform(0.5, 1))
    way = (arm.place - earlier.place) * rng.uniform(0, 0.6) if rng.random() < 0.5 else step(rng, 0.05, 0.6)
    return Actor((Thing(before.sprite, before.place + way), before, None), True)


def _rolling(rng: Generator, poses: list[Sprite], place: complex) -> Actor:
    """It tumbles, or slides with its face kept."""
    way, tumbles = step(rng, 0.2, 5), rng.random() < 0.7
    if tumbles:
        first, second = (poses[number] for number in rng.choice(len(poses), 2, replace=False))
    else:
        first = poses[rng.integers(FLAT_POSES)]
        second = props.turned(first, rng.normal(0, 15))
    smear = way * rng.uniform(0, 0.5) * rng.random()
    now = Thing(first, place, 0.5 + tumbles * rng.exponential(0.3), smear / max(1, abs(smear) / 1.6))
    before = Thing(second, place - way, 0.5 + tumbles * rng.exponential(0.6), now.smear)
    return Actor((now, before, None), True, True if abs(way) > LEAST_ROLL or tumbles else None, tumbles)


def _gone(rng: Generator, poses: list[Sprite]) -> Actor:
    thing = Thing(poses[0], _anywhere(rng))
    return Actor((None, thing if rng.random() < 0.2 else None, thing), False)


def _clutter(rng: Generator, stock: Stock) -> Actor:
    if rng.random() < 0.5:
        coin = Thing(stock.coins[rng.integers(len(stock.coins))], _anywhere(rng), 0.1)
        return Actor((coin, coin, coin if rng.random() < 0.7 else None), None)
    axes = (int(rng.integers(2, 6)), int(rng.integers(1, 3)))
    cover = cv2.ellipse(np.zeros((13, 13), np.float32), (6, 6), axes, rng.uniform(0, 180), 0, 360, (1,), -1)
    insect = Thing(Sprite(-6, -6, np.ones((13, 13, 3), np.float32) * any_colour(rng), cover), _anywhere(rng), 2)
    return Actor((insect, replace(insect, place=insect.place + step(rng, 0.3, 6)), None), False)
