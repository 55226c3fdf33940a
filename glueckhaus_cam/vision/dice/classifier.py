"""The second step: a close look at each spot, from several angles."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from glueckhaus_cam.vision.dice.networks import (
    CLASSES,
    COCKED,
    CROP_DIE_PX,
    CROP_PX,
    MEASURES,
    NOT_A_DIE,
    NOT_PIPS,
    PICTURE_TOP,
    Array,
    Network,
    Spot,
    classifier_input,
    resized,
)
from glueckhaus_cam.vision.dice.reading import Die, Frame, Reason


class Angle(NamedTuple):
    """How a crop is turned, zoomed and mirrored for one look."""

    degrees: float
    zoom: float
    mirrored: bool


FIRST_ANGLE = Angle(0, 1, False)
ANGLES = tuple(Angle(20 + 60 * n, (1, 0.92, 1.08)[n % 3], n % 2 == 0) for n in range(6))
UPRIGHT_ANGLES = tuple(Angle((-14, 0, 14)[n % 3], (1, 0.92, 1.08)[n // 2], n % 2 == 0) for n in range(6))

PLAINLY_NO_DIE = 0.003  # Below this presence, the first look settles it.
SURELY_A_DIE = 0.9  # Presence. Coins, glare and the squares of a board seldom score as much.
PLAIN_FACE = 0.985
SURE_FACE = 0.95  # The face's share among the six, averaged over the angles.
SURE_FROM_EACH_ANGLE = 0.6  # One angle that prefers another face means unsure.
SURE_PRESENCE = 0.8
SURE_CONFIDENCE = 0.6  # The face's share among all answers, "cocked", "no pips" and "no die" included.
MOST_COCKED = MOST_NOT_PIPS = 0.4
BATCH = 12  # Bounds the network's memory.


class Classifier:
    """Tells the face at each spot, or that it is cocked or no die. Looks that disagree make it doubt."""

    def __init__(self, model: Path, angles: Sequence[Angle] = ANGLES) -> None:
        self.network, self._angles = Network(model), tuple(angles)

    def centre(self, frame: Frame, spots: Sequence[Spot]) -> list[Spot]:
        """One look at each spot. Drops what is plainly no die, and centres and scores the rest."""
        chances, slips = self._look(frame, spots, (FIRST_ANGLE,))
        centred = []
        for spot, chance, (right, below, log_zoom) in zip(spots, chances[:, 0], slips[:, 0, :3].tolist(), strict=True):
            presence = 1 - float(chance[NOT_A_DIE])
            if presence > PLAINLY_NO_DIE or spot.score > 0.5:
                # The network's offset means nothing where there is no die.
                step = complex(right, below) * spot.up / PICTURE_TOP * spot.size * presence
                size = spot.size * math.exp(log_zoom * presence)
                centred.append(Spot(spot.x + step.real, spot.y + step.imag, size, (spot.score + presence) / 2, spot.up))
        return centred

    def classify(self, frame: Frame, spots: Sequence[Spot], looks: slice = slice(None)) -> list[Die]:
        """`looks` picks among the six angles."""
        angles = self._angles[looks]
        return _verdicts(spots, angles, *self._look(frame, spots, angles))

    def classify_quickly(self, frame: Frame, spots: Sequence[Spot]) -> list[Die]:
        """Half the angles settle a plain die. Any other gets them all."""
        first, rest = self._angles[3:], self._angles[:3]
        looks = self._look(frame, spots, first)
        dice = _verdicts(spots, first, *looks)
        for number, spot in enumerate(spots):
            if dice[number].confidence <= PLAIN_FACE:
                more = zip(looks, self._look(frame, [spot], rest), strict=True)
                chances, measures = (np.concatenate([old[[number]], new], axis=1) for old, new in more)
                [dice[number]] = _verdicts([spot], first + rest, chances, measures)
        return dice

    def _look(self, frame: Frame, spots: Sequence[Spot], angles: Sequence[Angle]) -> tuple[Array, Array]:
        crops = [classifier_input(crop) for spot in spots for crop in _crops(frame, spot, angles)]
        batches = [self.network(np.stack(crops[i : i + BATCH])) for i in range(0, len(crops), BATCH)]
        answers = np.array([row[: CLASSES + MEASURES] for batch in batches for row in batch]).reshape(
            len(spots), len(angles), CLASSES + MEASURES
        )
        odds = np.exp(answers[..., :CLASSES] - answers[..., :CLASSES].max(-1, keepdims=True))
        return odds / odds.sum(-1, keepdims=True), answers[..., CLASSES:]


def _turn(angle: Angle) -> Array:
    turn: Array = cv2.getRotationMatrix2D((0, 0), angle.degrees, 1)[:, :2] * np.array(
        [[-1 if angle.mirrored else 1], [1]]
    )
    return turn


def _crops(frame: Frame, spot: Spot, angles: Sequence[Angle]) -> list[Frame]:
    """Black beyond the frame's edge, as in training, so that a die cut off by it counts as covered."""
    reach = spot.size * 1.6
    left, top = (
        int(np.clip(at - reach, 0, end - 1)) for at, end in zip((spot.x, spot.y), frame.shape[1::-1], strict=True)
    )
    around = frame[top : max(top, int(spot.y + reach)) + 1, left : max(left, int(spot.x + reach)) + 1]
    near = resized(around, min(1, 2 * CROP_DIE_PX / spot.size))
    scale = np.array(near.shape[1::-1]) / around.shape[1::-1]
    centre = (np.array([spot.x - left, spot.y - top]) + 0.5) * scale - 0.5
    back = spot.up / PICTURE_TOP
    upright = np.array([[back.real, back.imag], [-back.imag, back.real]])
    crops = []
    for angle in angles:
        turn = _turn(angle) @ upright * 2 * CROP_DIE_PX * angle.zoom / spot.size / scale
        double = cv2.warpAffine(near, np.column_stack([turn, CROP_PX - 0.5 - turn @ centre]), (CROP_PX * 2,) * 2)
        crops.append(cv2.resize(double, (CROP_PX, CROP_PX), interpolation=cv2.INTER_AREA))
    return crops


