"""Things that are no dice but pass for them. `unit` is the side of a die in pixels."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation import props, styles, textures
from glueckhaus_cam.simulation.geometry import NORMALS, Solid, rotation
from glueckhaus_cam.simulation.solids import Sprite
from glueckhaus_cam.simulation.textures import Array, Shape, any_colour, blend, blur, log_uniform, noise

Maker = Callable[[Generator, float], Sprite]


def domino(rng: Generator, like: styles.Style) -> styles.Style:
    """A domino whose halves are each as large as a die's face, in the material of `like`."""
    pip = like.faces[0]
    spread = rng.uniform(0.24, 0.29)
    halves = [np.array(styles.LAYOUTS[int(rng.integers(7))], np.complex64) * 1j * spread + side for side in (-0.5, 0.5)]
    blank = replace(pip, pips=np.zeros(0, np.complex64))
    top = replace(pip, pips=np.concatenate(halves), radius=min(pip.radius, 0.1))
    half = np.array([1, 0.5, 0.12 + like.bevel / 2], np.float32)
    like = replace(like, panel=None, stamp=False, divider=(0.025, 0.42))
    return replace(like, faces=(blank,) * 4 + (top, blank), half=half, bevel=0.06, ball=2, clear=0)


def dominoes(rng: Generator) -> list[Solid]:
    """A game under way: a chain with its doubles across it, tiles face down, and a player's row on edge."""
    material = replace(styles.modern_die(rng), flecks=0, halo=0)
    if rng.random() < 0.7:
        material = replace(material, veins=0, edges=0, glints=0)
    thickness, size = rng.uniform(0.13, 0.26), rng.uniform(0.75, 1.2)
    half = np.array([rng.uniform(0.95, 1.08), 0.5, thickness], np.float32)
    bevel, divider = thickness * rng.uniform(0.2, 0.8), (rng.uniform(0.015, 0.05), rng.uniform(0.28, 0.42))
    tiles = []
    heading = np.exp(1j * rng.uniform(0, 6.28)) * size
    for row in (-2.3, 0, 2.3):
        kind, along = rng.choice(["chain", "edge", "loose"], p=[0.45, 0.35, 0.2]), rng.uniform(-5, -3)
        while along < 3.5:
            style = replace(domino(rng, material), half=half, bevel=bevel, divider=divider)
            across = kind == "chain" and rng.random() < 0.3
            length = 1 if across else half[0] * 2 + (0 if kind == "chain" else rng.uniform(0, 0.5))
            at, along = complex(along + length / 2, row) * heading, along + length + 0.02
            spin = np.angle(heading) + across * np.pi / 2 + rng.normal(0, 0.02 if kind == "chain" else 0.3)
            roll = np.pi / 2 if kind == "edge" else np.pi * (kind == "loose" and rng.random() < 0.4)
            centre = np.array([at.real, at.imag, (0.5 if kind == "edge" else thickness) * size], np.float32)
            tiles.append(Solid(style, centre, rotation(NORMALS[4], spin) @ rotation(NORMALS[0], roll), size))
    return tiles


def floor(rng: Generator, shape: Shape, unit: float) -> Array:
    """Mottled carpet or a flowered cloth, often with a tray on it; or any surface, seen from much too near."""
    kind = rng.random()
    if kind > 0.8:
        return textures.any_surface(rng, shape, unit * rng.uniform(1.5, 3))
    surface = _carpet(rng, shape, unit) if kind < 0.45 else _flowers(rng, shape, unit)
    if rng.random() < 0.55:
        tray = np.zeros(shape, np.float32)
        middle, sides = rng.uniform(0.2, 0.8, 2) * shape, rng.uniform(0.5, 1.2, 2) * shape
        cv2.fillConvexPoly(tray, cv2.boxPoints((middle, sides, rng.uniform(0, 90))).astype(np.int32), (1,))
        surface = blend(surface, any_colour(rng), blur(tray, 1))
        surface = blend(surface, textures.felt(rng, shape, unit), blur(tray, unit * rng.uniform(0.05, 0.4)) > 0.9)
    return surface.astype(np.float32)


def _carpet(rng: Generator, shape: Shape, unit: float) -> Array:
    grain = unit * log_uniform(rng, 0.07, 0.3)
    surface = textures.felt(rng, shape, unit) * rng.uniform(0.15, 0.8)
    for _ in range(rng.integers(1, 5)):
        tufts = np.clip((noise(rng, shape, grain * rng.uniform(0.7, 1.4)) - rng.uniform(0.2, 1.5)) * 1.5, 0, 1)
        surface = blend(surface, any_colour(rng) * rng.uniform(0.5, 1), tufts)
    patches = 1 + noise(rng, shape, unit * rng.uniform(0.6, 2)) * rng.uniform(0, 0.3)
    return blur(surface * np.maximum(patches, 0.1)[..., None], rng.uniform(0.3, 1.6))


