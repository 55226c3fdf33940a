"""One random training scene from a seed, with the truth about it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation import props, solids, styles
from glueckhaus_cam.simulation.geometry import NORMALS, Light, Solid, Viewpoint, direction, rotation, unit
from glueckhaus_cam.simulation.textures import Array, any_surface, blend, blur, log_uniform, noise
from glueckhaus_cam.vision.dice.networks import COCKED, NOT_PIPS
from training import drills, hands, lookalikes

SIDE = 288  # Pixels.
DIE_PX = 42
UNCLEAR = -1  # A die too near the line between readable and not to be taught as either.
READABLE_DEGREES = 41  # A flat die seen more aslant shows a side as plainly as its top.
COCKED_DEGREES = 33  # A leaning die that faces the camera more squarely looks like a flat one.
PIP_SITES = [complex(x, y) for x in (-0.27, 0, 0.27) for y in (-0.27, 0, 0.27)]
FACE_GRID = np.array([complex(x, y) for x in np.linspace(-0.25, 0.25, 5) for y in np.linspace(-0.25, 0.25, 5)])
FACE_RIM = [site * 1.3 for site in PIP_SITES]


@dataclass(frozen=True)
class LabelledScene:
    picture: Array
    # Rows of x, y, size, class (the face less one, COCKED, NOT_PIPS or UNCLEAR), then as (x, y) from the die's middle:
    # the normal of its face, six places on its pips, and six between them.
    dice: Array
    decoys: Array  # Rows of x, y, size: places that might be taken for a die.


def scene(seed: int, drill: bool = False) -> LabelledScene:
    rng = np.random.default_rng(seed)
    view, light = any_view(rng), Light.random(rng)
    picture = drills.floor(rng, (SIDE, SIDE), DIE_PX) if drill and rng.random() < 0.5 else any_floor(rng)
    decoys = _scatter_props(rng, picture, light, _any_prop, 0.45)
    dominoes = _dominoes(rng) if rng.random() < 0.13 else []
    any_die = drills.die if drill else styles.any_die
    dice = scatter_dice(rng, view, dominoes, drill, any_die) if rng.random() < (0.68 if drill else 0.8) else []
    return photograph(rng, picture, view, light, dice, dominoes, decoys)


def cluttered_scene(seed: int) -> LabelledScene:
    """Dice among the things that are most like them, or those things alone."""
    rng = np.random.default_rng(seed)
    game = rng.random() < 0.3
    view, light = any_view(rng, rng.uniform(0, 58) if game else None), Light.random(rng)
    picture = lookalikes.floor(rng, (SIDE, SIDE), DIE_PX) if rng.random() < 0.55 else any_floor(rng)
    decoys = [] if game else _scatter_props(rng, picture, light, lookalikes.prop, 0.6)
    dominoes = lookalikes.dominoes(rng) if game else []
    dominoes = [tile for tile in dominoes if np.abs(view.project(tile.centre[None]) - SIDE / 2).max() < SIDE / 2]
    dice = []
    if not game and rng.random() < 0.72:
        dice = drills.block(rng) if rng.random() < 0.25 else scatter_dice(rng, view, [], True, drills.flashed_die)
    return photograph(rng, picture, view, light, dice, dominoes, decoys)


def overhead_scene(seed: int) -> LabelledScene:
    """What a table's camera sees: dice from above, many of them cocked, among coins and counters."""
    rng = np.random.default_rng(seed)
    view, light = any_view(rng, rng.uniform(0, 20)), Light.random(rng)
    picture = any_floor(rng)
    decoys = _scatter_props(rng, picture, light, lambda _: lookalikes.token if rng.random() < 0.6 else props.coin, 0.5)
    dice = scatter_dice(rng, view, [], False, drills.polished_die, cocked=0.3)
    return photograph(rng, picture, view, light, dice, [], decoys)


