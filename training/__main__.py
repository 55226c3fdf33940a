"""Train the reader's networks from a seed. Run it again after a break, and it goes on from the last whole round."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch

from glueckhaus_cam.vision.networks import CROP_PX
from training import models, samples
from training.fit import Task, export, fit
from training.mining import with_false_alarms
from training.shards import load_shards, render_shard

FINDER = Task("finder", models.finder, samples.finder_sample, models.finder_loss, 32, samples.FINDER_SAMPLE_PX)
CLASSIFIER = Task("classifier", models.classifier, samples.classifier_sample, models.classifier_loss, 96, CROP_PX)


@dataclass(frozen=True)
class Round:
    task: Task
    shards: int
    steps: int
    rate: float
    mined: bool = False  # With the finder's false alarms among the things that are no dice.


ROUNDS = (
    Round(FINDER, 10, 6000, 0.02),
    Round(CLASSIFIER, 10, 4500, 0.02),
    Round(CLASSIFIER, 14, 6000, 0.012, mined=True),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for scenes, checkpoints and the finished models")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--only", choices=[FINDER.name, CLASSIFIER.name], help="train one network")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    for task in (FINDER, CLASSIFIER):
        if arguments.only in (None, task.name):
            train(task, arguments.work, arguments.seed)


def train(task: Task, work: Path, seed: int) -> None:
    torch.manual_seed(seed)
    model = task.build()
    for number, round_ in enumerate(r for r in ROUNDS if r.task is task):
        checkpoint = work / f"{task.name}-{number}.pt"
        if checkpoint.exists():
            model.load_state_dict(torch.load(checkpoint))
            continue
        for shard in range(round_.shards):
            render_shard(work, seed, shard)
        scenes = load_shards(work, round_.shards)
        if round_.mined:
            scenes = with_false_alarms(scenes, work)
        fit(task, model, scenes, round_.steps, round_.rate, np.random.default_rng([seed, number]))
        export(task, model, work / f"{task.name}.onnx")
        torch.save(model.state_dict(), checkpoint)


if __name__ == "__main__":
    main()
