"""An arm of true size in any pose, seen from above. Lengths are in die widths, and places are complex numbers."""

import cmath
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation.textures import Array, any_colour, hsv

SUBPIXELS = 4  # Bits.


@dataclass(frozen=True)
class Limb:
    """A rounded rod."""

    start: complex
    end: complex
    radius: float
    colour: Array


@dataclass(frozen=True)
class Arm:
    """Its own axis runs from the elbow through the knuckles, which are at `place`."""

    place: complex
    heading: complex  # Its length is the arm's size: 1 for an adult's on the floor.
    reaches: Array  # How far each of four fingers and the thumb sticks out, from 0 to 1.
    spread: float
    width: float  # 1 with the palm down, less when the hand is on its side. Negative for the other hand.
    thickness: float
    cuff: float
    skin: Array
    sleeve: Array
    relief: float
    cup: Limb | None
    bare_cup: bool

    @classmethod
    def random(cls, rng: Generator, place: complex, floor: Array) -> "Arm":
        skin = hsv(rng.uniform(0.01, 0.1), rng.uniform(0.12, 0.65), rng.uniform(0.25, 1)) * 255
        skin = [skin, floor * rng.uniform(0.7, 1.3, 1) * rng.uniform(0.93, 1.07, 3), any_colour(rng) * 255][
            rng.choice(3, p=[0.78, 0.15, 0.07])
        ]
        reaches = np.clip(rng.uniform(-0.2, 1.1) + rng.normal(0, 0.12, 5), 0, 1)
        pose, far = rng.choice(["open", "points", "pinches", "any"], p=[0.5, 0.17, 0.23, 0.1]), rng.uniform(0.6, 1)
        reaches = {
            "points": np.array([far, 0, 0, 0, rng.choice([0, 1])]),
            "pinches": np.array([far, 0, far * rng.uniform(0.85, 1), 0, 0]),
            "any": rng.random(5),
        }.get(pose, reaches)
        cup = Limb(1, 1 + rng.uniform(0, 2) * (rng.random() < 0.5), rng.uniform(1.6, 2.6), any_colour(rng) * 200)
        return cls(
            place,
            cmath.rect(rng.uniform(0.65, 1.7) if rng.random() < 0.92 else rng.uniform(2, 6), rng.uniform(0, 6.28)),
            reaches,
            rng.uniform(-0.1, 0.25 if pose == "open" else 0.1),
            rng.choice([-1, 1]) * min(1, rng.uniform(0.4, 1.8)),
            rng.uniform(0.3, 0.58),
            rng.uniform(5, 10),
            skin,
            any_colour(rng) * 255,
            rng.uniform(0, 0.5),
            cup if rng.random() < 0.08 else None,
            rng.random() < 0.4,
        )

    def moved(self, rng: Generator, step: complex) -> "Arm":
        """It also turns, rises, opens and closes."""
        lively = rng.choice([0, 0.3, 1])
        turn = cmath.exp(complex(*rng.normal(0, 0.06 * lively, 2)))
        reaches = np.clip(self.reaches + rng.normal(0, 0.25 * lively), 0, 1)
        return replace(self, place=self.place + step, heading=self.heading * turn, reaches=reaches)

    def tips(self) -> list[complex]:
        """Of the fingers and the thumb, along the arm's own axis."""
        fingers = [
            complex(0.3 + reach * (4.3 - 0.5 * abs(n - 1.2)), (1.5 - n) * (1 + self.spread * 3 * reach) * self.width)
            for n, reach in enumerate(self.reaches[:4])
        ]
        return [*fingers, complex(self.reaches[4] * 2 - 0.3, (2 + self.spread * 5 + self.reaches[4]) * self.width)]

    def limbs(self) -> list[Limb]:
        """The lowest first."""
        *fingers, thumb = self.tips()
        knuckles = [(1.5 - n) * self.width * 1j for n in range(4)]
        ball = -2 + 2.3j * self.width
        limbs = [Limb(ball, thumb, self.thickness * 1.1, self.skin), Limb(-4, ball, 0.8, self.skin)]
        limbs += [Limb(*ends, self.thickness, self.skin) for ends in zip(knuckles, fingers, strict=True)]
        limbs += [Limb(-3.6 + knuckle / 2, knuckle - 0.3, 0.8, self.skin) for knuckle in knuckles]
        limbs += [Limb(-4, -self.cuff, 1.35, self.skin), Limb(-self.cuff - 1, -24, 2, self.sleeve)]
        if self.cup:
            limbs = [self.cup] if self.bare_cup else [self.cup, *limbs]
        size = abs(self.heading)
        return [Limb(self.at(each.start), self.at(each.end), each.radius * size, each.colour) for each in limbs]

    def at(self, own: complex) -> complex:
        return self.place + own * self.heading

    def paint(self, picture: Array, unit: float, light: complex) -> None:
        for limb in self.limbs():
            for share in (1, 0.72, 0.4):
                shade = 1 - self.relief * (share**2 - 0.2)
                _rod(
                    picture, limb, unit, light * limb.radius * (1 - share) * 0.6, share, (limb.colour * shade).tolist()
                )

    def outline(self, side: int, unit: float, offset: complex = 0) -> Array:
        mask = np.zeros((side, side), np.uint8)
        for limb in self.limbs():
            _rod(mask, limb, unit, offset, 1, [255])
        return mask


def _rod(picture: Array, limb: Limb, unit: float, offset: complex, share: float, colour: list[float]) -> None:
    start, end = ((point + offset) * unit * 2**SUBPIXELS for point in (limb.start, limb.end))
    ends = [(int(point.real), int(point.imag)) for point in (start, end)]
    cv2.line(picture, ends[0], ends[1], colour, max(1, round(2 * limb.radius * share * unit)), shift=SUBPIXELS)
