"""Three thumbnails of one scene (now, a moment before, and the floor as remembered), and what the first one shows.

Lengths are in die widths, and places are complex numbers.
"""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation import props
from glueckhaus_cam.simulation.textures import Array, blur, log_uniform, noise
from glueckhaus_cam.vision.throws.network import MAP_CELL_PX, Maps, motion_input
from training.motion.actors import BEFORE, FIELD, FLOOR, NOW, SIDE, Actor, Thing, cast, step
from training.motion.arms import Arm
from training.motion.stock import FLOOR_PX, UNIT, Stock

DRAWN_PX = 2 * SIDE
CELLS = SIDE // MAP_CELL_PX
CELL_PLACES = ((np.mgrid[:CELLS, :CELLS] + 0.5).T @ [1j, 1]).T * FIELD / CELLS
MAPS = len(Maps._fields)
CAUTION = 2  # To say that a die in a hand rolls is so many times worse than to miss a roll.


def drawn(rng: Generator, stock: Stock) -> tuple[Array, Array]:
    """The three pictures, and the maps followed by their weights."""
    floor = stock.floors[rng.integers(len(stock.floors))]
    arms, actors = cast(rng, stock, floor[::16, ::16].mean((0, 1)))
    return _filmed(rng, floor, arms, actors), _targets(arms, actors)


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
        exposure = np.exp(rng.normal(0, rng.choice([0.01, 0.05, 0.25, 1.2], p=[0.36, 0.36, 0.25, 0.03])))
        grain = cv2.randn(np.empty((SIDE, SIDE * 3), np.float32), 0, strength * share).reshape(SIDE, SIDE, 3)
        seen.append(cv2.add(cv2.transform(np.ascontiguousarray(picture), mixing * exposure), grain, dtype=cv2.CV_8U))
    return motion_input(*seen), targets.astype(np.float32)


def _filmed(rng: Generator, floor: Array, arms: list[Arm | None], actors: list[Actor]) -> Array:
    sun, depth, softness = step(rng, 0.15, 1.3), rng.uniform(0.05, 0.68), log_uniform(rng, 0.3, 5)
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
        arm_shade = arm.outline(DRAWN_PX, UNIT, arm_shadow) if arm else np.zeros_like(shadows)
        picture = _lit(bare, 1 - blur(np.maximum(shadows, arm_shade), softness) * np.float32(depth / 255))
        for thing in things:
            _paint(picture, thing, 1 - depth * _value_at(arm_shade, thing.place))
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


def _targets(arms: list[Arm | None], actors: list[Actor]) -> Array:
    covers = [arm.outline(DRAWN_PX, UNIT) if arm else np.zeros((DRAWN_PX, DRAWN_PX), np.uint8) for arm in arms[:2]]
    targets = np.zeros((2, MAPS, CELLS, CELLS), np.float32)
    maps, weights = Maps(*targets[0]), Maps(*targets[1])
    maps.hand[:] = cv2.resize(covers[NOW], (CELLS, CELLS), interpolation=cv2.INTER_AREA) / 255
    weights.hand[:] = 0.4 + 2 * cv2.dilate(maps.hand, None) * (1 - cv2.erode(maps.hand, None))  # Fingers above all.
    weights.die[:] = weights.rolling[:] = weights.tumbling[:] = 1 + maps.hand  # A fingertip must not pass for a die.
    for actor in actors:
        if not (thing := actor.moments[NOW]):
            continue
        distance = np.abs(CELL_PLACES - thing.place)
        hidden = 0 if thing.on_top else _value_at(covers[NOW], thing.place)
        if hidden > 0.85:
            continue
        if (before := actor.moments[BEFORE]) and _value_at(covers[BEFORE], thing.place) > 0.5:  # It is uncovered.
            seen_before = _value_at(covers[BEFORE], before.place) < 0.5
            actor = actor if seen_before else replace(actor, rolling=False, tumbling=False)
        for name in ("die", "rolling", "tumbling"):
            answer, chance, weight = (getattr(each, name) for each in (actor, maps, weights))
            if answer is None or (answer and hidden > 0.55):
                weight[distance < 0.7] = 0
            elif answer:
                weight[distance < 0.55] = 0
                chance[distance < 0.3], weight[distance < 0.3] = 1, 3
            elif actor.die:
                weight[distance < 0.3] = 3 * CAUTION
    return targets.reshape(-1, CELLS, CELLS).astype(np.float16)
