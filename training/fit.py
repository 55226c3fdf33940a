"""One round of training."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from glueckhaus_cam.simulation.textures import Array
from training.scenes import LabelledScene


@dataclass(frozen=True)
class Task:
    """One network, and how it is taught."""

    name: str
    build: Callable[[], nn.Sequential]
    sample: Callable[[Generator, list[LabelledScene]], tuple[Array, Array]]
    loss: Callable[[Tensor, Tensor], Tensor]
    batch: int
    side: int
    drift: Callable[[Tensor, Tensor], Tensor] | None = None  # The loss against a teacher's outputs.

    def draw(self, rng: Generator, scenes: list[LabelledScene], count: int) -> tuple[Tensor, Tensor]:
        pictures, targets = zip(*(self.sample(rng, scenes) for _ in range(count)), strict=True)
        return torch.from_numpy(np.stack(pictures)), torch.from_numpy(np.stack(targets))


def _orthogonal(update: Tensor) -> Tensor:
    """Newton-Schulz steps with the coefficients of the Muon optimiser, which needs far fewer samples than Adam."""
    matrix = update.reshape(len(update), -1)
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * gram @ gram) @ matrix
    return matrix.view(update.shape)


def fit(
    task: Task,
    model: nn.Sequential,
    scenes: list[LabelledScene],
    steps: int,
    rate: float,
    rng: Generator,
    replay: list[LabelledScene] | None = None,
    teacher: nn.Sequential | None = None,
) -> None:
    """Half of each batch is from `replay`, if given. There, the model is also held to the answers of `teacher`."""
    model.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    half = task.batch // 2
    hidden = [weight for weight in model[:-1].parameters() if weight.ndim > 1]
    momenta = [torch.zeros_like(weight) for weight in hidden]
    adam = torch.optim.AdamW([p for p in model.parameters() if all(p is not h for h in hidden)], weight_decay=0)
    losses, started = [], time.process_time()
    for step in range(steps):
        pace = rate * min((step + 1) / 40, 1, (1 - step / steps) / 0.7)
        halves = task.draw(rng, replay or scenes, half), task.draw(rng, scenes, half)
        pictures, targets = map(torch.cat, zip(*halves, strict=True))
        pictures = pictures.contiguous(memory_format=torch.channels_last)
        output = model(pictures)
        loss = task.loss(output, targets)
        if teacher and task.drift:
            loss = loss + task.drift(output[:half], teacher(pictures[:half]))
        model.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        adam.param_groups[0]["lr"] = pace * 0.25
        adam.step()
        with torch.no_grad():
            for weight, momentum in zip(hidden, momenta, strict=True):
                assert weight.grad is not None
                momentum.lerp_(weight.grad, 0.1)
                weight.mul_(1 - pace * 0.03).sub_(_orthogonal(weight.grad.lerp(momentum, 0.9)), alpha=pace)
        losses.append(loss.item())
        if (step + 1) % 200 == 0:
            mean = np.mean(losses[-200:])
            print(
                f"{task.name} {step + 1}/{steps}: loss {mean:.3f}, {time.process_time() - started:.0f} s of CPU",
                flush=True,
            )
