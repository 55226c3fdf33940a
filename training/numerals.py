"""Dice without pips: cubes with numerals or emblems, and dice of other shapes."""

import itertools
from dataclasses import replace
from functools import cache
from importlib.resources import files

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from glueckhaus_cam.simulation import styles
from glueckhaus_cam.simulation.geometry import CUBE, NORMALS, Light, rotation, unit
from glueckhaus_cam.simulation.solids import Sprite
from glueckhaus_cam.simulation.styles import Style
from glueckhaus_cam.simulation.textures import Array, blend, blur, noise

MARK_PX = 64  # The side of a face, in a mark's picture.
# Fonts that come with reportlab: sans, serif and typewriter, plain, bold and slanted; and one of symbols.
FONTS = ("Vera.ttf", "VeraBd.ttf", "_a______.pfb", "_ab_____.pfb", "_er_____.pfb", "_eb_____.pfb", "_ebi____.pfb")
SYMBOL_FONT = "zd______.pfb"
SYMBOLS = "♠♣♥♦★✚✠✖✈✂☎✉✎✔✡✤✦✪✯✳✶✿❀❄❖❦➔➳☛▲"
ROMAN = ("I", "II", "III", "IV", "V", "VI")
GOLDEN = (1 + 5**0.5) / 2


@cache
def _lettered(text: str, font_file: str) -> Array:
    font = ImageFont.truetype(str(files("reportlab") / "fonts" / font_file), MARK_PX)
    picture = Image.new("L", (MARK_PX * (len(text) + 1), MARK_PX * 2))
    ImageDraw.Draw(picture).text((MARK_PX / 2, MARK_PX / 2), text, 255, font)
    return np.asarray(picture.crop(picture.getbbox()))