def _flowers(rng: Generator, shape: Shape, unit: float) -> Array:
    """Sprays of leaves and bunches of berries."""
    ground = 1 - (1 - any_colour(rng)) * rng.choice([0.25, 1])
    palette = [any_colour(rng) for _ in range(rng.integers(2, 6))]
    picture = np.full((*shape, 3), ground * 255, np.uint8)
    for _ in range(rng.integers(8, 45)):
        at, colour = rng.random(2) * shape, palette[rng.integers(len(palette))]
        length, roundness = unit * log_uniform(rng, 0.08, 0.8), rng.choice([1, rng.uniform(0.3, 0.7)])
        for _ in range(rng.integers(1, 9)):
            centre, degrees = (at + rng.normal(0, length * 1.3, 2)).astype(int).tolist(), rng.uniform(0, 180)
            for share, shade in ((1, rng.uniform(0.5, 1)), (rng.uniform(0.15, 0.8), rng.uniform(0.7, 1.5))):
                axes = (int(length * share), int(length * share * roundness))
                cv2.ellipse(picture, centre, axes, degrees, 0, 360, (colour * shade * 255).tolist(), -1, cv2.LINE_AA)
    shade = (1 + noise(rng, shape, unit * rng.uniform(0.1, 0.5)) * rng.uniform(0.02, 0.14)) / 255
    return blur(picture * shade[..., None], rng.uniform(0.4, 1.5))


def prop(rng: Generator) -> Maker:
    makers: list[Maker] = [_metal, _stud, _label, keys, _large_coin]
    return makers[rng.choice(len(makers), p=[0.25, 0.2, 0.17, 0.18, 0.2])]


