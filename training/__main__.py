"""Train the reader's networks from a seed. Run it again after a break, and it goes on from the last whole round."""

import argparse
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from glueckhaus_cam.vision.dice.networks import CROP_PX
from training import models, samples, side_views, weights
from training.fit import Task, fit
from training.mining import hardest, with_false_alarms
from training.shards import (
    BLIND_SPOTS,
    CLUTTER,
    DRILLS,
    GLOSSY,
    MORE_CLUTTER,
    OVERHEAD,
    PLAIN,
    SIDE_VIEWS,
    WORN,
    load_shard,
    render_shard,
)

FINDER = Task(
    "finder",
    models.finder,
    samples.finder_sample,
    models.finder_loss,
    32,
    samples.FINDER_SAMPLE_PX,
    models.finder_drift,
)
CLASSIFIER = Task(
    "classifier",
    models.classifier,
    samples.classifier_sample,
    models.classifier_loss,
    96,
    CROP_PX,
    models.classifier_drift,
)
WITH_RIDGES = replace(CLASSIFIER, sample=partial(samples.classifier_sample, ridges=0.05))
SIDE_CLASSIFIER = replace(CLASSIFIER, name="side_classifier", sample=side_views.sample)
DRILLED = PLAIN + DRILLS * 2
CLUTTERED = PLAIN[:5] + DRILLS[:3] + CLUTTER
EVERYTHING = PLAIN + DRILLS + CLUTTER + OVERHEAD
REPLAY = (PLAIN[0], DRILLS[0], CLUTTER[0], OVERHEAD[0])
EVERY_KIND = [*PLAIN[:2], *DRILLS[:2], *CLUTTER[:3], *OVERHEAD[:3], MORE_CLUTTER[0], *BLIND_SPOTS, GLOSSY, *WORN]


@dataclass(frozen=True)
class Round:
    """One stretch of training, which ends in an ONNX file."""

    task: Task
    shards: list[int]
    steps: int
    rate: float
    after: str | None = None  # The round whose model it starts from.
    mined_by: str | None = None  # The finder whose false alarms are among the things that are no dice.
    repeats: int = 0  # How many more times it draws the decoys that fool the model it starts from.
    replay: tuple[int, ...] = ()  # Shards of the kinds that the model it starts from knows, and must not forget.
    teacher: str | None = None  # The round whose answers on those shards it keeps to.


ROUNDS = {
    "finder-0": Round(FINDER, PLAIN, 1500, 0.02),
    "classifier-0": Round(CLASSIFIER, PLAIN, 4500, 0.02),
    "classifier-1": Round(CLASSIFIER, DRILLED, 6000, 0.012, after="classifier-0", mined_by="finder-0"),
    "finder-1": Round(FINDER, DRILLED, 5000, 0.015, after="finder-0"),
    "finder-2": Round(FINDER, CLUTTERED, 6000, 0.01, after="finder-1"),
    "classifier-2": Round(WITH_RIDGES, CLUTTERED, 4000, 0.008, after="classifier-1", mined_by="finder-1", repeats=1),
    "finder-3": Round(FINDER, EVERYTHING, 9000, 0.008, after="finder-2"),
    "classifier-3": Round(WITH_RIDGES, EVERYTHING, 8000, 0.007, after="classifier-2", mined_by="finder-2", repeats=1),
    "classifier-4": Round(
        WITH_RIDGES, EVERYTHING + MORE_CLUTTER, 6500, 0.004, after="classifier-3", mined_by="finder-3", repeats=3
    ),
    "finder-4": Round(FINDER, BLIND_SPOTS, 1300, 0.003, after="finder-3", replay=REPLAY, teacher="finder-3"),
    "classifier-5": Round(
        WITH_RIDGES,
        BLIND_SPOTS,
        1450,
        0.003,
        after="classifier-4",
        mined_by="finder-4",
        replay=REPLAY,
        teacher="classifier-4",
    ),
    "classifier-6": Round(
        WITH_RIDGES,
        [*BLIND_SPOTS, GLOSSY],
        650,
        0.001,
        after="classifier-5",
        mined_by="finder-4",
        replay=(*REPLAY, GLOSSY),
        teacher="classifier-4",
    ),
    "classifier-7": Round(WITH_RIDGES, EVERY_KIND, 12000, 0.003, after="classifier-6", mined_by="finder-4", repeats=2),
    "side-classifier-0": Round(SIDE_CLASSIFIER, SIDE_VIEWS, 2500, 0.005, after="classifier-7"),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the scenes and the models")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--only", choices=ROUNDS, help="run one round, such as beside another")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    for name in [arguments.only] if arguments.only else ROUNDS:
        if not _model_path(arguments.work, name).exists():
            train(name, arguments.work, arguments.seed)


def _model_path(work: Path, name: str) -> Path:
    return work / name / f"{ROUNDS[name].task.name}.onnx"


def train(name: str, work: Path, seed: int) -> None:
    round_, task = ROUNDS[name], ROUNDS[name].task
    for shard in (*round_.shards, *round_.replay):
        render_shard(work, seed, shard)
    scenes, replay = ([s for shard in each for s in load_shard(work, shard)] for each in (round_.shards, round_.replay))
    if round_.mined_by:
        scenes, replay = (with_false_alarms(each, work / round_.mined_by) for each in (scenes, replay))
    if round_.after and round_.repeats:
        scenes += hardest(scenes, work / round_.after) * round_.repeats
    rng = np.random.default_rng([seed, int(name.rpartition("-")[2])])
    torch.manual_seed(seed)
    model = task.build()
    teacher = None
    if round_.after:
        typical = task.draw(rng, scenes + replay, task.batch * 8)[0]
        weights.restore(model, _model_path(work, round_.after), typical)
        if round_.teacher:
            teacher = task.build().requires_grad_(False)
            weights.restore(teacher, _model_path(work, round_.teacher), typical)
            teacher.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    fit(task, model, scenes, round_.steps, round_.rate, rng, replay, teacher)
    (work / name).mkdir(exist_ok=True)
    weights.export(model, task.side, task is FINDER, _model_path(work, name))


if __name__ == "__main__":
    main()
