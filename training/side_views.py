"""Scenes and samples for the network that reads dice from the side. Up is at the top of each, give or take."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from glueckhaus_cam.simulation import styles
from glueckhaus_cam.simulation.geometry import NORMALS, Light, Solid, Viewpoint, unit
from glueckhaus_cam.simulation.styles import Style
from glueckhaus_cam.simulation.textures import Array
from glueckhaus_cam.vision.dice.networks import COCKED, NOT_PIPS
from training import drills, numerals, samples, scenes
from training.scenes import FACE_RIM, PIP_SITES, UNCLEAR, LabelledScene

SLANTS = (24, 58)  # Degrees from above.
READABLE_DEGREES = 60  # Seen more aslant, the rows of a top face's pips run together.
TURN_DEGREES = 32  # The most that the reader may misjudge which way is up.
MOST_SHIFT = 0.25  # Die widths. The top face is placed from the face that the finder saw, which may be a side.


def scene(seed: int) -> LabelledScene:
    rng = np.random.default_rng(seed)
    view, light = scenes.any_view(rng, rng.uniform(*SLANTS), azimuth=np.pi / 2), Light.random(rng)
    dice = scenes.scatter_dice(rng, view, [], False, _any_die, cocked=0.15)
    return scenes.photograph(rng, scenes.any_floor(rng), view, light, dice, [], [], _truth)


def sample(rng: Generator, labelled: list[LabelledScene]) -> tuple[Array, Array]:
    return samples.classifier_sample(rng, labelled, turn=_nearly_upright, most_shift=MOST_SHIFT, dice=0.93)


def _any_die(rng: Generator) -> Style:
    makers = (styles.any_die, drills.die, drills.polished_die, drills.flashed_die, numerals.numeral_die)
    return makers[rng.choice(len(makers), p=[0.5, 0.17, 0.22, 0.07, 0.04])](rng)


def _truth(die: Solid, view: Viewpoint, visible: Array) -> list[float]:
    """Always about the top face, though a side may face the camera more squarely."""
    normal = die.turn @ NORMALS[die.top_side]
    aslant = np.degrees(np.arccos(min(1, normal @ unit(view.eye - die.centre))))
    covered = scenes.hidden(die, view, visible, PIP_SITES)
    if die.style.faces[die.top_side].mark is not None and covered < 2:
        label = NOT_PIPS
    elif covered or normal[2] < 0.99:
        label = COCKED
    elif aslant < READABLE_DEGREES and scenes.hidden(die, view, visible, FACE_RIM) < 4:
        label = die.face - 1
    else:
        label = UNCLEAR
    return scenes.truth_row(die, view, die.top_side, label, covered)


def _nearly_upright(rng: Generator) -> Array:
    stretch = math.exp(rng.normal(0, 0.06))
    turn = cv2.getRotationMatrix2D((0, 0), rng.triangular(-TURN_DEGREES, 0, TURN_DEGREES), 1)[:, :2]
    matrix: Array = turn @ np.diag([stretch * rng.choice([-1, 1]), 1 / stretch])
    return matrix
