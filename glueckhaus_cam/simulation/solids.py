"""Ray-casts one die or domino into a sprite."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation.geometry import CUBE, Light, Solid, Viewpoint, unit
from glueckhaus_cam.simulation.styles import Style
from glueckhaus_cam.simulation.textures import Array, Shape, blur, lettering, noise

MARCH_STEPS = 4  # From the sharp box to its rounded edge; enough for a fraction of a pixel.
NOISE = noise(np.random.default_rng(0), (512, 512), 8).ravel()


@dataclass(frozen=True)
class Sprite:
    """A small picture to paint on a larger one. `cover` is its opacity, from 0 to 1."""

    left: int
    top: int
    colour: Array
    cover: Array

    def windows(self, shape: Shape) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
        """The overlap with a picture: in the picture, and in the sprite."""
        rows, columns = self.cover.shape
        x0, y0 = max(self.left, 0), max(self.top, 0)
        x1, y1 = max(x0, min(self.left + columns, shape[1])), max(y0, min(self.top + rows, shape[0]))
        inside = (slice(y0 - self.top, y1 - self.top), slice(x0 - self.left, x1 - self.left))
        return (slice(y0, y1), slice(x0, x1)), inside

    def paint(self, picture: Array, white: float = 1) -> None:
        there, here = self.windows(picture.shape[:2])
        colour = self.colour if self.colour.ndim == 1 else self.colour[here]
        under = picture[there]
        picture[there] = (
            under + (np.minimum(colour, 1 if white > 1 else 2) * white - under) * self.cover[here][..., None]
        )


def shadows(solid: Solid, view: Viewpoint, light: Light) -> list[Sprite]:
    """One shadow for each lamp, and the dark seam where the solid meets the floor."""
    points = solid.outline()
    tint = solid.style.colour * solid.style.clear * 0.6
    casts = [(lamp.towards, lamp.strength * float(lamp.towards[2]), lamp.softness) for lamp in light.lamps]
    sprites = []
    for towards, depth, softness in [*casts, (np.array([0, 0, 1]), light.ambient * 0.6, 0.12)]:
        pixels = view.project(points - points[:, 2:] * towards / towards[2])
        sigma = softness * view.die_px
        corner = np.floor(pixels.min(0) - 2.5 * sigma - 1)
        columns, rows = (pixels.max(0) + 2.5 * sigma + 2 - corner).astype(int)
        mask = np.zeros((rows, columns), np.float32)
        cv2.fillConvexPoly(mask, cv2.convexHull((pixels - corner).astype(np.int32)), (depth,))
        sprites.append(Sprite(int(corner[0]), int(corner[1]), tint, blur(mask, sigma)))
    return sprites


def render(solid: Solid, view: Viewpoint, light: Light, rng: Generator) -> Sprite:
    box = view.project(solid.placed(CUBE * solid.style.half))
    left, top = np.floor(box.min(0)).astype(int) - 1
    columns, rows = np.ceil(box.max(0)).astype(int) + 2 - (left, top)
    pixels = np.mgrid[top : top + rows, left : left + columns][::-1].reshape(2, -1).T
    floor = np.vstack([view.floor(pixels).T, np.zeros(len(pixels), np.float32)])
    rays = solid.turn.T @ unit(floor - view.eye[:, None])
    eye = (solid.turn.T @ (view.eye - solid.centre) / solid.size)[:, None]
    hit, points = _cast(solid.style, eye.astype(np.float32), rays.astype(np.float32))
    colour, cover = np.zeros((rows * columns, 3), np.float32), np.zeros(rows * columns, np.float32)
    pixel = 1 / (view.die_px * solid.size)
    colour[hit], cover[hit] = _shade(solid, points, rays[:, hit], light, pixel, rng).T, 1
    soft_cover = blur(cover.reshape(rows, columns), 0.55)
    soft_colour = blur(colour.reshape(rows, columns, 3), 0.55) / (soft_cover[..., None] + 1e-4)
    return Sprite(int(left), int(top), soft_colour, soft_cover)


def _cast(style: Style, eye: Array, rays: Array) -> tuple[Array, Array]:
    """Which rays meet a rounded box cut by a sphere, and where."""
    half = style.half[:, None]
    start = eye - rays * ((eye * rays).sum(0) + 2)  # Close by, where 32-bit numbers are exact enough.
    inverse = 1 / (rays + 1e-9)
    middle, reach = -start * inverse, half * np.abs(inverse)
    chord = np.sqrt(np.maximum(4 - (start * start).sum(0) + style.ball**2, 0))
    near = np.maximum((middle - reach).max(0), 2 - chord)
    hit = np.flatnonzero(near < np.minimum((middle + reach).min(0), 2 + chord))
    rays = rays[:, hit]
    points = start[:, hit] + rays * near[hit]
    for _ in range(MARCH_STEPS):
        beyond = np.maximum(np.abs(points) - half + style.bevel, 0)
        gap = np.maximum(np.sqrt((beyond * beyond).sum(0)) - style.bevel, 0)
        points += rays * gap * 1.3
    return hit[gap < 0.012], points[:, gap < 0.012]


def _grain(rng: Generator, points: Array, along: float, across: float) -> Array:
    axes = unit(rng.standard_normal((3, 2), np.float32)).T * np.array([[along * 8], [across * 8]], np.float32)
    x, y = (axes @ points + rng.uniform(0, 512, (2, 1)).astype(np.float32)).astype(np.int32) & 511
    values: Array = NOISE[y * 512 + x]
    return values


@dataclass(frozen=True)
class Pips:
    """What the pips do to each visible point of a solid."""

    side: Array
    paint: Array  # How much of it covers the point.
    ink: Array
    slope: Array  # Of the drilling.
    offset: Array  # From the nearest pip, in its radii, as a complex number.


def _pips(style: Style, points: Array, pixel: float) -> Pips:
    axes = np.argmax(np.abs(points) - style.half[:, None], axis=0)
    sides = axes * 2 + (np.take_along_axis(points, axes[None], 0)[0] < 0)
    paint, ink, slope = np.zeros(len(sides), np.float32), np.zeros_like(points), np.zeros_like(points)
    nearest = np.full(len(sides), 9, np.complex64)
    for side, face in enumerate(style.faces):
        here = np.flatnonzero(sides == side)
        if not len(here) or not len(face.pips):
            continue
        first, second = (side // 2 + 1) % 3, (side // 2 + 2) % 3
        spots = points[first, here] + 1j * points[second, here]
        if face.mark is not None:
            across = spots.real * (-1 if side % 2 else 1)  # Or opposite faces would be mirror images.
            x, y = (np.clip(np.stack([across, spots.imag]) + 0.5, 0, 0.999) * len(face.mark)).astype(int)
            paint[here], ink[:, here] = blur(face.mark, pixel * len(face.mark) * 0.3)[y, x], face.colour[:, None]
            continue
        pip = np.abs(spots - face.pips[:, None].astype(np.complex64)).argmin(0)
        offsets = spots - face.pips[pip]
        nearest[here] = offsets / face.radius
        radius = np.abs(offsets) / face.radius
        inside = np.clip((1 - radius) * face.radius / pixel + 0.5, 0, 1)
        cover = inside * np.clip(np.cos(radius * 7.2 * style.rings) * 1.5 + 0.65, 0, 1)
        if face.paint is not None:
            cover *= face.paint[pip]
        if style.divider:
            cover = np.maximum(cover, (np.abs(spots.real) < style.divider[0]) & (np.abs(spots.imag) < style.divider[1]))
        paint[here], ink[:, here] = cover, face.colour[:, None]
        dent = -offsets / face.radius * inside * style.dent
        slope[first, here], slope[second, here] = dent.real, dent.imag
    return Pips(sides, paint, ink, slope, nearest)


def _seen_through(style: Style, points: Array, normals: Array, rays: Array, pixel: float, rng: Generator) -> Array:
    """The inside of a translucent die: its far faces, and the ghosts of their pips."""
    bent = unit(rays - normals * 0.5)
    exits = points + bent * ((style.half[:, None] - points * np.sign(bent)) / (np.abs(bent) + 1e-9)).min(0)
    far = _pips(style, exits, pixel * rng.uniform(1, 5))
    glow = rng.uniform(0.3, 1.15, 6).astype(np.float32)[far.side] + _grain(rng, exits, 1.5, 2) * 0.15
    ghost = far.paint * rng.uniform(-0.25, 0.75)
    inside: Array = style.colour[:, None] * (glow + ghost) + np.maximum(ghost, 0) * rng.uniform(0, 0.2)
    return inside


def _stamp(points: Array, rng: Generator) -> Array:
    mask = np.zeros((64, 64), np.uint8)
    lettering(rng, mask, (rng.uniform(8, 16), 38), rng.uniform(7, 15), int(rng.integers(3, 6)))
    x, y = (np.clip(points[1:] + 0.5, 0, 0.99) * 64).astype(int)
    ink: Array = mask[x, y] / np.float32(255) * rng.uniform(0.3, 0.8) * (np.abs(points[0]) > 0.48)
    return ink


def _from_middle(points: Array) -> Array:
    """How far each point lies from the middle of its face."""
    distances: Array = np.sqrt(np.maximum((points * points).sum(0) - np.abs(points).max(0) ** 2, 0))
    return distances


def _albedo(
    style: Style, points: Array, normals: Array, rays: Array, pips: Pips, pixel: float, rng: Generator
) -> Array:
    veins = np.clip(_grain(rng, points, *style.vein_scale) * style.vein_edge / 2 + 0.35, 0, 1) * style.veins
    body: Array = style.colour[:, None] + (style.vein_colour - style.colour)[:, None] * veins
    if style.flecks:
        flecks = np.clip(_grain(rng, points, 22, 22) * 2 - rng.uniform(1, 4), 0, 1) * style.flecks
        body += (float(rng.random() < 0.4) - body) * flecks
    if style.clear:
        body += (_seen_through(style, points, normals, rays, pixel, rng) - body) * style.clear
    if style.edges:
        body += (float(style.edges > 0) - body) * abs(style.edges) * np.minimum((1 - np.abs(normals).max(0)) * 25, 1)
    if style.panel:
        body += (style.panel[1][:, None] - body) * np.clip((style.panel[0] - _from_middle(points)) / pixel, 0, 1)
    if style.stamp:
        body += (style.faces[1].colour[:, None] - body) * _stamp(points, rng)
    paint = pips.paint
    if style.wear:
        paint = paint * (1 - np.clip(_grain(rng, points, 6, 6) + 0.4, 0, 1) * style.wear)
    body += (pips.ink - body) * paint
    if style.halo:
        body += (float(style.halo > 0) - body) * abs(style.halo) * np.exp(-(((np.abs(pips.offset) - 1.1) * 5) ** 2))
    return body


def _glints(points: Array, pips: Pips, rng: Generator) -> Array:
    """Arcs beside the pips, and thin streaks across the face."""
    arcs = np.exp(-(((np.abs(pips.offset) - rng.uniform(1.2, 2)) * 4) ** 2))
    arcs *= np.cos(np.angle(pips.offset) + rng.uniform(0, 3.14)) ** 4 * rng.random()
    streaks = np.exp(-((_grain(rng, points, 2, 3) * rng.uniform(3, 9)) ** 2))
    glints: Array = np.maximum(arcs, streaks) * np.clip(_grain(rng, points, 3, 3) + 0.2, 0, 1)
    return glints


def _loops(points: Array, pips: Pips, rng: Generator) -> Array:
    from_pip = np.abs(pips.offset)
    lines = np.exp(-(((from_pip - rng.uniform(1.3, 2) + _grain(rng, points, 3, 3) * 0.2) * rng.uniform(3.5, 7)) ** 2))
    winding = np.exp(-((_grain(rng, points, 3, 4) * rng.uniform(2.5, 6)) ** 2)) * (from_pip > 1.1) * rng.random()
    middle = unit(rng.standard_normal((3, 1), np.float32)) * 0.1 + points * (np.abs(points) == np.abs(points).max(0))
    near = np.exp(-((np.square(points - middle).sum(0) / rng.uniform(0.03, 0.12)) ** 2))
    loops: Array = np.maximum(lines, winding) * near * np.clip(_grain(rng, points, 3, 3) + 1, 0, 1)
    return loops


def _sheen(points: Array, rng: Generator) -> Array:
    from_middle = _from_middle(points + rng.normal(0, 0.03, (3, 1)))
    ring = np.exp(-(((from_middle - rng.uniform(0.2, 0.46)) / rng.uniform(0.03, 0.12)) ** 2))
    sheen: Array = ring * np.clip(unit(rng.standard_normal((3, 1))).T @ points * 2 + 0.6, 0, 1)[0]
    return sheen


def _shade(solid: Solid, points: Array, rays: Array, light: Light, pixel: float, rng: Generator) -> Array:
    style = solid.style
    normals = unit(np.maximum(np.abs(points) - style.half[:, None] + style.bevel + 0.01, 0) * np.sign(points))
    on_ball = np.clip((np.sqrt((points * points).sum(0)) - style.ball + 0.015) * 70, 0, 1)
    normals += (points / style.ball - normals) * on_ball
    pips = _pips(style, points, pixel)
    albedo = _albedo(style, points, normals, rays, pips, pixel, rng)
    # A flat face that mirrors the lamp is veiled, not wiped out; curves gather it into a bright spot.
    curved = np.minimum(np.abs(pips.slope).sum(0) * 4 + (1 - np.abs(normals).max(0)) * 20, 1)

    normals[:2] += np.stack([_grain(rng, points, 2, 2), _grain(rng, points, 2, 2)]) * style.lumps
    normals, rays = solid.turn @ unit(normals + pips.slope), solid.turn @ rays
    lit = light.ambient * (0.6 + 0.4 * normals[2])
    mirrored = rays - 2 * normals * (rays * normals).sum(0)
    glare = np.zeros_like(lit)
    for lamp in light.lamps:
        lit = lit + lamp.strength * np.maximum(lamp.towards @ normals, 0)
        glare += np.exp((lamp.towards @ mirrored - 1) / (0.012 + lamp.softness * 0.3)) * min(lamp.strength * 2.2, 1.2)
    shaded: Array = albedo * lit ** rng.uniform(0.6, 1) + glare * style.gloss * (0.28 + 0.72 * curved)
    if style.glints:
        shaded += (1 - shaded) * _glints(points, pips, rng) * style.glints
    if style.loops:
        shaded += (1 - shaded) * _loops(points, pips, rng) * style.loops
    if style.sheen:
        shaded += (1 - shaded) * _sheen(points, rng) * style.sheen
    return shaded