def photograph(
    rng: Generator,
    picture: Array,
    view: Viewpoint,
    light: Light,
    dice: list[Solid],
    dominoes: list[Solid],
    decoys: list[list[float]],
    truth: Callable[[Solid, Viewpoint, Array], list[float]] | None = None,
) -> LabelledScene:
    for solid in dice + dominoes:
        for shadow in solids.shadows(solid, view, light):
            shadow.paint(picture)
    owner = np.full((SIDE, SIDE), -1)
    everything = dice + dominoes
    for index in np.argsort([-np.linalg.norm(solid.centre - view.eye) for solid in everything]):
        _paint(solids.render(everything[index], view, light, rng), picture, owner, index)
    if dice and rng.random() < 0.16:
        _reach_in(rng, view.project(dice[0].centre[None])[0], picture, owner)
    for tile in dominoes:
        decoys += [[x, y, DIE_PX * tile.size] for x, y in view.project(tile.on_side(4, [-0.5, 0.5]))]
    rows = [(truth or _truth)(die, view, owner == index) for index, die in enumerate(dice)]
    return LabelledScene(_expose(rng, picture), np.array(rows).reshape(-1, 30), np.array(decoys).reshape(-1, 3))


def any_view(rng: Generator, degrees: float | None = None, azimuth: float | None = None) -> Viewpoint:
    slant = np.radians(min(abs(rng.normal(0, 19)), 48) if degrees is None else degrees)
    azimuth = rng.uniform(0, 6.28) if azimuth is None else azimuth
    squeeze = np.cos(slant) if rng.random() < 0.75 else 1  # The corner of a wide picture is not foreshortened.
    along = direction(np.pi / 2, azimuth)[:2]
    matrix = np.eye(2) - (1 - squeeze) * np.outer(along, along)
    matrix *= DIE_PX / np.sqrt(np.linalg.det(matrix))
    return Viewpoint((SIDE, SIDE), direction(slant, azimuth) * log_uniform(rng, 9, 50), matrix)


def any_floor(rng: Generator) -> Array:
    """A surface, often with a tray's wall and something else beyond it."""
    picture = any_surface(rng, (SIDE, SIDE), DIE_PX)
    if rng.random() < 0.4:
        y, x = np.mgrid[:SIDE, :SIDE].astype(np.float32) - rng.uniform(0.2, 0.8, (2, 1, 1)).astype(np.float32) * SIDE
        beyond = np.hypot(x, y) if rng.random() < 0.4 else np.maximum(np.abs(x), np.abs(y))
        beyond = (beyond - SIDE * rng.uniform(0.25, 0.55)) / DIE_PX
        wall = rng.uniform(0, 1.2)
        picture *= (1 - np.exp(-np.abs(beyond) * rng.uniform(2, 10)) * rng.uniform(0, 0.6))[..., None]
        picture *= np.where(beyond > 0, rng.uniform(0.4, 1.4), 1).astype(np.float32)[..., None]
        picture = blend(picture, any_surface(rng, (SIDE, SIDE), DIE_PX), np.clip((beyond - wall) * DIE_PX, 0, 1))
    if rng.random() < 0.2:
        sheen = np.maximum(noise(rng, (SIDE, SIDE), SIDE / 2), 0) * rng.uniform(0.1, 0.5)
        picture += (sheen * (1 + noise(rng, (SIDE, SIDE), rng.uniform(1, 5)) * rng.uniform(0, 0.4)))[..., None]
    return picture


def _any_prop(rng: Generator) -> lookalikes.Maker:
    makers: list[lookalikes.Maker] = [props.coin, lookalikes.oddment, lookalikes.keys]
    return makers[rng.choice(3, p=[0.45, 0.37, 0.18])]


