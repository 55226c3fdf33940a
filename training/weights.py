"""A network to an ONNX file, and back again, so that a round can go on from any finished model."""

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

FILTER_NORM = 1.5  # About what training settles on. It sets how far a step of a given rate turns a filter.


def export(model: nn.Sequential, side: int, any_size: bool, path: Path) -> None:
    free = {0: "batch", 2: "rows", 3: "columns"} if any_size else {0: "batch"}
    channels = next(layer for layer in model.modules() if isinstance(layer, nn.Conv2d)).in_channels
    torch.onnx.export(
        model.to(memory_format=torch.contiguous_format).eval(),  # type: ignore[call-overload]
        (torch.zeros(1, channels, side, side),),
        path,
        input_names=["pictures"],
        output_names=["answers"],
        dynamic_axes={"pictures": free, "answers": free},
        opset_version=11,
        dynamo=False,
    )


@torch.no_grad()
def restore(model: nn.Sequential, path: Path, pictures: Tensor) -> None:
    """The export folds each batch norm into its convolution. Typical `pictures` let it be taken out again."""
    graph = onnx.load(path).graph
    stored = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    nodes = ([stored[name] for name in node.input if name in stored] for node in graph.node)
    parts = (tensors for tensors in nodes if tensors)
    flow = pictures
    for layer in model.eval():
        if isinstance(layer, nn.Sequential):
            _unfold(layer[0], layer[1], *next(parts), flow)
        elif isinstance(layer, nn.Conv2d | nn.Linear | nn.BatchNorm1d):
            for own, theirs in zip(layer.state_dict().values(), next(parts), strict=False):
                own.copy_(theirs if own.shape == theirs.shape else theirs.T)
        flow = layer(flow)


def _unfold(convolution: nn.Conv2d, norm: nn.BatchNorm2d, weight: Tensor, bias: Tensor, flow: Tensor) -> None:
    scale = FILTER_NORM / weight.flatten(1).norm(dim=1).clamp(min=1e-6)
    convolution.weight.copy_(weight * scale.view(-1, 1, 1, 1))
    variance, mean = torch.var_mean(convolution(flow), (0, 2, 3))
    gain = (variance + norm.eps).sqrt() / scale
    norm.load_state_dict(
        {"weight": gain, "bias": bias + mean / scale, "running_mean": mean, "running_var": variance}, strict=False
    )