def _verdicts(spots: Sequence[Spot], angles: Sequence[Angle], chances: Array, measures: Array) -> list[Die]:
    normals = np.einsum("aij,sai->sj", [_turn(angle) for angle in angles], measures[..., 3:]) / len(angles)
    return [_verdict(*answer) for answer in zip(spots, chances, normals @ [1, 1j], strict=True)]


def _verdict(spot: Spot, chances: Array, normal: complex) -> Die:
    mean = chances.mean(0)
    shares = chances[:, :COCKED] / (chances[:, :COCKED].sum(1, keepdims=True) + 1e-12)
    best = int(shares.mean(0).argmax())
    presence = (spot.score + 1 - float(mean[NOT_A_DIE])) / 2  # The finder, which sees more around it, has a say.
    cocked, not_pips = float(mean[COCKED]), float(mean[NOT_PIPS])
    confidence, agreed = float(mean[best]), shares[:, best].mean() >= SURE_FACE
    doubt = None
    if not_pips > MOST_NOT_PIPS:
        doubt = Reason.NOT_PIPS
    elif cocked > MOST_COCKED:
        doubt = Reason.COCKED
    elif (
        presence < SURE_PRESENCE
        or confidence < SURE_CONFIDENCE
        or not agreed
        or shares[:, best].min() < SURE_FROM_EACH_ANGLE
    ):
        doubt = Reason.UNCERTAIN
    normal *= spot.up / PICTURE_TOP
    die = Die(best + 1, spot.x, spot.y, spot.size, confidence, doubt, presence, complex(normal), cocked)
    return replace(die, not_pips=not_pips, face_odds=tuple(np.log(shares + 1e-6).mean(0).tolist()))
