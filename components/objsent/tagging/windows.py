"""The stretches of text that the network reads, kept as arrays for a whole batch at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from objsent.tagging.batch import MAX_PIECES, PADDING, SPECIAL, Inputs
from objsent.tagging.tags import Ints


class Window(NamedTuple):
    doc: int  # its place in the batch
    tokens: list[int]  # the Doc token of each word


@dataclass(frozen=True)
class Windows:
    """The windows of a batch of Docs. A word is a token that the network reads."""

    docs: Ints  # (windows,)
    cuts: Ints  # (windows, 4): a `Cut` of the arrays below
    tokens: Ints  # (words,): the place of each in its Doc
    pieces: NDArray[np.int32]  # (words, MAX_PIECES), filled up with -1
    features: Ints  # (words, columns)
    markers: Sequence[int]  # the pieces that open and close a window

    def __len__(self) -> int:
        return len(self.docs)

    def __iter__(self) -> Iterator[Window]:
        for doc, (start, end, _, _) in zip(self.docs.tolist(), self.cuts.tolist(), strict=True):
            yield Window(doc, self.tokens[start:end].tolist())

    @cached_property
    def lengths(self) -> Ints:
        return self.cuts[:, 1] - self.cuts[:, 0]

    @cached_property
    def words(self) -> Ints:
        """(windows, the longest's length): places in the arrays. Padding repeats the last word."""
        return np.minimum(self.cuts[:, :1] + np.arange(self.lengths.max()), self.cuts[:, 1:2] - 1)

    def own(self) -> NDArray[np.bool_]:
        """Like `words`: true where no other window answers for the word."""
        places = self.cuts[:, :1] + np.arange(self.words.shape[1])
        return np.asarray((self.cuts[:, 2:3] <= places) & (places < self.cuts[:, 3:]))

    def by_length(self, size: int) -> Iterator["Windows"]:
        """Groups of windows of like length, which need little padding."""
        order = self.lengths.argsort(kind="stable")
        for start in range(0, len(order), size):
            rows = order[start : start + size]
            yield replace(self, docs=self.docs[rows], cuts=self.cuts[rows])

    def inputs(self) -> Inputs:
        pieces = self.pieces[self.words]
        pieces[np.arange(pieces.shape[1]) >= self.lengths[:, None]] = -1
        found = np.flatnonzero(pieces >= 0)
        rows, words = np.divmod(found // MAX_PIECES, pieces.shape[1])
        counts, each = np.bincount(rows), np.arange(len(self))
        places = np.arange(1, len(rows) + 1) - (counts.cumsum() - counts)[rows]
        ids = np.zeros((len(self), counts.max() + 2), np.int64)
        owners = np.full_like(ids, PADDING)
        ids[rows, places], owners[rows, places] = pieces.ravel()[found], words
        ids[:, 0], ids[each, counts + 1] = self.markers
        owners[:, 0] = owners[each, counts + 1] = SPECIAL
        return Inputs(ids, owners, self.features[self.words], self.lengths)
