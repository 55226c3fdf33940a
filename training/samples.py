"""Cuts training samples out of scenes, and spoils them as real cameras do."""

import cmath
import math
from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation.textures import Array, blur, log_uniform
from glueckhaus_cam.vision.dice import networks
from glueckhaus_cam.vision.dice.networks import (
    COCKED,
    CROP_DIE_PX,
    CROP_PX,
    FINDER_CELL_PX,
    FINDER_DIE_PX,
    NOT_A_DIE,
    NOT_PIPS,
)
from training.scenes import DIE_PX, SIDE, UNCLEAR, LabelledScene

FINDER_SAMPLE_PX = 96
CELLS = FINDER_SAMPLE_PX // FINDER_CELL_PX
CELL_Y, CELL_X = (np.mgrid[:CELLS, :CELLS].astype(np.float32) + 0.5) * FINDER_CELL_PX - 0.5
EXPOSURES = [(0.15, 0.6), *[(0.8, 1.2)] * 5, (1.2, 1.9)]
LEAST_CONTRAST = 13  # Grey levels.
STEEP = 0.6  # The length of a normal in the picture: about 37° from the camera.
GRAIN = np.random.default_rng(0).standard_normal((512, 512, 3), np.float32)


def _turn_and_stretch(rng: Generator) -> Array:
    stretch = math.sqrt(rng.uniform(1, 1.7)) if rng.random() < 0.33 else 1
    before, after = cmath.rect(1, rng.uniform(0, 6.28)), cmath.rect(1, rng.uniform(0, 6.28))
    axes = [before, before * (1j if rng.random() < 0.5 else -1j)]
    across, down = (complex(axis.real * stretch, axis.imag / stretch) * after for axis in axes)
    return np.array([[across.real, down.real], [across.imag, down.imag]])


def _cut(picture: Array, centre: Array, matrix: Array, side: int, border: float) -> Array:
    """The square of `side` pixels about `centre`. It is drawn twice as large first, or small pips would alias."""
    double = np.column_stack([matrix * 2, side - 0.5 - matrix @ centre * 2])
    large = cv2.warpAffine(picture, double, (side * 2, side * 2), borderValue=(border,) * 3)
    return cv2.resize(large, (side, side), interpolation=cv2.INTER_AREA)


def spoil(rng: Generator, picture: Array, die_px: float) -> Array:
    colours = picture.astype(np.float32) / 255
    saturation = 0 if rng.random() < 0.1 else rng.uniform(0.5, 1.25)
    mix = np.eye(3) * saturation + (1 - saturation) * np.array([[0.11, 0.59, 0.3]])
    gain = rng.uniform(*EXPOSURES[rng.integers(len(EXPOSURES))])
    colours = cv2.transform(colours, mix * np.exp(rng.normal(0, 0.09 * (saturation > 0), (3, 1))) * gain)
    if rng.random() < 0.5:
        colours = blur(colours, die_px * log_uniform(rng, 0.012, 0.055))
    if rng.random() < 0.2:  # Shake, or the smear along the lines of an analogue camera.
        colours = cv2.blur(colours, (round(die_px * rng.uniform(0.03, 0.08)) * 2 + 1, 1))
    if rng.random() < 0.15:  # A dirty lens.
        colours += (blur(colours, die_px * 0.2) * rng.uniform(1, 1.4) - colours) * rng.uniform(0.2, 0.55)
    colours = cv2.pow(colours.clip(1e-4, 1), log_uniform(rng, 0.65, 1.5))
    top, left = rng.integers(256, size=2)
    grain = GRAIN[top : top + colours.shape[0], left : left + colours.shape[1]]
    grain = blur(grain, 0.8) * 2 if rng.random() < 0.4 else grain
    colours += (
        (grain[..., :1] if saturation == 0 or rng.random() < 0.5 else grain)
        * log_uniform(rng, 0.002, 0.035)
        * min(gain + 0.2, 1)
    )
    if rng.random() < 0.25:  # A phone's sharpening.
        colours += (colours - blur(colours, rng.uniform(0.8, 2))) * rng.uniform(0.3, 1.3)
    spoiled: Array = cv2.convertScaleAbs(np.maximum(colours, 0), alpha=255)
    if rng.random() < 0.5:
        saved = cv2.imencode(".jpg", spoiled, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 95))])[1]
        spoiled = np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR))
    return spoiled


