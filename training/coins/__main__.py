"""Render the stock and train the coin network from a seed."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from glueckhaus_cam.vision.coins.network import COVERED, INPUTS, OUTPUTS, SCORE
from training.coins.samples import COVER_WEIGHT, PLACE_WEIGHT, SCORE_WEIGHT, SIDE, sample
from training.coins.stock import render_stock
from training.fit import Task, fit
from training.weights import export, restore

BATCH = 24
RATE, LATER_RATE = 0.018, 0.01


def network() -> nn.Sequential:
    """Conv and ReLU only, once the export has folded the batch norms in."""
    shapes = [(INPUTS, 16, 4, 2), (16, 32, 3, 2), (32, 32, 3, 1), (32, 64, 3, 2), (64, 64, 3, 1), (64, 64, 3, 1)]
    layers = [
        nn.Sequential(nn.Conv2d(*shape, padding=1, bias=False), nn.BatchNorm2d(shape[1]), nn.ReLU(inplace=True))
        for shape in shapes
    ]
    head = nn.Conv2d(64, OUTPUTS * 4, 1)
    nn.init.constant_(head.get_parameter("bias")[:4], -3)  # Most cells hold no coin.
    return nn.Sequential(*layers, head)


def loss(output: Tensor, target: Tensor) -> Tensor:
    cells = functional.pixel_shuffle(output, 2)
    wrong = functional.binary_cross_entropy_with_logits(cells, target[:, :OUTPUTS], reduction="none")
    misplaced = ((cells[:, 1:4] - target[:, 1:4]).abs() * torch.tensor([0.3, 0.3, 1]).view(3, 1, 1)).sum(1)
    total = wrong[:, SCORE] * target[:, SCORE_WEIGHT] + misplaced * target[:, PLACE_WEIGHT] * 0.5
    return (total + wrong[:, COVERED] * target[:, COVER_WEIGHT] * 0.12).sum() / len(output) / 8


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.coins", description=__doc__)
    parser.add_argument("model", type=Path, help="the ONNX file to write")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--after", type=Path, metavar="MODEL", help="go on from this model")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(arguments.seed)
    rng = np.random.default_rng(arguments.seed)
    stock, model = render_stock(rng), network()
    task = Task("coins", network, lambda rng, _: sample(rng, stock), loss, BATCH, SIDE)
    if arguments.after:
        restore(model, arguments.after, task.draw(rng, [], BATCH * 8)[0])
    fit(task, model, [], arguments.steps, LATER_RATE if arguments.after else RATE, rng)
    export(model, SIDE, any_size=True, path=arguments.model)


if __name__ == "__main__":
    main()