def mark(text: str, font_file: str, height: float, underlined: bool = False) -> Array:
    """A face's picture, from 0 to 1, with the text in its middle. `height` is a share of the face."""
    letters = _lettered(text, font_file)
    if underlined:
        letters = np.pad(letters, ((0, 11), (0, 0)))
        letters[-5:] = 255
    scale = MARK_PX * min(height / letters.shape[0], 0.8 / letters.shape[1])
    letters = cv2.resize(letters, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    spare = [MARK_PX - side for side in letters.shape]
    picture: Array = np.pad(letters, [(n // 2, n - n // 2) for n in spare]) / np.float32(255)
    return picture


def any_font(rng: Generator) -> str:
    return FONTS[rng.integers(len(FONTS))]


def any_emblem(rng: Generator, height: float) -> Array:
    return mark(SYMBOLS[rng.integers(len(SYMBOLS))], SYMBOL_FONT, height)


def numeral_die(rng: Generator) -> Style:
    style = styles.any_die(rng)
    font, height, roman, underlined = any_font(rng), rng.uniform(0.36, 0.68), rng.random() < 0.08, rng.random() < 0.5
    counts = [len(face.pips) for face in style.faces]
    marks = [mark(ROMAN[n - 1] if roman else str(n), font, height, underlined and n == 6) for n in counts]
    return _marked(style, marks)


def emblem_die(rng: Generator) -> Style:
    """Suits, stars and crosses, or the letters of poker dice."""
    font, height = any_font(rng), rng.uniform(0.42, 0.74)
    letters = [mark(text, font, height * 0.85) for text in rng.choice(["A", "K", "Q", "J", "10", "9", "8", "?"], 6)]
    return _marked(styles.any_die(rng), letters if rng.random() < 0.25 else [any_emblem(rng, height) for _ in range(6)])


def _marked(style: Style, marks: list[Array]) -> Style:
    faces = tuple(replace(face, mark=each) for face, each in zip(style.faces, marks, strict=True))
    return replace(style, faces=faces, stamp=False, flecks=style.flecks / 2, veins=style.veins * 0.7, halo=0)


def _cycled(*point: float) -> Array:
    """The point with every choice of signs, and its axes in each cyclic order."""
    return np.unique(np.concatenate([np.roll(CUBE * point, n, 1) for n in range(3)]) + 0.0, axis=0)


@cache
def _shape(sides: int) -> list[Array]:
    """The corners of each face, for a die whose corners are 1 from its middle."""
    ring = [[np.cos(n * np.pi / 5), np.sin(n * np.pi / 5), 0.10557 * (-1) ** n] for n in range(10)]
    corners = {
        4: CUBE[CUBE.prod(1) > 0],
        8: NORMALS,
        10: np.array([*ring, [0, 0, 1], [0, 0, -1]]),
        12: np.vstack([CUBE, _cycled(0, 1 / GOLDEN, GOLDEN)]),
        20: _cycled(0, 1, GOLDEN),
    }[sides]
    corners = corners / np.linalg.norm(corners, axis=1).max()
    faces = set()
    for a, b, c in itertools.combinations(corners, 3):
        normal = unit(np.cross(b - a, c - a))
        heights = (corners - a) @ normal * np.sign(a @ normal)
        if abs(a @ normal) > 0.1 and heights.max() < 1e-3:
            faces.add(tuple(np.flatnonzero(heights > -1e-3)))
    return [corners[list(face)] for face in sorted(faces)]


def polyhedron(rng: Generator, die_px: float, light: Light) -> Sprite:
    """A numbered die of 4, 8, 10, 12 or 20 sides, from about above, centred on the origin."""
    faces, style, font = _shape(int(rng.choice([4, 8, 10, 12, 20]))), styles.modern_die(rng), any_font(rng)
    radius = die_px * rng.uniform(0.62, 0.85)
    side = int(radius * 2) + 6
    down = _normal(faces[0])
    across = unit(np.cross(down, rng.normal(0, 1, 3)))
    turn = rotation(rng.normal(0, 1, 3), rng.uniform(0, 0.5)) @ np.stack([across, np.cross(-down, across), -down])
    shade, cover, ink = np.zeros((3, side, side), np.float32)
    height, edge = rng.uniform(0.5, 0.75), rng.uniform(0.7, 1.5)
    for number, face in zip(rng.permutation(len(faces)) + 1, (face @ turn.T for face in faces), strict=True):
        normal, middle = _normal(face), face.mean(0)
        if normal[2] < 0.05:
            continue
        outline = cv2.convexHull((face[:, :2] * radius + side / 2).round().astype(np.int32))
        lit = light.ambient * (0.6 + 0.4 * normal[2])
        lit += sum(max(0, lamp.towards @ normal) * lamp.strength for lamp in light.lamps)
        cv2.fillConvexPoly(cover, outline, (1,))
        cv2.fillConvexPoly(shade, outline, (float(lit),))
        cv2.polylines(shade, [outline], True, (float(lit * edge),))
        up = (face[0] - middle) * (1.1 if len(face) == 3 else 1.5) * radius / MARK_PX
        axes = np.column_stack([np.cross(normal, up)[:2], -up[:2]])
        place = np.column_stack([axes, middle[:2] * radius + side / 2 - axes.sum(1) * MARK_PX / 2])
        ink += cv2.warpAffine(blur(mark(str(number), font, height), 1), place, (side, side))
    veins = np.clip(noise(rng, (side, side), die_px / style.vein_scale[0]) / 2 + 0.35, 0, 1) * style.veins
    colour = blend(blend(style.colour, style.vein_colour, veins), style.faces[1].colour, np.minimum(ink, 1))
    shade = blur(shade, 0.7) / (blur(cover, 0.7) + 1e-4)
    return Sprite(-side // 2, -side // 2, (colour * shade[..., None]).astype(np.float32), blur(cover, 0.7))


def _normal(face: Array) -> Array:
    normal = unit(np.cross(face[1] - face[0], face[2] - face[0]))
    outwards: Array = normal * np.sign(normal @ face[0])
    return outwards
