"""Making a trained transformer smaller. It needs some training again afterwards."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from objsent.network.encoders import TransformerEncoder
from scripts.release.pupil import Pupil
from scripts.release.shelves import DEVICE, Shelf


def shrink(pupil: Pupil, batches: Iterable[Shelf], layers: int, neurons: int) -> None:
    """Keep the first `layers`, and in each the feed-forward `neurons` that the loss needs most."""
    encoder = pupil.network.encoder
    assert isinstance(encoder, TransformerEncoder)
    importance = _importance(pupil, encoder.transformer, batches)
    encoder.keep_layers(layers)
    for layer, scores in zip(encoder.transformer.encoder.layer, importance, strict=False):
        kept = scores.topk(neurons).indices.sort().values
        widening, narrowing = layer.intermediate.dense, layer.output.dense
        widening.weight = nn.Parameter(widening.weight.detach()[kept])
        widening.bias = nn.Parameter(widening.bias.detach()[kept])
        narrowing.weight = nn.Parameter(narrowing.weight.detach()[:, kept])
    encoder.transformer.config.intermediate_size = neurons


def _importance(pupil: Pupil, transformer: Any, batches: Iterable[Shelf]) -> Tensor:
    """(layers, neurons): how much the loss changes as each is turned down."""
    layers = transformer.encoder.layer
    shape = len(layers), transformer.config.intermediate_size
    gates, importance = torch.ones(shape, device=DEVICE), torch.zeros(shape, device=DEVICE)
    gates.requires_grad_()

    def gated(row: int, _: Any, __: Any, output: Tensor) -> Tensor:
        return output * gates[row].to(output.dtype)

    hooks = [
        layer.intermediate.register_forward_hook(partial(gated, row))
        for row, layer in enumerate(layers)
    ]
    pupil.network.eval()
    for batch in batches:
        importance += torch.autograd.grad(pupil.loss(batch), gates)[0].abs()
    for hook in hooks:
        hook.remove()
    return importance
