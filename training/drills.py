"""More of what the reader confuses most. The later shards are drawn with these."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation import styles, textures
from glueckhaus_cam.simulation.geometry import Solid
from glueckhaus_cam.simulation.styles import Face, Style
from glueckhaus_cam.simulation.textures import Array, Shape, log_uniform

FINE_SURFACES = (textures.cells, textures.wood, textures.leather, textures.speckles, textures.weave)


def die(rng: Generator) -> Style:
    """Narrow sixes, which pass for fives; glints, which pass for pips; and sharp edges, which pass for dominoes."""
    style = styles.any_die(rng)
    if rng.random() < 0.15:
        style = max((styles.modern_die(rng) for _ in range(4)), key=lambda s: bool(s.panel) + s.clear / 2)
    if rng.random() < 0.2:
        style = replace(style, glints=rng.uniform(0.6, 1), halo=rng.uniform(0, 0.6) * (rng.random() < 0.4))
    if rng.random() < 0.15:
        style = replace(style, ball=1, bevel=rng.uniform(0.01, 0.07))
    if rng.random() < 0.3:
        style = replace(style, dent=rng.uniform(0.6, 1.3), gloss=rng.uniform(0.8, 1.5))
    return replace(style, faces=tuple(_narrowed(rng, face) if len(face.pips) == 6 else face for face in style.faces))


def flashed_die(rng: Generator) -> Style:
    """Loops of light, which pass for a middle pip; glitter, which passes for more; and pips that hardly show."""
    style, kind = die(rng), rng.random()
    if kind < 0.4 and not style.rings:
        return replace(style, loops=rng.uniform(0.6, 1.1), veins=style.veins * rng.random())
    if kind < 0.55:
        return replace(style, clear=rng.uniform(0.3, 1), flecks=rng.uniform(0, 0.9), gloss=rng.uniform(0.7, 1.5))
    if kind < 0.62:
        faded = rng.uniform(0.5, 0.8)
        faces = tuple(replace(face, colour=face.colour + (style.colour - face.colour) * faded) for face in style.faces)
        return replace(style, faces=faces, veins=0, flecks=0, clear=0, panel=None)
    return style


def polished_die(rng: Generator) -> Style:
    """A large one in a ring of light, which passes for a stud; an upright two; and clear dice with their ghosts."""
    style = die(rng)
    if style.rings or style.panel or rng.random() < 0.45:
        return style
    if rng.random() < 0.6:
        style = replace(style, faces=tuple(_enlarged(rng, face) for face in style.faces))
    if rng.random() < 0.45 and style.faces[1].colour.mean() > style.colour.mean():
        style = replace(style, clear=rng.uniform(0.5, 1), veins=0, gloss=rng.uniform(0.5, 1.3))
    return replace(style, sheen=rng.uniform(0.1, 0.9) * (rng.random() < 0.7))


def _enlarged(rng: Generator, face: Face) -> Face:
    if len(face.pips) == 1:
        return replace(face, radius=rng.uniform(0.11, 0.24))
    if len(face.pips) == 2 and rng.random() < 0.6:
        return replace(face, pips=np.array([-1, 1], np.complex64) * rng.uniform(0.17, 0.26))
    return face


def block(rng: Generator) -> list[Solid]:
    """Matching dice pushed together in pairs and rows, as dominoes lie."""
    style = styles.modern_die(rng)
    if rng.random() < 0.6:
        style = replace(style, ball=1, bevel=rng.uniform(0.02, 0.1), clear=0, veins=0)
    heading, dice = np.exp(1j * rng.uniform(0, 6.28)), []
    for group in (-1.6 - 1.4j, 1.6 - 1.4j, 1.5j):
        for place in [0, 1, 1j, 1 + 1j][: rng.choice([2, 2, 3, 4])]:
            at = (group + (place - 0.5 - 0.5j) * rng.uniform(1.01, 1.04) + rng.normal(0, 0.008)) * heading
            spin = np.angle(heading) + rng.normal(0, 0.02) + rng.integers(4) * np.pi / 2
            dice.append(Solid.resting(style, int(rng.integers(6)), np.array([at.real, at.imag]), spin))
    return dice


def side_up(rng: Generator, style: Style) -> int:
    odds = np.array([1.8 if len(face.pips) == 6 else 1 for face in style.faces])
    return int(rng.choice(6, p=odds / odds.sum()))


def _narrowed(rng: Generator, six: Face) -> Face:
    across = six.pips[5] / abs(six.pips[5])
    pips = six.pips / across
    half_length = float(np.abs(pips.imag).max()) * rng.uniform(1, 1.12)
    half_width = max(half_length * rng.uniform(0.52, 0.9), six.radius * 1.15)
    pips = np.sign(pips.real) * half_width + 1j * pips.imag * half_length / np.abs(pips.imag).max()
    return replace(six, pips=pips * across)


def floor(rng: Generator, shape: Shape, unit: float) -> Array:
    """Specks on a plain floor, which pass for ones; or a grain that passes for blurred dice."""
    if rng.random() < 0.6:
        surface = FINE_SURFACES[rng.integers(len(FINE_SURFACES))](rng, shape, unit * rng.uniform(0.8, 2.5))
        surface = (
            surface * (1 + textures.noise(rng, shape, unit * rng.uniform(0.08, 0.3)) * rng.uniform(0, 0.12))[..., None]
        )
        return textures.blur(surface.astype(np.float32), log_uniform(rng, 0.3, 2))
    surface = textures.felt(rng, shape, unit)
    for _ in range(rng.integers(3, 14)):
        at = (int(rng.integers(shape[1])), int(rng.integers(shape[0])))
        cv2.circle(surface, at, int(unit * log_uniform(rng, 0.025, 0.14)), (rng.choice([0.1, 0.9]),) * 3, -1)
    return textures.blur(surface, rng.uniform(0.5, 1.5))
