"""What a die looks like: its shape, its material and its pips. Lengths are in die widths."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation.textures import Array, any_colour, hsv, wood_colour

CORNERS = [-1 - 1j, 1 + 1j, -1 + 1j, 1 - 1j]
LAYOUTS: dict[int, list[complex]] = {
    0: [], 1: [0], 2: CORNERS[:2], 3: [*CORNERS[:2], 0], 4: CORNERS, 5: [*CORNERS, 0], 6: [*CORNERS, -1, 1],
}  # fmt: skip
TRIANGLE: list[complex] = [-0.95j, -0.9 + 0.7j, 0.9 + 0.7j]


@dataclass(frozen=True)
class Face:
    """The marks on one side of a die."""

    pips: Array  # Centres, as complex numbers.
    radius: float
    colour: Array
    mark: Array | None = None  # The picture of a numeral or an emblem, which is drawn in place of the pips.
    paint: Array | None = None  # The share of its paint that each pip has kept, if not all.


@dataclass(frozen=True)
class Style:
    """The shape, material and faces of one die."""

    faces: tuple[Face, ...]  # Towards +x, -x, +y, -y, +z, -z.
    half: Array  # Half the length of each side.
    bevel: float  # The radius of the edges.
    ball: float  # The corners are cut off by a sphere of this radius.
    colour: Array
    vein_colour: Array
    veins: float  # How far the vein colour shows, 0 to 1.
    vein_scale: tuple[float, float]  # Veins to a die width, along and across.
    vein_edge: float  # Low is cloudy, high is sharp.
    flecks: float
    gloss: float
    clear: float  # How far one sees into it, 0 to 1.
    dent: float  # How steeply the pips are drilled; 0 is painted.
    rings: int  # Rings around each pip's dot; 0 is a plain pip.
    wear: float  # How unevenly the pips have kept their paint.
    lumps: float  # How far the faces are from flat.
    halo: float = 0  # A lighter or darker rim about each pip.
    glints: float = 0  # Streaks of light on faces that sank as they were moulded.
    loops: float = 0  # Bright lines that wind about the pips, where such a face mirrors a flash.
    sheen: float = 0  # A broad ring of light on such a face, under a larger lamp.
    edges: float = 0  # How much lighter or darker the rounded edges are than the faces.
    panel: tuple[float, Array] | None = None  # The radius and colour of an inlay that holds the pips.
    stamp: bool = False  # A maker's lettering between the pips.
    divider: tuple[float, float] | None = None  # Half the width and half the length of a domino's line.


def any_die(rng: Generator) -> Style:
    return period_die(rng) if rng.random() < 0.14 else modern_die(rng)


def modern_die(rng: Generator) -> Style:
    kind = rng.choice(["white", "colour", "black", "wood", "marbled", "clear"], p=[0.27, 0.17, 0.07, 0.1, 0.21, 0.18])
    colour = {
        "white": hsv(rng.uniform(0.05, 0.2), rng.uniform(0, 0.3), rng.uniform(0.75, 1)),
        "black": hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.04, 0.25)),
        "wood": wood_colour(rng),
    }.get(kind, hsv(rng.random(), rng.uniform(0.3, 1) ** 0.5, rng.uniform(0.25, 1)))
    vein_colour = colour * rng.uniform(0.35, 0.8)
    if kind == "marbled":
        vein_colour = [vein_colour, colour * 0.6 + 0.35, any_colour(rng)][rng.integers(3)]
    grain = rng.uniform(1.2, 5)
    rounded = rng.random() < 0.55
    ink, panel = _pip_colour(rng, colour, kind == "clear"), None
    if kind in ("black", "marbled") and rng.random() < 0.25:  # Red on dark differs in hue more than in brightness.
        colour, vein_colour = hsv(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.1, 0.32)), vein_colour * 0.6
        ink = hsv(rng.normal(0, 0.02), rng.uniform(0.6, 0.9), rng.uniform(0.42, 0.8))
    elif rng.random() < 0.08:
        inlay = any_colour(rng) if rng.random() < 0.5 else colour * rng.uniform(0.4, 0.85)
        ink = colour if np.abs(colour - inlay).mean() > 0.12 else _pip_colour(rng, inlay, False)
        panel = (rng.uniform(0.38, 0.48), inlay)
    spread = panel[0] * rng.uniform(0.4, 0.52) if panel else rng.uniform(*(0.18, 0.26) if rounded else (0.2, 0.32))
    return Style(
        faces=_modern_faces(rng, ink, spread),
        half=np.full(3, 0.5, np.float32),
        bevel=rng.uniform(0.01, 0.08) if rounded else rng.uniform(0.005, 0.18),
        ball=rng.uniform(0.67, 0.79) if rounded else 1,
        colour=colour,
        vein_colour=vein_colour,
        veins={"marbled": rng.uniform(0.4, 1), "wood": rng.uniform(0.1, 0.6)}.get(kind, rng.uniform(0, 0.12)),
        vein_scale=(grain, grain * (rng.uniform(3, 8) if kind == "wood" else rng.uniform(1, 2.5))),
        vein_edge=rng.uniform(0.4, 2.5),
        flecks=rng.uniform(0.1, 0.8) if rng.random() < 0.17 else 0,
        gloss=rng.uniform(0, 0.3) if kind == "wood" else rng.uniform(0.1, 1),
        clear=rng.uniform(0.3, 1) if kind == "clear" else 0,
        dent=0 if rng.random() < 0.2 else rng.uniform(0.3, 1.6),
        rings=int(rng.random() < 0.03),
        wear=rng.uniform(0, 0.5) if rng.random() < 0.2 else 0,
        lumps=rng.uniform(0, 0.03),
        halo=rng.uniform(-0.6, 0.5) if rng.random() < 0.3 else 0,
        glints=rng.uniform(0.2, 0.9) if kind != "wood" and rng.random() < 0.3 else 0,
        edges=rng.uniform(-0.6, 0.6) if rng.random() < 0.3 else 0,
        panel=panel,
        stamp=rng.random() < 0.05,
    )


def period_die(rng: Generator, held_out: bool = False) -> Style:
    """Hand-made, of bone, horn or wood. Training never sees the held-out style: pitted antler with double rings."""
    bone = hsv(rng.uniform(0.08, 0.14), rng.uniform(0.1, 0.45), rng.uniform(0.65, 0.98))
    horn = hsv(rng.uniform(0.05, 0.11), rng.uniform(0.3, 0.7), rng.uniform(0.12, 0.4))
    antler = hsv(rng.uniform(0.15, 0.2), rng.uniform(0.1, 0.3), rng.uniform(0.55, 0.8))
    colour = antler if held_out else [bone, bone, horn, wood_colour(rng)][rng.integers(4)]
    ink = colour * rng.uniform(0.08, 0.45) if colour.mean() > 0.33 else bone
    rings = 2 if held_out else int(rng.random() < 0.7)
    radius, spread = rng.uniform(0.085, 0.125) if rings else rng.uniform(0.055, 0.1), rng.uniform(0.22, 0.29)
    faces = []
    for count in rng.permutation(6) + 1:  # Opposite faces need not add to seven.
        pips = np.array(TRIANGLE if count == 3 and rng.random() < 0.5 else LAYOUTS[count], np.complex64)
        if (count == 2 and rng.random() < 0.4) or (count == 3 and rng.random() < 0.3):
            pips = pips * np.exp(0.785j) * 0.8
        slips = rng.normal(0, rng.uniform(0.004, 0.02), (count, 2)) @ [1, 1j]
        faces.append(Face((pips * spread + slips) * 1j ** int(rng.integers(4)), min(radius, spread * 0.48), ink))
    return replace(
        modern_die(rng),
        faces=tuple(faces),
        half=rng.uniform(0.44, 0.55, 3).astype(np.float32),
        bevel=rng.uniform(0.02, 0.13),
        ball=rng.uniform(0.76, 0.95),
        colour=colour,
        vein_colour=colour * rng.uniform(0.55, 0.85) if colour.mean() > 0.33 else colour * 1.7,
        veins=rng.uniform(0.2, 0.9),
        vein_scale=(rng.uniform(1, 3), rng.uniform(3, 16)),
        flecks=rng.uniform(0.3, 0.6) if held_out else rng.uniform(0, 0.25),
        gloss=rng.uniform(0, 0.4),
        clear=0,
        dent=rng.uniform(0.1, 0.8),
        rings=rings,
        wear=rng.uniform(0, 0.45),
        lumps=rng.uniform(0.03, 0.12),
        glints=0,
        panel=None,
        stamp=False,
    )


def _pip_colour(rng: Generator, body: Array, clear: bool) -> Array:
    brightness = float(body @ [0.11, 0.59, 0.3])
    white, black = np.full(3, rng.uniform(0.8, 1), np.float32), np.full(3, rng.uniform(0.02, 0.2), np.float32)
    if rng.random() < 0.25:
        for _ in range(10):
            hue = rng.choice([0, 0.13, rng.random()])  # Red and gold are the usual ones.
            paint = hsv(hue, rng.uniform(0.4, 1), rng.uniform(0.35, 1))
            if np.linalg.norm(paint - body) > 0.38 and abs(paint @ [0.11, 0.59, 0.3] - brightness) > 0.1:
                return paint
    if brightness > 0.6 and rng.random() < 0.1:
        faded: Array = body * rng.uniform(0.4, 0.68)
        return faded
    return white if brightness < (0.75 if clear else rng.uniform(0.3, 0.72)) else black


def _modern_faces(rng: Generator, ink: Array, spread: float) -> tuple[Face, ...]:
    radius = min(rng.uniform(0.06, 0.135), spread * rng.uniform(0.44, 0.53))
    six = rng.uniform(0.72, 1.12) if rng.random() < 0.6 else 1  # The two rows of a six are often closer together.
    large_one = rng.uniform(1.2, 2.3) if rng.random() < 0.25 else 1
    red = [1, 4][: rng.integers(1, 3)] if ink.max() < 0.6 and rng.random() < 0.15 else []
    faces = []
    for count in (1, 6, 2, 5, 3, 4):
        pips: Array = np.array(LAYOUTS[count], np.complex64) * spread
        if count == 6:
            pips = pips.real * six + 1j * pips.imag * (1 + (1 - six) / 2)
        if count == 2 and large_one > 1 and rng.random() < 0.5:
            pips = pips * np.exp(0.785j) * 0.65
        size = radius * (large_one if count == 1 else large_one**0.25 if count < 5 else 1)
        faces.append(Face(pips * 1j ** int(rng.integers(2)), size, hsv(0, 0.9, 0.7) if count in red else ink))
    return tuple(faces)
