"""Scenes of the kinds that plain scenes lack: dice without pips, dim, worn and unpainted dice, and game boards."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation import props, styles, textures
from glueckhaus_cam.simulation.geometry import Light, Solid, Viewpoint
from glueckhaus_cam.simulation.styles import Style
from glueckhaus_cam.simulation.textures import Array, blend, hsv, noise
from glueckhaus_cam.vision.dice.networks import NOT_PIPS
from training import drills, game_boards, numerals, scenes
from training.scenes import DIE_PX, SIDE, LabelledScene


def scene(seed: int) -> LabelledScene:
    rng = np.random.default_rng(seed)
    kinds = (_without_pips, _polyhedra, _dim, _unpainted, _board)
    view, light = scenes.any_view(rng, min(abs(rng.normal(0, 16)), 38)), Light.random(rng)
    return kinds[rng.choice(len(kinds), p=[0.27, 0.1, 0.25, 0.12, 0.26])](rng, view, light)


def glossy_scene(seed: int) -> LabelledScene:
    """Glints beside a one or a two, which must not pass for the strokes of a numeral."""
    rng = np.random.default_rng(seed)

    def any_die(rng: Generator) -> Style:
        style = (drills.flashed_die if rng.random() < 0.5 else drills.polished_die)(rng)
        light = str(rng.choice(["loops", "glints", "sheen"], p=[0.5, 0.35, 0.15]))
        faces = (style.faces[0], *style.faces[1:5], style.faces[0] if rng.random() < 0.7 else style.faces[5])
        return replace(style, faces=faces, **{light: rng.uniform(0.5, 1)})  # type: ignore[arg-type]

    view, light = scenes.any_view(rng, rng.uniform(0, 30)), Light.random(rng)
    picture = textures.felt(rng, (SIDE, SIDE), DIE_PX).astype(np.float32)
    return scenes.photograph(
        rng, picture, view, light, scenes.scatter_dice(rng, view, [], False, any_die, 0)[:7], [], []
    )


def worn_scene(seed: int) -> LabelledScene:
    """Pips that have lost their paint, which are still pips; and scratches and grain, which are not."""
    rng = np.random.default_rng(seed)

    def any_die(rng: Generator) -> Style:
        if rng.random() < 0.65:
            return replace(styles.period_die(rng), flecks=rng.uniform(0, 0.65), veins=rng.uniform(0.3, 1))
        style = drills.die(rng)
        kept = np.where(rng.random((6, 6)) < 0.2, rng.uniform(0.15, 0.6, (6, 6)), rng.uniform(0.6, 1, (6, 6)))
        faces = tuple(replace(face, paint=paint) for face, paint in zip(style.faces, kept, strict=True))
        return replace(style, faces=faces, dent=max(style.dent, 0.5), flecks=0, clear=0, veins=style.veins * 0.3)

    view, light = scenes.any_view(rng, rng.uniform(0, 36)), Light.random(rng)
    dice = scenes.scatter_dice(rng, view, [], False, any_die, cocked=0.05)
    return scenes.photograph(rng, scenes.any_floor(rng), view, light, dice, [], [])


def _without_pips(rng: Generator, view: Viewpoint, light: Light) -> LabelledScene:
    def any_die(rng: Generator) -> Style:
        kind = rng.random()
        return (numerals.numeral_die if kind < 0.62 else numerals.emblem_die if kind < 0.85 else drills.die)(rng)

    dice = scenes.scatter_dice(rng, view, [], False, any_die, cocked=0.04)
    return scenes.photograph(rng, scenes.any_floor(rng), view, light, dice, [], [])


def _polyhedra(rng: Generator, view: Viewpoint, light: Light) -> LabelledScene:
    picture, rows = scenes.any_floor(rng), []
    for x, y in _places(rng, 3):
        sprite = props.moved(numerals.polyhedron(rng, DIE_PX, light), x, y)
        for lamp in light.lamps:
            offset = -lamp.towards[:2] * DIE_PX * 0.5
            props.drop_shadow(sprite, offset, lamp.softness * DIE_PX + 1, lamp.strength * 0.7).paint(picture)
        sprite.paint(picture)
        rows.append([x, y, DIE_PX, NOT_PIPS, *[0] * 26])
    return replace(scenes.photograph(rng, picture, view, light, [], [], []), dice=np.array(rows))


def _places(rng: Generator, across: int) -> list[Array]:
    """Pixels on a loose grid."""
    return [(np.array(cell) + rng.uniform(0.35, 0.65, 2)) * SIDE / across for cell in np.ndindex(across, across)]


def _dim(rng: Generator, view: Viewpoint, light: Light) -> LabelledScene:
    """Dice of nearly the floor's own colour, mostly black, in dishes. An empty dish is a decoy."""
    ground = hsv(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.05, 0.35))
    ground = ground if rng.random() < 0.8 else 1 - ground * 0.6
    picture = scenes.any_floor(rng)
    picture = blend(picture, ground, np.full((SIDE, SIDE), rng.choice([1, 0.9, 0.6]), np.float32))
    dice, decoys, across = [], [], int(rng.choice([2, 3]))
    for place in _places(rng, across):
        if rng.random() < 0.7:
            radius = rng.uniform(0.75, 3.3 / across)
            _dish(rng, picture, place + rng.normal(0, (radius - 0.6) * DIE_PX * 0.3, 2), radius * DIE_PX, ground)
            decoys.append([*place, radius * DIE_PX * 2])
        if rng.random() < 0.85:
            style = _dim_die(rng, ground)
            odds = np.array([2.0 if len(face.pips) < 3 else 1 for face in style.faces])
            side = int(rng.choice(6, p=odds / odds.sum()))
            dice.append(Solid.resting(style, side, view.floor(place[None])[0], rng.uniform(0, 6.28)))
    return scenes.photograph(rng, picture.astype(np.float32), view, light, dice, [], decoys)