def keys(rng: Generator, unit: float) -> Sprite:
    """Lettered tiles, or a corner of a keyboard."""
    pitch = int(unit * rng.uniform(0.8, 1.5))
    rows, columns = (1, 1) if rng.random() < 0.5 else (int(rng.integers(2, 4)), int(rng.integers(2, 5)))
    caps, letters = np.zeros((2, rows * pitch, columns * pitch), np.uint8)
    for row, column in np.ndindex(rows, columns):
        x, y = column * pitch, row * pitch
        caps[y + pitch // 10 : y + pitch * 9 // 10, x + pitch // 10 : x + pitch * 9 // 10] = 1
        counts = [1, 1, 2, 5] if rows > 1 else [2, 3, 4, 5]  # A lone tile with one letter would be a numeral die.
        count, corner = int(rng.choice(counts)), rng.uniform(0.15, 0.45, 2) * pitch + (x, y + pitch * 0.35)
        textures.lettering(rng, letters, (corner[0], corner[1]), pitch * rng.uniform(0.2, 0.42) / count**0.6, count)
    cap = any_colour(rng) * rng.choice([1, 0.15])
    colour = blend(blend(any_colour(rng), cap, caps), np.full(3, float(cap.mean() < 0.5)), letters / 255)
    return props.embossed(colour, caps, caps if rows == 1 else np.ones_like(caps), rng)


def oddment(rng: Generator, unit: float) -> Sprite:
    """A pen, a peg, a cable, a pebble or a scrap."""
    width = int(unit * rng.uniform(0.25, 1.3)) + 4
    length = int(width * rng.uniform(1, 1.6) if rng.random() < 0.5 else unit * rng.uniform(2, 6))
    y, x = np.mgrid[-1 : 1 : width * 1j, -1 : 1 : length * 1j].astype(np.float32) * 1.08
    power = rng.uniform(1.5, 8)
    inside = 1 - np.abs(x) ** (power * length / width) - np.abs(y) ** power
    inside += noise(rng, (width, length), width / 2) * rng.choice([0, 0.15])
    bands = noise(rng, (width, length), width * rng.uniform(0.2, 2)) > rng.uniform(0.3, 2)
    colour = blend(any_colour(rng), any_colour(rng), bands)
    if rng.random() < 0.35:
        label = np.zeros((width, length), np.uint8)
        textures.lettering(rng, label, (length * 0.15, width * 0.7), width * rng.uniform(0.2, 0.55), 8)
        colour = blend(colour, any_colour(rng), label / 255)
    return props.embossed(colour, np.sqrt(np.maximum(inside, 0)) * width * 0.12, inside > 0, rng)


def token(rng: Generator, unit: float) -> Sprite:
    """A round counter or a bottle top, with a name or a badge printed on it."""
    side = int(unit * rng.uniform(0.9, 2.4))
    ground = np.full(3, rng.uniform(0.75, 1)) if rng.random() < 0.4 else any_colour(rng)
    colour = np.full((side, side, 3), ground, np.float32)
    for _ in range(rng.integers(1, 4)):
        mask, height = np.zeros((side, side), np.uint8), side * rng.uniform(0.08, 0.25)
        at = (side * rng.uniform(0.1, 0.3), side * rng.uniform(0.4, 0.75))
        kind = rng.random()
        if kind < 0.6:
            textures.lettering(rng, mask, at, height, int(rng.integers(2, 7)))
        elif kind < 0.8:
            for x in np.linspace(at[0], side - at[0], rng.integers(4, 9)):
                cv2.line(mask, (int(x), int(at[1])), (int(x + side * 0.05), int(at[1])), (255,), max(1, side // 25))
        else:
            cv2.circle(mask, (side // 2,) * 2, int(side * rng.uniform(0.25, 0.45)), (255,), max(1, side // 20))
        colour = blend(colour, any_colour(rng), blur(mask / np.float32(255), 0.6)).astype(np.float32)
    y, x = np.mgrid[-1.05 : 1.05 : side * 1j, -1.05 : 1.05 : side * 1j].astype(np.float32)
    return Sprite(-side // 2, -side // 2, colour, np.clip((1 - np.hypot(x, y)) * side / 2, 0, 1))


def _large_coin(rng: Generator, unit: float) -> Sprite:
    coin = props.coin(rng, unit * rng.uniform(1, 3.5))
    return replace(coin, colour=coin.colour + _sparkle(rng, coin.cover.shape, unit)[..., None] * rng.uniform(0, 0.6))


def _metal(rng: Generator, unit: float) -> Sprite:
    """A key, a buckle or a bearing, with holes and sparkles."""
    thing = oddment(rng, unit * rng.uniform(1, 2.5))
    shape, holes = thing.cover.shape, np.zeros(thing.cover.shape, np.float32)
    for _ in range(rng.integers(0, 6)):
        box = (rng.random(2) * shape[::-1], rng.uniform(0.15, 0.9, 2) * unit, rng.uniform(0, 90))
        cv2.fillConvexPoly(holes, cv2.boxPoints(box).astype(np.int32), (1,))
    holes = np.clip(blur(holes, rng.uniform(1, 4)) * 4 - 1.5, 0, 1)
    shade = thing.colour.mean(2) * (1 - holes * 0.85) + np.gradient(blur(holes, 1), axis=0) * rng.normal(0, 2)
    shade += _sparkle(rng, shape, unit) * rng.uniform(0.1, 0.8)
    return replace(thing, colour=np.maximum(shade, 0)[..., None] * textures.hsv(0.12, rng.uniform(0, 0.4), 1))


def _stud(rng: Generator, unit: float) -> Sprite:
    """A press stud, a rivet or a glass bead, which mirrors the room."""
    side = int(unit * rng.uniform(0.45, 1.2))
    y, x = np.mgrid[-1.1 : 1.1 : side * 1j, -1.1 : 1.1 : side * 1j].astype(np.float32)
    inside = 1 - x * x - y * y
    room = noise(rng, (side, side), side * rng.uniform(0.25, 0.6)) * 0.2 + np.sqrt(np.maximum(inside, 0)) * 0.6
    lamp = np.exp(-((x - rng.normal(0, 0.3)) ** 2 + (y - rng.normal(0, 0.3)) ** 2) * rng.uniform(8, 40))
    colour = np.maximum(room, 0.05)[..., None] * any_colour(rng) + lamp[..., None] * rng.uniform(0.3, 1)
    return Sprite(-side // 2, -side // 2, colour.astype(np.float32), np.clip(inside * side / 3, 0, 1))


def _label(rng: Generator, unit: float) -> Sprite:
    rows, columns = int(unit * rng.uniform(0.7, 2)), int(unit * rng.uniform(1, 4))
    mask, height = np.zeros((rows, columns), np.uint8), rows * rng.uniform(0.15, 0.6)
    for y in np.arange(height * 1.4, rows, height * 1.6):
        textures.lettering(rng, mask, (rng.uniform(0.03, 0.3) * columns, float(y)), height, int(rng.integers(2, 12)))
    paper = any_colour(rng)
    colour = blend(paper, np.full(3, float(paper.mean() < 0.5)), mask / 255).astype(np.float32)
    return Sprite(-columns // 2, -rows // 2, colour, np.ones((rows, columns), np.float32))


def _sparkle(rng: Generator, shape: tuple[int, ...], unit: float) -> Array:
    grain = noise(rng, (shape[0], shape[1]), unit * log_uniform(rng, 0.05, 0.2))
    sparkle: Array = np.clip(grain - rng.uniform(0.5, 1.6), 0, 1)
    return sparkle
