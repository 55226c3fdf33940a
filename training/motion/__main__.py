"""Draw samples and train the motion network from a seed."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.fit import Task, fit
from training.motion.actors import SIDE
from training.motion.samples import MAPS, drawn, varied
from training.motion.stock import Stock
from training.weights import export, restore

BATCH = 32
RATE, LATER_RATE = 0.018, 0.01
INPUTS = 9


def network() -> nn.Sequential:
    """Conv and ReLU only, once the export has folded the batch norms in. Each output sees about eleven die widths."""
    convolutions = [nn.Conv2d(INPUTS, 24, 4, 2, 1, bias=False), nn.Conv2d(24, 32, 4, 2, 1, bias=False)]
    convolutions += [nn.Conv2d(32, 32, 3, padding=reach, dilation=reach, bias=False) for reach in (1, 2, 3, 1)]
    layers = [nn.Sequential(each, nn.BatchNorm2d(each.out_channels), nn.ReLU(inplace=True)) for each in convolutions]
    head = nn.Conv2d(32, MAPS * 4, 1)
    nn.init.constant_(head.get_parameter("bias"), -3)  # Most cells show only the floor.
    return nn.Sequential(*layers, head)


def loss(output: Tensor, target: Tensor) -> Tensor:
    cells = functional.pixel_shuffle(output, 2)
    return functional.binary_cross_entropy_with_logits(cells, target[:, :MAPS], target[:, MAPS:]) * 60


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.motion", description=__doc__)
    parser.add_argument("model", type=Path, help="the ONNX file to write")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--samples", type=int, default=70_000)
    parser.add_argument("--steps", type=int, default=27_000)
    parser.add_argument("--after", type=Path, metavar="MODEL", help="go on from this model")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    cv2.setRNGSeed(arguments.seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(arguments.seed)
    rng = np.random.default_rng(arguments.seed)
    stock, model = Stock.rendered(rng), network()
    samples = [drawn(rng, stock) for _ in range(arguments.samples)]
    task = Task("motion", network, lambda rng, _: varied(rng, *samples[rng.integers(len(samples))]), loss, BATCH, SIDE)
    if arguments.after:
        restore(model, arguments.after, task.draw(rng, [], BATCH * 8)[0])
    fit(task, model, [], arguments.steps, LATER_RATE if arguments.after else RATE, rng)
    export(model, SIDE, any_size=True, path=arguments.model)


if __name__ == "__main__":
    main()