def _dim_die(rng: Generator, ground: Array) -> Style:
    style, dark = drills.polished_die(rng), ground.mean() < 0.5
    ink = hsv(rng.random(), rng.uniform(0, 0.25), rng.uniform(0.5, 1) if dark else rng.uniform(0.03, 0.3))
    closer = rng.uniform(0.8, 1)  # Sharp-edged dice often have their pips well inside the face.
    least = float(np.abs(style.faces[3].pips).max()) * rng.uniform(0.15, 0.33)
    faces = tuple(
        replace(face, colour=ink, pips=face.pips * closer, radius=max(face.radius, least) * closer)
        for face in style.faces
    )
    colour = ground * (rng.uniform(0.15, 1.1) if dark else rng.uniform(0.9, 1.1))
    style = replace(style, faces=faces, colour=colour, veins=0, flecks=0, clear=0, panel=None, rings=0, stamp=False)
    style = replace(style, glints=style.glints * 0.3, sheen=style.sheen * 0.2, edges=style.edges * 0.2, halo=0)
    return replace(style, gloss=style.gloss * rng.random(), ball=style.ball if rng.random() < 0.5 else 1)


def _dish(rng: Generator, picture: Array, middle: Array, radius: float, ground: Array) -> None:
    """A turned bowl or a cup: a floor, and rings that grow lighter or darker towards the rim."""
    y, x = np.mgrid[:SIDE, :SIDE].astype(np.float32)
    out = np.hypot(x - middle[0], y - middle[1]) / radius
    rings = np.interp(out, np.linspace(rng.uniform(0.6, 1), 1.4, 9), [0, *rng.normal(0.5, 0.35, 8)])
    shade = np.exp(rings * rng.uniform(-0.7, 1.5) + noise(rng, (SIDE, SIDE), radius) * 0.12).astype(np.float32)
    picture[:] = blend(picture, ground * shade[..., None], np.clip((1.4 - out) * radius, 0, 1))


def _unpainted(rng: Generator, view: Viewpoint, light: Light) -> LabelledScene:
    def any_die(rng: Generator) -> Style:
        """Its pips are bare hollows, which show only by their shade."""
        style = drills.polished_die(rng)
        colour = style.colour if style.colour.mean() > 0.4 else hsv(rng.random(), rng.uniform(0, 0.3), 0.85)
        hollow = colour * rng.uniform(0.55, 0.9)
        faces = tuple(replace(face, colour=hollow, radius=max(face.radius, 0.085)) for face in style.faces)
        style = replace(style, faces=faces, colour=colour, dent=rng.uniform(0.6, 1.6), rings=0, wear=0, panel=None)
        return replace(style, veins=0, flecks=0, clear=0, glints=0, sheen=0, halo=0, stamp=False)

    picture = textures.wood(rng, (SIDE, SIDE), DIE_PX * 2) if rng.random() < 0.3 else scenes.any_floor(rng)
    dice = scenes.scatter_dice(rng, view, [], False, any_die, cocked=0.04)
    return scenes.photograph(rng, picture.astype(np.float32), view, light, dice, [], [])


def _board(rng: Generator, view: Viewpoint, light: Light) -> LabelledScene:
    picture, squares = game_boards.board(rng, (SIDE, SIDE), DIE_PX)
    dice = scenes.scatter_dice(rng, view, [], False, styles.any_die)[:3] if rng.random() < 0.3 else []
    return scenes.photograph(rng, picture, view, light, dice, [], squares)
