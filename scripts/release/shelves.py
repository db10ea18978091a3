"""Packed posts on the device. Each shelf holds the windows of one width, so none is padded."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from objsent.tagging.batch import MAX_PIECES, PADDING, SPECIAL
from objsent.tagging.tags import TAG_COUNT

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_WINDOW_COST = 6  # in words, beside its own


@dataclass
class Shelf:
    """The first axis of each tensor is the window. From `allowed` on, they are `Targets`."""

    sources: Tensor
    words: Tensor  # numbers of spellings
    features: Tensor
    allowed: Tensor
    tags: Tensor
    transitions: Tensor
    polarity: Tensor
    links: Tensor
    post: Tensor

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, rows: Tensor | slice) -> Self:
        return type(self)(*(tensor[rows] for tensor in self.tensors()))

    @property
    def lengths(self) -> Tensor:
        return torch.full((len(self),), self.words.shape[1], device=DEVICE)

    def tensors(self) -> list[Tensor]:
        return [getattr(self, field.name) for field in fields(self)]

    @classmethod
    def join(cls, shelves: Sequence[Self]) -> Self:
        return cls(*map(torch.cat, zip(*(shelf.tensors() for shelf in shelves), strict=True)))


@dataclass
class Library:
    spellings: list[str]
    source_names: list[str]
    shelves: list[Shelf]

    @classmethod
    def unpack(cls, path: Path) -> Self:
        with np.load(path) as file:
            arrays = dict(file)
        spellings = arrays.pop("spellings").tobytes().decode().split("\n")
        names = arrays.pop("source_names").tolist()
        packed = {name: torch.from_numpy(array).to(DEVICE) for name, array in arrays.items()}
        widths = packed["widths"].unique().tolist()
        return cls(spellings, names, [_shelf(packed, width) for width in widths])

    def only(self, *names: str) -> list[Shelf]:
        wanted = torch.tensor([name in names for name in self.source_names], device=DEVICE)
        return [part for shelf in self.shelves if len(part := shelf[wanted[shelf.sources]])]

    def add(self, name: str, shelves: Sequence[Shelf]) -> None:
        for shelf in shelves:
            shelf.sources = torch.full_like(shelf.sources, len(self.source_names))
        self.source_names.append(name)
        by_width = {shelf.words.shape[1]: [shelf] for shelf in shelves}
        self.shelves = [Shelf.join([s, *by_width.get(s.words.shape[1], ())]) for s in self.shelves]

    def draw(self, passes: Mapping[str, float], words: int) -> list[tuple[Shelf, Tensor]]:
        """Batches of about `words` words, which go through each source `passes` times."""
        rates = torch.tensor([passes.get(name, 0.0) for name in self.source_names], device=DEVICE)
        batches = []
        for shelf in self.shelves:
            copies = (rates[shelf.sources] + torch.rand(len(shelf), device=DEVICE)).long()
            rows = torch.repeat_interleave(copies)
            if len(rows):
                rows = rows[torch.randperm(len(rows), device=DEVICE)]
                count = -(-len(rows) // batch_rows(shelf, words))
                batches += [(shelf, part) for part in rows.tensor_split(count)]
        random.shuffle(batches)
        return batches


def batch_rows(shelf: Shelf, words: int) -> int:
    return max(words // (shelf.words.shape[1] + _WINDOW_COST), 1)


def piece_cutter(spellings: list[str], pieces: bytes) -> Callable[[Tensor], tuple[Tensor, Tensor]]:
    """Returns a function from a batch's words to the network's `pieces` and `piece_words`."""
    tokenizer = Tokenizer.from_buffer(pieces)
    tokenizer.no_padding()
    opening, closing = tokenizer.encode("").ids
    table = np.full((len(spellings), MAX_PIECES), -1)
    encodings = tokenizer.encode_batch_fast(spellings, add_special_tokens=False)
    for row, encoding in zip(table, encodings, strict=True):
        ids = encoding.ids[:MAX_PIECES]
        row[: len(ids)] = ids
    pieces_of = torch.from_numpy(table).to(DEVICE)

    def cut(words: Tensor) -> tuple[Tensor, Tensor]:
        ids = torch.nn.functional.pad(pieces_of[words].flatten(1), (1, 1), value=closing)
        ids[:, 0] = opening
        owners = torch.arange(words.shape[1] * MAX_PIECES, device=DEVICE) // MAX_PIECES
        owners = torch.nn.functional.pad(owners, (1, 1), value=SPECIAL)
        order = (ids < 0).byte().argsort(dim=1, stable=True)[:, : int((ids >= 0).sum(dim=1).max())]
        ids = ids.gather(1, order)
        return ids.clamp(min=0), torch.where(ids < 0, PADDING, owners[order])

    return cut


def _shelf(packed: Mapping[str, Tensor], width: int) -> Shelf:
    widths = packed["widths"]
    rows = (widths == width).nonzero()[:, 0]
    words = (widths.cumsum(0) - widths)[rows, None] + torch.arange(width, device=DEVICE)

    def zeros(*shape: int) -> Tensor:
        return torch.zeros(len(rows), *shape, dtype=torch.float16, device=DEVICE)

    links, here = zeros(width, width), widths[packed["link_places"][:, 0]] == width
    window, word, other = packed["link_places"][here].T.contiguous()
    links[torch.searchsorted(rows, window), word, other] = packed["link_weights"][here].half()
    return Shelf(
        packed["sources"][rows],
        packed["words"][words],
        packed["features"][words],
        packed["allowed"][words],
        zeros(width, TAG_COUNT),
        zeros(TAG_COUNT, TAG_COUNT),
        packed["polarity"][words],
        links,
        packed["post"][rows].half(),
    )
