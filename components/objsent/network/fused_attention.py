"""Attention as one ONNX Runtime operator, in place of the twenty that tracing would write."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn


class _Attention(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
        split = (part.unflatten(2, (heads, -1)).transpose(1, 2) for part in (query, key, value))
        return nn.functional.scaled_dot_product_attention(*split).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        node = graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads)
        return node.setType(query.type())


@contextmanager
def fused_attention(network: nn.Module) -> Iterator[None]:
    """While tracing one unpadded window. Other kinds of attention than BERT's are left alone."""
    kinds = ("BertSelfAttention", "RobertaSelfAttention", "XLMRobertaSelfAttention")
    layers = [module for module in network.modules() if type(module).__name__ in kinds]
    for layer in layers:
        layer.forward = partial(_attend, layer)
    try:
        yield
    finally:
        for layer in layers:
            del layer.forward


def _attend(layer: Any, states: Tensor, *_: Any, **__: Any) -> tuple[Tensor, None]:
    parts = layer.query(states), layer.key(states), layer.value(states)
    return _Attention.apply(*parts, layer.num_attention_heads), None  # type: ignore[no-untyped-call]