def _scatter_props(
    rng: Generator, picture: Array, light: Light, choose: Callable[[Generator], lookalikes.Maker], odds: float
) -> list[list[float]]:
    decoys = []
    towards = light.lamps[0].towards
    for _ in range(rng.integers(1, 8) if rng.random() < odds else 0):
        make = choose(rng)
        x, y = rng.uniform(0, SIDE, 2)
        sprite = props.moved(props.turned(make(rng, DIE_PX), rng.uniform(0, 360)), x, y)
        props.drop_shadow(sprite, -towards[:2] * rng.uniform(2, 9), rng.uniform(1, 3), 1 - light.ambient).paint(picture)
        sprite.paint(picture)
        decoys.append([x, y, float(np.clip(min(sprite.cover.shape) * 0.65, DIE_PX * 0.7, DIE_PX * 1.6))])
    return decoys


def _dominoes(rng: Generator) -> list[Solid]:
    material, size = styles.modern_die(rng), rng.uniform(0.8, 1.2)
    at, heading, tiles = rng.uniform(-2.5, 2.5, 2), rng.uniform(0, 6.28), []
    for _ in range(rng.integers(2, 8)):
        side = int(rng.choice([4, 5, 2], p=[0.75, 0.08, 0.17]))  # Face up, face down, or on its edge.
        spin = heading + (np.pi / 2 if side == 2 else 0) + rng.normal(0, 0.04)
        tiles.append(Solid.resting(lookalikes.domino(rng, material), side, at, spin, size=size))
        step = rng.choice([2.03, 1.05j, 1.53 + 0.5j, 2.3j], p=[0.45, 0.2, 0.2, 0.15])
        heading += np.pi / 2 * (step == 1.53 + 0.5j)
        move = step * np.exp(1j * spin) * size
        at = at + np.array([move.real, move.imag])
    return tiles


def scatter_dice(
    rng: Generator,
    view: Viewpoint,
    dominoes: list[Solid],
    drill: bool,
    any_die: Callable[[Generator], styles.Style],
    cocked: float = 0.1,
) -> list[Solid]:
    dice: list[Solid] = []
    style, matching = any_die(rng), rng.random() < (0.35 if drill else 0.2)
    aligned = rng.random() < (0.4 if matching else 0.08)  # Rows of matching dice must not pass for dominoes.
    crowding = 0.85 if aligned else rng.choice([0.1, 0.35, 0.8])
    for _ in range(rng.integers(0, 4) if dominoes else rng.integers(5, 16)):
        style = style if matching else any_die(rng)
        size = 1 if matching else log_uniform(rng, 0.82, 1.2)
        spin = rng.normal(0, 0.03) if aligned else rng.uniform(0, 6.28)
        lean = None
        if rng.random() < cocked:
            lean = rotation(direction(np.pi / 2, rng.uniform(0, 6.28)), np.radians(rng.uniform(25, 58)))
        for _ in range(12):
            at = view.floor(rng.uniform(0.07, 0.93, (1, 2)) * SIDE)[0]
            if dice and rng.random() < crowding:
                heading = rng.integers(4) * np.pi / 2 if aligned else rng.uniform(0, 6.28)
                at = dice[rng.integers(len(dice))].centre[:2] + direction(np.pi / 2, heading)[:2] * rng.uniform(
                    0.98, 1.1 if aligned else 1.35
                )
            side = drills.side_up(rng, style) if drill else int(rng.integers(6))
            die = Solid.resting(style, side, at, spin, lean, size)
            if not any(_overlap(die, other) for other in dice + dominoes):
                dice.append(die)
                break
    if dice and rng.random() < 0.06:
        upper = Solid.resting(
            styles.any_die(rng), 4, dice[-1].centre[:2] + rng.normal(0, 0.25, 2), rng.uniform(0, 6.28)
        )
        dice.append(replace(upper, centre=upper.centre + NORMALS[4] * dice[-1].size))
    return dice


def _overlap(one: Solid, other: Solid) -> bool:
    if np.abs(one.centre - other.centre).max() > 2.2:
        return False
    hulls = [cv2.convexHull(solid.outline()[:, :2].astype(np.float32)) for solid in (one, other)]
    return bool(cv2.intersectConvexConvex(hulls[0], hulls[1])[0] > 0.01)


