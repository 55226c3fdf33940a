"""Where things are. The floor is z = 0, and lengths are in die widths."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation.styles import Style
from glueckhaus_cam.simulation.textures import Array, Shape

NORMALS = np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]], np.float32)
CUBE = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], np.float32)


def unit(vectors: Array) -> Array:
    """Scale a vector, or each column, to length one."""
    scaled: Array = vectors / np.sqrt((vectors * vectors).sum(0) + 1e-12)
    return scaled


def rotation(axis: Array, radians: float) -> Array:
    return cv2.Rodrigues(unit(axis.astype(np.float64)) * radians)[0].astype(np.float32)


def direction(from_above: float, azimuth: float) -> Array:
    across = np.sin(from_above)
    return np.array([across * np.cos(azimuth), across * np.sin(azimuth), np.cos(from_above)], np.float32)


@dataclass(frozen=True)
class Viewpoint:
    """A pinhole camera. The floor's origin is in the middle of the picture."""

    shape: Shape
    eye: Array
    to_pixels: Array  # 2 × 2, from the floor; it holds the scale, the foreshortening and any stretch.

    @property
    def die_px(self) -> float:
        return float(np.sqrt(abs(np.linalg.det(self.to_pixels))))

    def project(self, points: Array) -> Array:
        """Rows of (x, y, z) as rows of pixel (x, y)."""
        floor = self.eye[:2] + (points[:, :2] - self.eye[:2]) * self.eye[2] / (self.eye[2] - points[:, 2:])
        pixels: Array = floor @ self.to_pixels.T + np.array(self.shape[::-1]) / 2
        return pixels

    def floor(self, pixels: Array) -> Array:
        """Rows of pixel (x, y) as rows of floor (x, y)."""
        points: Array = (pixels - np.array(self.shape[::-1]) / 2) @ np.linalg.inv(self.to_pixels).T
        return points.astype(np.float32)


@dataclass(frozen=True)
class Lamp:
    """A distant source of light."""

    towards: Array
    strength: float
    softness: float  # The width of its shadows' edges.


@dataclass(frozen=True)
class Light:
    """All the light in a scene: an even share, and lamps that cast shadows."""

    ambient: float
    lamps: tuple[Lamp, ...]

    @classmethod
    def random(cls, rng: Generator) -> "Light":
        ambient, count = rng.uniform(0.2, 0.85), int(rng.choice([1, 1, 2]))
        directions = [direction(rng.uniform(0, 1.15), rng.uniform(0, 6.28)) for _ in range(count)]
        lamps = (Lamp(d, (1 - ambient) / count / float(d[2]), rng.uniform(0.1, 0.55) ** 2) for d in directions)
        return cls(ambient, tuple(lamps))


@dataclass(frozen=True)
class Solid:
    """A die or a domino, placed."""

    style: Style
    centre: Array
    turn: Array  # 3 × 3, from its own axes to the world's.
    size: float = 1

    @classmethod
    def resting(
        cls, style: Style, side: int, at: Array, spin: float, lean: Array | None = None, size: float = 1
    ) -> "Solid":
        """With `style.faces[side]` up, touching the floor. `lean` is a rotation that cocks it."""
        up = NORMALS[side]
        across = np.roll(up, 1)
        turn = rotation(NORMALS[4], spin) @ np.stack([across, np.cross(up, across), up])
        if lean is not None:
            turn = lean @ turn
        height = min(float(np.abs(turn[2]) @ (style.half - style.bevel)) + style.bevel, style.ball) * size
        return cls(style, np.array([at[0], at[1], height], np.float32), turn, size)

    @property
    def top_side(self) -> int:
        return int(np.argmax(NORMALS @ self.turn[2]))

    @property
    def face(self) -> int:
        return len(self.style.faces[self.top_side].pips)

    def placed(self, points: Array) -> Array:
        world: Array = points @ self.turn.T * self.size + self.centre
        return world

    def on_side(self, side: int, spots: list[complex]) -> Array:
        """Points of one face, in the world."""
        up = NORMALS[side]
        first, second = np.roll(np.abs(up), 1), np.roll(np.abs(up), 2)
        return self.placed(np.array([up * self.style.half + first * s.real + second * s.imag for s in spots]))

    def outline(self) -> Array:
        """Points whose hull is about the solid's."""
        inset = 1 - np.eye(3, dtype=np.float32) * (1 - min(self.style.ball / 0.87, 1) ** 3.5 + self.style.bevel)
        return self.placed(np.concatenate([CUBE * self.style.half * inset[axis] for axis in range(3)]))
