"""A wooden tray on a table, seen from above, and dice drawn for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation import props, solids, styles, textures
from glueckhaus_cam.simulation.geometry import Lamp, Light, Solid, Viewpoint, direction, rotation
from glueckhaus_cam.simulation.solids import Sprite
from glueckhaus_cam.simulation.textures import Array

SHAPE = (480, 640)
RIM_PX = 16
LEFT, TOP, RIGHT, BOTTOM = 60, 45, 580, 435  # The tray's outer edge.
CORNERS = ((LEFT, TOP), (RIGHT, TOP), (RIGHT, BOTTOM), (LEFT, BOTTOM))


@dataclass(frozen=True)
class Piece:
    """Something that lies on the tray. Its sprites, shadows first, are centred on the origin."""

    place: complex
    sprites: tuple[Sprite, ...]
    face: int = 0

    def paint(self, frame: Array, spin_degrees: float = 0) -> None:
        *shadows, body = self.sprites
        for sprite in (*shadows, props.turned(body, spin_degrees) if spin_degrees else body):
            props.moved(sprite, self.place.real, self.place.imag).paint(frame, 255)


@dataclass(frozen=True)
class Tray:
    """The picture of a bare tray, with the camera, the light and the style in which its dice are drawn."""

    picture: Array
    view: Viewpoint
    light: Light
    style: styles.Style

    @classmethod
    def plain(cls) -> "Tray":
        """Ivory dice on green felt."""
        rng = np.random.default_rng(1)
        ivory, ink = textures.hsv(0.12, 0.12, 0.95), np.full(3, 0.07, np.float32)
        faces = tuple(
            styles.Face(np.array(styles.LAYOUTS[n], np.complex64) * 0.25, 0.095, ink) for n in (1, 6, 2, 5, 3, 4)
        )
        style = replace(styles.modern_die(rng), faces=faces, colour=ivory, bevel=0.1, ball=0.82, gloss=0.3, dent=0.6)
        style = replace(style, veins=0, flecks=0, clear=0, rings=0, wear=0, stamp=False)
        style = replace(style, halo=0, glints=0, edges=0, panel=None)
        felt = textures.hsv(0.4, 0.6, 0.4) * (1 + textures.noise(rng, SHAPE, 2) * 0.03)[..., None]
        cloth = textures.hsv(0.11, 0.15, 0.85) * (1 + textures.noise(rng, SHAPE, 2, 5) * 0.02)[..., None]
        light = Light(0.6, (Lamp(direction(0.6, 4), 0.48, 0.12),))
        return cls(_picture(rng, felt, cloth), _view(38, 30), light, style)

    @classmethod
    def random(cls, rng: Generator, style: styles.Style | None = None) -> "Tray":
        die_px = rng.uniform(30, 44)
        floor, table = (textures.any_surface(rng, SHAPE, die_px) for _ in range(2))
        view = _view(die_px, rng.uniform(24, 40))
        return cls(_picture(rng, floor, table), view, Light.random(rng), style or styles.any_die(rng))

    def seen_from(self, degrees: float) -> "Tray":
        """Its dice as a camera sees them from so far aside. The picture of the bare tray stays as it is."""
        slant = np.radians(degrees)
        squeeze = np.diag([1, np.cos(slant)]) / np.sqrt(np.cos(slant))
        eye = direction(slant, np.pi / 2) * self.view.eye[2]
        return replace(self, view=Viewpoint(SHAPE, eye, squeeze * self.view.die_px))

    def free_place(self, rng: Generator, taken: Sequence[complex], distance: float = 1.7) -> complex:
        """A random place at least `distance` die widths from each one taken."""
        margin = RIM_PX + self.view.die_px
        while True:
            place = complex(rng.uniform(LEFT + margin, RIGHT - margin), rng.uniform(TOP + margin, BOTTOM - margin))
            if all(abs(place - other) > distance * self.view.die_px for other in taken):
                return place

    def die(self, rng: Generator, face: int, place: complex, spin: float, lean: tuple[float, float] = (0, 0)) -> Piece:
        """`lean` is degrees from flat, and the direction in radians."""
        side = next(side for side, pips in enumerate(self.style.faces) if len(pips.pips) == face)
        at = self.view.floor(np.array([[place.real, place.imag]]))[0]
        tilt = rotation(direction(np.pi / 2, lean[1]), np.radians(lean[0]))
        solid = Solid.resting(self.style, side, at, spin, tilt)
        sprites = (*solids.shadows(solid, self.view, self.light), solids.render(solid, self.view, self.light, rng))
        return Piece(place, tuple(props.moved(sprite, -place.real, -place.imag) for sprite in sprites), face)


def _view(die_px: float, height: float) -> Viewpoint:
    return Viewpoint(SHAPE, np.array([0, 0, height], np.float32), np.eye(2) * die_px)


def _picture(rng: Generator, floor: Array, table: Array) -> Array:
    outer, inner = np.zeros((2, *SHAPE), np.float32)
    outer[TOP:BOTTOM, LEFT:RIGHT] = 1
    inner[TOP + RIM_PX : BOTTOM - RIM_PX, LEFT + RIM_PX : RIGHT - RIM_PX] = 1
    rim = textures.hsv(0.07, 0.62, 0.5) * (1 + textures.noise(rng, SHAPE, 2, 25) * 0.07)[..., None]
    shade = 1 - textures.blur(outer - inner, 5) * 0.6
    picture = textures.blend(textures.blend(table, floor, inner) * shade[..., None], rim, outer - inner)
    return cv2.convertScaleAbs(np.maximum(picture, 0), alpha=255)