def _paint(sprite: solids.Sprite, picture: Array, owner: Array, index: int) -> None:
    sprite.paint(picture)
    there, here = sprite.windows((SIDE, SIDE))
    owner[there][sprite.cover[here] > 0.5] = index


def _reach_in(rng: Generator, target: Array, picture: Array, owner: Array) -> None:
    if rng.random() < 0.35:
        thing = hands.pinching_hand(rng, DIE_PX)
    else:
        thing = props.hand(rng, DIE_PX, int(rng.integers(1, 5)), 1) if rng.random() < 0.8 else props.coin(rng, DIE_PX)
        target = target + rng.normal(0, DIE_PX * 0.35, 2)
    sprite = props.moved(props.turned(thing, rng.uniform(0, 360)), *target)
    props.drop_shadow(sprite, rng.normal(0, 12, 2), rng.uniform(3, 12), rng.uniform(0.1, 0.5)).paint(picture)
    _paint(sprite, picture, owner, -1)


def _truth(die: Solid, view: Viewpoint, visible: Array) -> list[float]:
    side = die.top_side
    normal = die.turn @ NORMALS[side]
    aslant = np.degrees(np.arccos(min(1, normal @ unit(view.eye - die.centre))))
    facing = int(np.argmax(NORMALS @ die.turn.T @ (view.eye - die.centre)))
    flat, covered = normal[2] > 0.99, hidden(die, view, visible, PIP_SITES)
    if covered or (aslant > READABLE_DEGREES + 3 if flat else aslant > COCKED_DEGREES):
        label = COCKED if facing == side or covered else UNCLEAR
    else:
        clear = flat and aslant < READABLE_DEGREES and hidden(die, view, visible, FACE_RIM) < 4
        label = die.face - 1 if clear else UNCLEAR
    if die.style.faces[facing].mark is not None and covered < 2:
        label = NOT_PIPS
    return truth_row(die, view, facing, label, covered)


def hidden(die: Solid, view: Viewpoint, visible: Array, spots: list[complex]) -> int:
    """How many of these spots on the die's top cannot be seen."""
    pixels = view.project(die.on_side(die.top_side, spots)).round().astype(int)
    return sum(not (0 <= x < SIDE and 0 <= y < SIDE and visible[y, x]) for x, y in pixels)


def truth_row(die: Solid, view: Viewpoint, facing: int, label: int, covered: int) -> list[float]:
    """A row of `LabelledScene.dice`, about the side `facing`."""
    middle = die.on_side(facing, [0])
    x, y = view.project(middle)[0]
    size = DIE_PX * die.size * view.eye[2] / (view.eye[2] - die.centre[2] - die.size / 2)
    pips = die.style.faces[facing].pips
    blanks = FACE_GRID[np.argsort(-np.abs(FACE_GRID - pips[:, None]).min(0))[:6]]
    marks = np.vstack(
        [middle + die.turn @ NORMALS[facing] * die.size, die.on_side(facing, [*np.resize(pips, 6), *blanks])]
    )
    # A negative size marks a die that is all but hidden.
    return [x, y, size if covered < 6 else -size, label, *(view.project(marks) - (x, y)).ravel()]


def _expose(rng: Generator, picture: Array) -> Array:
    shade = 1 + noise(rng, (SIDE, SIDE), SIDE * rng.uniform(0.4, 1)) * rng.uniform(0, 0.18)
    if rng.random() < 0.25:  # The shadow of a tent pole or a passer-by.
        edge = (noise(rng, (SIDE, SIDE), SIDE * rng.uniform(0.2, 0.7)) > 0.3).astype(np.float32)
        shade *= 1 - blur(edge, log_uniform(rng, 1, 14)) * rng.uniform(0.2, 0.65)
    return cv2.convertScaleAbs(np.maximum(picture * shade[..., None], 0), alpha=255 * rng.uniform(0.75, 1.1))
