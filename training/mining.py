"""Finds the places that fool the finder, so that the classifier learns to refuse just those."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from glueckhaus_cam.vision.finder import Finder
from training.scenes import DIE_PX, Scene


def with_false_alarms(scenes: list[Scene], models: Path) -> list[Scene]:
    finder, mined = Finder(models, least_score=0.01), []
    for number, scene in enumerate(scenes):
        spots = finder.find(scene.picture, DIE_PX * (1, 0.7, 1.3)[number % 3])
        alarms = [
            [spot.x, spot.y, spot.size]
            for spot in spots
            if not (
                np.hypot(scene.dice[:, 0] - spot.x, scene.dice[:, 1] - spot.y) < np.abs(scene.dice[:, 2]) * 0.6
            ).any()
        ]
        mined.append(replace(scene, decoys=np.array([*scene.decoys, *alarms[:6]]).reshape(-1, 3)))
    return mined