def _legible(picture: Array, middle: Array, die: Array, matrix: Array) -> bool:
    """Whether a die's pips have survived the spoiling. If not, it would teach that any blotch is a die."""
    if die[3] == NOT_PIPS:
        return True
    x, y = (die[6:].reshape(12, 2) @ matrix.T + middle + 0.5).clip(0, len(picture) - 1).astype(int).T
    pips, blanks = picture[y, x].reshape(2, 6, 3).astype(np.float32)
    body = blanks.sum(0) / 6
    contrast, mottle = math.dist(pips.sum(0) / 6, body), math.sqrt(((blanks - body) ** 2).sum() / 6)
    return contrast > LEAST_CONTRAST + 0.9 * mottle


def finder_sample(rng: Generator, scenes: list[LabelledScene]) -> tuple[Array, Array]:
    """A picture, and for each cell: score, x, y, log size, and how much score and place count."""
    scene = scenes[rng.integers(len(scenes))]
    too_close = rng.random() < 0.07  # At the wrong scale, a pip must not pass for a die.
    die_px = log_uniform(rng, 46, 110) if too_close else FINDER_DIE_PX * log_uniform(rng, 0.64, 1.45)
    matrix = _turn_and_stretch(rng) * die_px / DIE_PX
    centre = SIDE / 2 + rng.uniform(-1, 1, 2) * max(20, SIDE / 2 - FINDER_SAMPLE_PX / 2 * DIE_PX / die_px)
    picture = spoil(rng, _cut(scene.picture, centre, matrix, FINDER_SAMPLE_PX, rng.uniform(0, 200)), min(die_px, 30))
    target = np.zeros((6, CELLS, CELLS), np.float32)
    target[4] = 1
    for die in [] if too_close else scene.dice:
        x, y = middle = matrix @ (die[:2] - centre) + (FINDER_SAMPLE_PX - 1) / 2
        size = die[2]
        width = abs(size) * die_px / DIE_PX
        distance = np.hypot(x - CELL_X, y - CELL_Y)
        if size < 0 or not (0 <= min(x, y) <= max(x, y) < FINDER_SAMPLE_PX and _legible(picture, middle, die, matrix)):
            target[4, distance < width * 0.5] = 0
            continue
        near = distance <= max(width * 0.2, 2.9)
        target[4, (distance < width * 0.36) & (target[0] == 0)] = 0
        target[0, near] = target[4, near] = 1
        target[1, near], target[2, near] = (x - CELL_X[near]) / FINDER_CELL_PX, (y - CELL_Y[near]) / FINDER_CELL_PX
        target[3, near], target[5, near] = np.log(width / FINDER_DIE_PX), 1
    return networks.finder_input(picture), target


def _a_die(rng: Generator, scene: LabelledScene) -> Array | None:
    if not len(scene.dice):
        return None
    die: Array = scene.dice[rng.integers(len(scene.dice))]
    return None if die[2] < 0 or die[3] == UNCLEAR or (die[3] == COCKED and rng.random() < 0.35) else die


def _a_ridge(rng: Generator, scene: LabelledScene) -> Array | None:
    """The edge between two faces of a steep die. Their pips together must not pass for one face."""
    if not len(scene.dice):
        return None
    die: Array = scene.dice[rng.integers(len(scene.dice))].copy()
    if die[2] < 0 or math.hypot(*die[4:6]) < STEEP * die[2]:
        return None
    step = die[4:6] * rng.uniform(0.3 if die[3] in range(6) else 0, 0.6)
    die[:2] -= step
    die[3], die[6:] = COCKED, die[6:] + np.tile(step, 12)
    return die


