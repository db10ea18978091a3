"""Encoders: each turns word pieces into one vector a word."""

from typing import Any

import torch
from torch import Tensor, nn

from objsent.network.dropout import use_byte_dropout
from objsent.tagging.batch import PADDING

_PACKED_ROW = 64


class StaticEncoder(nn.Module):
    """The mean of a word's piece vectors, so no word is out of vocabulary."""

    def __init__(self, rows: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.vectors = nn.Embedding(rows, width)

    def forward(self, pieces: Tensor, piece_words: Tensor, features: Tensor) -> Tensor:
        return _pool(self.vectors(pieces), _membership(piece_words, features))


class TransformerEncoder(nn.Module):
    """A BERT-style Hugging Face encoder. Word features are added to its input embeddings."""

    def __init__(self, transformer: Any, feature_width: int) -> None:
        super().__init__()
        self.width: int = transformer.config.hidden_size
        self.transformer = transformer
        use_byte_dropout(transformer)
        embedding_width = transformer.get_input_embeddings().embedding_dim
        self.feature_projection = nn.Linear(feature_width, embedding_width, bias=False)
        nn.init.zeros_(self.feature_projection.weight)
        # RoBERTa counts positions from after its padding index; BERT from 0.
        self._first_position = getattr(transformer.embeddings, "padding_idx", -1) + 1

    def keep_layers(self, count: int) -> None:
        self.transformer.encoder.layer = self.transformer.encoder.layer[:count]
        self.transformer.config.num_hidden_layers = len(self.transformer.encoder.layer)

    def forward(self, pieces: Tensor, piece_words: Tensor, features: Tensor) -> Tensor:
        membership = _membership(piece_words, features)
        embedded = self.transformer.get_input_embeddings()(pieces)
        embedded = embedded + membership.transpose(1, 2) @ self.feature_projection(features)
        positions = torch.arange(pieces.shape[1], device=pieces.device) + self._first_position
        if torch.jit.is_tracing():  # the exported graph reads one window a call: no padding
            states = self._transform(embedded, positions[None], torch.zeros(1, 1, 1, 1))
        else:
            states = self._transform_packed(embedded, positions, piece_words != PADDING)
        return _pool(states, membership)

    def _transform_packed(self, embedded: Tensor, positions: Tensor, real: Tensor) -> Tensor:
        """Lay windows end to end, each attending only to itself, so that no work is padding."""
        windows, width = real.shape
        slots = _pack(real.sum(dim=1).tolist(), width).to(real.device)
        used = slots >= 0
        slots = slots.clamp(min=0)
        owners = torch.where(used, slots // width, -1)
        apart = owners[:, None, :, None] != owners[:, None, None, :]
        packed = self._transform(
            embedded.flatten(0, 1)[slots], positions[slots % width], apart * -10_000.0
        )
        states = packed.new_zeros(windows * width, self.width)
        return states.index_put((slots[used],), packed[used]).view(windows, width, -1)

    def _transform(self, embedded: Tensor, positions: Tensor, mask: Tensor) -> Tensor:
        output = self.transformer(
            inputs_embeds=embedded, position_ids=positions, attention_mask=mask
        )
        states: Tensor = output.last_hidden_state
        return states


class GivenVectors(nn.Module):
    """Stands in for an encoder outside the network, whose word vectors come in place of pieces."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width

    def forward(self, vectors: Tensor, piece_words: Tensor, features: Tensor) -> Tensor:
        return vectors


def _membership(piece_words: Tensor, features: Tensor) -> Tensor:
    """(rows, words, pieces): 1 where the piece is part of the word."""
    words = torch.arange(features.shape[1], device=features.device)
    return (piece_words[:, None, :] == words[None, :, None]).float()


def _pool(states: Tensor, membership: Tensor) -> Tensor:
    return (membership / membership.sum(dim=2, keepdim=True).clamp(min=1)) @ states


def _pack(lengths: list[int], width: int) -> Tensor:
    """First-fit packing. Each slot holds a flat index into (windows, width), or -1."""
    capacity = max(width, min(_PACKED_ROW, sum(lengths)))
    rows: list[list[int]] = []
    for window in sorted(range(len(lengths)), key=lambda window: -lengths[window]):
        row = next((row for row in rows if len(row) + lengths[window] <= capacity), None)
        if row is None:
            rows.append(row := [])
        row.extend(range(window * width, window * width + lengths[window]))
    return torch.tensor([row + [-1] * (capacity - len(row)) for row in rows])
