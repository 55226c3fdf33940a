"""The two networks and their losses. They use only Conv, ReLU and Gemm, which every OpenCV since 4.6 runs right."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from glueckhaus_cam.vision.dice.networks import CLASSES, MEASURES, NOT_A_DIE

TEMPERATURE = 2  # Softens a teacher's answers, so that its second choices are learnt too.


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def finder() -> nn.Sequential:
    head = nn.Conv2d(64, 16, 1)
    nn.init.constant_(head.get_parameter("bias")[:4], -3)  # Most cells hold no die.
    layers = [_layer(3, 16, 2, 4), _layer(16, 32, 2), _layer(32, 32), _layer(32, 64, 2), _layer(64, 64), _layer(64, 64)]
    return nn.Sequential(*layers, head)


def classifier() -> nn.Sequential:
    return nn.Sequential(
        *(_layer(3, 24, 2, 4), _layer(24, 24)),
        *(_layer(24, 56, 2), _layer(56, 56)),
        *(_layer(56, 96, 2), _layer(96, 96)),
        _layer(96, 128, 2),
        *(nn.Flatten(), nn.Linear(128 * 9, 160, bias=False), nn.BatchNorm1d(160), nn.ReLU()),
        nn.Linear(160, CLASSES + MEASURES),
    )


def finder_loss(output: Tensor, target: Tensor) -> Tensor:
    cells = functional.pixel_shuffle(output, 2)
    wrong = functional.binary_cross_entropy_with_logits(cells[:, 0], target[:, 0], reduction="none")
    misplaced = ((cells[:, 1:] - target[:, 1:4]).abs() * torch.tensor([0.5, 0.5, 3]).view(3, 1, 1)).sum(1)
    return (wrong * target[:, 4] + misplaced * target[:, 5] * 0.5).sum() / target[:, 5].sum().clamp(min=1)


def classifier_loss(output: Tensor, target: Tensor) -> Tensor:
    labels = target[:, 0].long()
    misplaced = (
        (output[:, CLASSES:] - target[:, 1:]).abs() @ torch.tensor([0.7, 0.7, 0.7, 0.35, 0.35]) * (labels != NOT_A_DIE)
    )
    return functional.cross_entropy(output[:, :CLASSES], labels, label_smoothing=0.002) + misplaced.mean()


def finder_drift(output: Tensor, taught: Tensor) -> Tensor:
    """How far the scores are from a teacher's, for each picture."""
    scores, wanted = output[:, :4], taught[:, :4].sigmoid()
    return functional.binary_cross_entropy_with_logits(scores, wanted, reduction="sum") / len(output) / 10


def classifier_drift(output: Tensor, taught: Tensor) -> Tensor:
    """How far the classes are from a teacher's."""
    own, wanted = (functional.log_softmax(each[:, :CLASSES] / TEMPERATURE, 1) for each in (output, taught))
    return functional.kl_div(own, wanted, reduction="batchmean", log_target=True) * TEMPERATURE**2 / 2