def _no_die(rng: Generator, scene: LabelledScene) -> Array | None:
    kind = rng.random()
    if kind < 0.62 and len(scene.decoys):
        x, y, size = scene.decoys[rng.integers(len(scene.decoys))]
    elif 0.62 < kind < 0.82 and len(scene.dice):  # A side face, or the gap between two dice.
        x, y, size = np.abs(scene.dice[rng.integers(len(scene.dice)), :3]) + np.append(
            rng.normal(0, DIE_PX * 0.5, 2), 0
        )
    elif 0.82 < kind < 0.9 and len(scene.dice):  # A pip or two, seen from too near.
        x, y, size = np.abs(scene.dice[rng.integers(len(scene.dice)), :3]) + np.append(
            rng.normal(0, DIE_PX * 0.2, 2), 0
        )
        return np.array([x, y, size * rng.uniform(0.22, 0.45), NOT_A_DIE])
    elif 0.9 < kind < 0.92:  # Whole dice as pips, seen from too far.
        return np.array([*rng.normal(SIDE / 2, 30, 2), DIE_PX * rng.uniform(3.5, 7), NOT_A_DIE])
    elif kind > 0.92:
        x, y, size = *rng.uniform(0, SIDE, 2), DIE_PX * log_uniform(rng, 0.5, 2.2)
    else:
        return None
    on_a_die = np.hypot(scene.dice[:, 0] - x, scene.dice[:, 1] - y) < np.abs(scene.dice[:, 2]) * 0.52
    return None if on_a_die.any() else np.array([x, y, size, NOT_A_DIE])


def classifier_sample(
    rng: Generator,
    scenes: list[LabelledScene],
    ridges: float = 0,
    dice: float = 0.78,
    turn: Callable[[Generator], Array] = _turn_and_stretch,
    most_shift: float = 0.15,
) -> tuple[Array, Array]:
    """A crop, and its class, x, y, log size and normal. `ridges` and `dice` are their shares among the samples."""
    pick, spot = _a_die if rng.random() < dice else _no_die, None
    if ridges and rng.random() < ridges:
        pick = _a_ridge
    while spot is None:
        scene = scenes[rng.integers(len(scenes))]
        spot = pick(rng, scene)
    x, y, size, label = spot[:4]
    zoom = math.exp(rng.triangular(-0.28, 0, 0.28))
    shift = rng.triangular(-most_shift, 0, most_shift, 2)
    side = int(CROP_PX * (rng.uniform(0.6, 1) if rng.random() < 0.25 else rng.uniform(1, 1.4)))  # What the camera gave.
    die_px = CROP_DIE_PX * side / CROP_PX
    matrix = turn(rng) * die_px * zoom / size
    centre = np.array([x, y]) - cv2.invert(matrix)[1] @ shift * die_px
    picture = spoil(rng, _cut(scene.picture, centre, matrix, side, 0), die_px)
    normal = np.zeros(2) if label == NOT_A_DIE else matrix @ spot[4:6] / die_px / zoom
    legible = label == NOT_A_DIE or _legible(picture, (side - 1) / 2 + shift * die_px, spot, matrix)
    if not legible and (label != COCKED or rng.random() < 0.6):
        return classifier_sample(rng, scenes, ridges, dice, turn, most_shift)
    if rng.random() < 0.06:  # A close-up, whose frame ends all around the die.
        box = ((side / 2,) * 2, rng.uniform(1.6, 2.3, 2) * die_px * zoom, rng.uniform(0, 90))
        picture *= cv2.fillConvexPoly(np.zeros_like(picture), cv2.boxPoints(box).astype(np.int32), (1, 1, 1))
    crop = cv2.resize(picture, (CROP_PX, CROP_PX), interpolation=cv2.INTER_AREA if side > CROP_PX else cv2.INTER_LINEAR)
    return networks.classifier_input(crop), np.array([label, *shift, np.log(zoom), *normal], np.float32)
