"""Train the reader's networks from a seed. Run it again after a break, and it goes on from the last whole round."""

import argparse
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from glueckhaus_cam.vision.networks import CROP_PX
from training import models, samples
from training.fit import Task, export, fit
from training.mining import with_false_alarms
from training.shards import FIRST_DRILL, SCENES_PER_SHARD, load_shards, render_shard

FINDER = Task("finder", models.finder, samples.finder_sample, models.finder_loss, 32, samples.FINDER_SAMPLE_PX)
CLASSIFIER = Task("classifier", models.classifier, samples.classifier_sample, models.classifier_loss, 96, CROP_PX)
WITH_RIDGES = replace(CLASSIFIER, sample=partial(samples.classifier_sample, ridges=0.09))


@dataclass(frozen=True)
class Round:
    task: Task
    shards: int
    steps: int
    rate: float
    after: str | None = None  # The round whose weights it starts from.
    mined_by: str | None = None  # The finder whose false alarms are among the things that are no dice.


ROUNDS = {
    "finder-0": Round(FINDER, 10, 1500, 0.02),
    "classifier-0": Round(CLASSIFIER, 10, 4500, 0.02),
    "classifier-1": Round(CLASSIFIER, 15, 6000, 0.012, after="classifier-0", mined_by="finder-0"),
    "finder-1": Round(FINDER, 15, 5000, 0.015, after="finder-0"),
    "classifier-2": Round(CLASSIFIER, 15, 3200, 0.005, after="classifier-1", mined_by="finder-1"),
    "classifier-3": Round(WITH_RIDGES, 15, 1200, 0.0035, after="classifier-2", mined_by="finder-1"),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for scenes, checkpoints and the finished models")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--only", choices=ROUNDS, help="run one round, such as beside another")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    for name in [arguments.only] if arguments.only else ROUNDS:
        if not (arguments.work / f"{name}.pt").exists():
            train(name, arguments.work, arguments.seed)


def train(name: str, work: Path, seed: int) -> None:
    """Leaves a checkpoint, and a folder of the round's name with its model."""
    round_ = ROUNDS[name]
    torch.manual_seed(seed)
    model = round_.task.build()
    if round_.after:
        model.load_state_dict(torch.load(work / f"{round_.after}.pt"))
    for shard in range(round_.shards):
        render_shard(work, seed, shard)
    scenes = load_shards(work, round_.shards)
    if round_.mined_by:
        scenes = with_false_alarms(scenes, work / round_.mined_by)
    scenes += scenes[FIRST_DRILL * SCENES_PER_SHARD :]
    rng = np.random.default_rng([seed, int(name.rpartition("-")[2])])
    fit(round_.task, model, scenes, round_.steps, round_.rate, rng)
    (work / name).mkdir(exist_ok=True)
    export(round_.task, model, work / name / f"{round_.task.name}.onnx")
    torch.save(model.state_dict(), work / f"{name}.pt")


if __name__ == "__main__":
    main()
