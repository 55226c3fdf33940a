"""Finds the places that fool the networks, so that the classifier learns to refuse just those."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from glueckhaus_cam.vision.dice.classifier import FIRST_ANGLE, Classifier
from glueckhaus_cam.vision.dice.finder import Finder
from glueckhaus_cam.vision.dice.networks import Spot
from training.scenes import DIE_PX, LabelledScene

FOOLED = 0.05  # The presence that the classifier gives to a spot of no score, which is at most a half.


def with_false_alarms(scenes: list[LabelledScene], models: Path) -> list[LabelledScene]:
    finder, mined = Finder(models, least_score=0.01), []
    for number, scene in enumerate(scenes):
        spots = finder.find(scene.picture, DIE_PX * (1, 0.7, 1.3)[number % 3])
        alarms = [[spot.x, spot.y, spot.size] for spot in spots if _is_no_die(scene, spot)]
        mined.append(replace(scene, decoys=np.array([*scene.decoys, *alarms[:6]]).reshape(-1, 3)))
    return mined


def hardest(scenes: list[LabelledScene], models: Path) -> list[LabelledScene]:
    """The scenes with decoys that the classifier takes for dice, each with only those decoys."""
    classifier, mined = Classifier(models / "classifier.onnx", [FIRST_ANGLE]), []
    for scene in scenes:
        spots = [spot for x, y, size in scene.decoys[-6:] if _is_no_die(scene, spot := Spot(x, y, size, 0))]
        dice = classifier.classify(scene.picture, spots)
        if decoys := [[die.x, die.y, die.size] for die in dice if die.presence > FOOLED]:
            mined.append(replace(scene, decoys=np.array(decoys)))
    return mined


def _is_no_die(scene: LabelledScene, spot: Spot) -> bool:
    return not (np.hypot(scene.dice[:, 0] - spot.x, scene.dice[:, 1] - spot.y) < np.abs(scene.dice[:, 2]) * 0.6).any()
