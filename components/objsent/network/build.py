"""Making a network: from a saved spec, or afresh around a pretrained encoder."""

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from objsent.network.encoders import GivenVectors, StaticEncoder, TransformerEncoder
from objsent.network.network import FEATURE_WIDTH, Encoder, Network
from objsent.network.vocabulary import lower_cased, prune_pieces

_ATTENTION = "eager"  # on short texts and a CPU, the fused kernel's backward pass is far slower
_MULTILINGUAL_ROWS = 100_000
_PRUNED_ROWS = 32_000

Spellings = Callable[[], Mapping[str, int]]  # words as the encoder will get them, with weights


class Pretrained(NamedTuple):
    settings: dict[str, Any]  # what `empty_encoder` needs to make the same shapes
    encoder: Encoder
    pieces: bytes  # tokenizer.json


def pretrained_transformer(
    name: str, dropout: float, layers: int | None, spellings: Spellings
) -> Pretrained:
    """`layers` keeps that many of the first. A multilingual vocabulary is cut to `spellings`."""
    from transformers import AutoModel

    model = AutoModel.from_pretrained(
        name,
        attn_implementation=_ATTENTION,
        attention_probs_dropout_prob=0.0,
        hidden_dropout_prob=dropout,
        dtype=torch.float32,
    )
    model.pooler = None
    pieces, table = _pruned(_pieces(name), model.get_input_embeddings().weight, spellings)
    model.set_input_embeddings(nn.Embedding.from_pretrained(table, freeze=False))
    model.config.vocab_size = len(table)
    encoder = TransformerEncoder(model, FEATURE_WIDTH)
    if layers:
        encoder.keep_layers(layers)
    settings = {"kind": "transformer", "name": name, "config": model.config.to_diff_dict()}
    return Pretrained(settings, encoder, pieces)


def pretrained_vectors(name: str, width: int, spellings: Spellings) -> Pretrained:
    """Static vectors: the principal components of an encoder's input embeddings."""
    from transformers import AutoModel

    table = AutoModel.from_pretrained(name).get_input_embeddings().weight.float()
    pieces, table = _pruned(lower_cased(_pieces(name)), table, spellings)
    table = table - table.mean(dim=0)
    vectors = table @ torch.linalg.svd(table, full_matrices=False).Vh[:width].T
    encoder = StaticEncoder(*vectors.shape)
    encoder.vectors.weight.data = vectors * (0.4 / vectors.std())
    settings = {"kind": "static", "name": name, "rows": len(vectors), "width": encoder.width}
    return Pretrained(settings, encoder, pieces)


def given_vectors(width: int) -> Pretrained:
    return Pretrained({"kind": "given", "width": width}, GivenVectors(width), b"")


def empty_encoder(settings: dict[str, Any]) -> Encoder:
    """An encoder to load weights into. Downloads nothing."""
    if settings["kind"] == "static":
        return StaticEncoder(settings["rows"], settings["width"])
    if settings["kind"] == "given":
        return GivenVectors(settings["width"])
    from transformers import AutoConfig, AutoModel

    config = AutoConfig.for_model(**settings["config"])
    model = AutoModel.from_config(config, attn_implementation=_ATTENTION)
    model.pooler = None
    return TransformerEncoder(model, FEATURE_WIDTH)


def freeze_bottom(network: Network, layers: int) -> None:
    """Leave a transformer's piece table alone and, to save time, its first `layers` layers."""
    if isinstance(network.encoder, TransformerEncoder):
        transformer = network.encoder.transformer
        transformer.get_input_embeddings().requires_grad_(False)
        if layers:
            transformer.embeddings.requires_grad_(False)
            transformer.encoder.layer[:layers].requires_grad_(False)
            network.encoder.feature_projection.requires_grad_(False)


def _pieces(name: str) -> bytes:
    from transformers import AutoTokenizer

    return str(AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str()).encode()


def _pruned(pieces: bytes, table: Tensor, spellings: Spellings) -> tuple[bytes, Tensor]:
    if len(table) < _MULTILINGUAL_ROWS or json.loads(pieces)["model"]["type"] != "Unigram":
        return pieces, table.detach()
    if not (wanted := spellings()):
        return pieces, table.detach()
    pieces, rows = prune_pieces(pieces, wanted, _PRUNED_ROWS)
    return pieces, table.detach()[rows]
