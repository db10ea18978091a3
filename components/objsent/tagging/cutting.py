"""Cutting a long text into stretches that the network can read. Nothing is left out."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

MAX_WORDS = 62
_MARGIN = 10


class Pause(IntEnum):
    NONE = 0
    CLAUSE = 1
    SENTENCE = 2


class Cut(NamedTuple):
    """The network reads `start:end`; spans that begin in `own_start:own_end` are kept."""

    start: int
    end: int
    own_start: int
    own_end: int


def cut_windows(pauses: Sequence[int]) -> Iterator[Cut]:
    """Cut between sentences. A sentence that has to be cut gets a margin on both sides."""
    start = own_start = 0
    while len(pauses) - start > MAX_WORDS:
        limit = start + MAX_WORDS
        best = max(range(own_start, limit), key=lambda word: (pauses[word], word))
        if pauses[best] == Pause.SENTENCE:
            yield Cut(start, best + 1, own_start, best + 1)
            start = own_start = best + 1
        else:
            choices = range(limit - 2 * _MARGIN, limit - _MARGIN)
            own_end = max(choices, key=lambda word: (pauses[word], word)) + 1
            yield Cut(start, limit, own_start, own_end)
            start, own_start = own_end - _MARGIN, own_end
    if own_start < len(pauses):
        yield Cut(start, len(pauses), own_start, len(pauses))
