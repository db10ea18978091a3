"""Sparse features of a batch of posts. A term is a 64-bit hash, so no model holds users' words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def combine(first: Array, second: Any) -> Array:
    """The key of a pair. Saved models depend on it."""
    mixed = first * _MIXER
    keys: Array = (mixed ^ (mixed >> np.uint64(29))) + second
    return keys


def look_up(known: Array, keys: Array) -> tuple[Array, Array]:
    """Which of `keys` are among the sorted `known`, and the places of those there."""
    if not len(known):
        return np.zeros(len(keys), bool), np.zeros(0, int)
    order = keys.argsort()  # searching in order misses the processor's cache far less
    places = np.empty(len(keys), int)
    places[order] = known[:-1].searchsorted(keys[order])
    found = known[places] == keys
    return found, places[found]


class Terms(NamedTuple):
    """Three parallel arrays. Within a post, terms keep their order."""

    size: int  # posts, some of which may have no term
    posts: Array
    keys: Array
    values: Array

    @classmethod
    def of(cls, size: int, posts: Array, keys: Array) -> "Terms":
        return cls(size, posts, keys, np.ones(len(keys), np.float32))

    @classmethod
    def of_table(cls, table: Array) -> "Terms":
        """From shape (posts, features)."""
        posts, columns = table.nonzero()
        return cls(len(table), posts, columns.astype(np.uint64), table[posts, columns])

    @classmethod
    def stacked(cls, batches: Sequence["Terms"]) -> "Terms":
        """The posts of one batch after another."""
        starts = np.cumsum([0, *(batch.size for batch in batches)]).tolist()
        moved = (b._replace(posts=b.posts + s) for b, s in zip(batches, starts, strict=False))
        return cls(starts[-1], *_joined(*moved))

    def beside(self, *others: "Terms") -> "Terms":
        """More terms of the same posts."""
        return Terms(self.size, *_joined(self, *others))

    def where(self, kept: Array) -> "Terms":
        return Terms(self.size, self.posts[kept], self.keys[kept], self.values[kept])

    def of_posts(self, chosen: Array) -> "Terms":
        """The posts that the mask `chosen` marks, numbered afresh."""
        kept = self.where(chosen[self.posts])
        return kept._replace(size=int(chosen.sum()), posts=(chosen.cumsum() - 1)[kept.posts])

    def ngrams(self, longest: int) -> "Terms":
        """The distinct runs of one to `longest` terms."""
        runs, keys = [], self.keys
        for extra in range(1, min(longest, len(keys))):
            keys = combine(keys[:-1], self.keys[extra:])
            posts = self.posts[extra:]
            runs.append(Terms.of(self.size, posts, keys).where(posts == self.posts[:-extra]))
        return self.beside(*runs).distinct()

    def distinct(self) -> "Terms":
        pairs = combine(self.keys, self.posts.astype(np.uint64))
        return self.where(np.sort(np.unique(pairs, return_index=True)[1]))

    def unit_length(self) -> "Terms":
        return self._replace(values=self.values / np.sqrt(self.sums(self.values**2))[self.posts])

    def sums(self, amounts: Array) -> Array:
        """For each post, the sum of its terms' `amounts`."""
        return np.bincount(self.posts, amounts, self.size)

    def by_post(self) -> list[Array]:
        order = self.posts.argsort(kind="stable")
        return np.split(self.keys[order], self.posts[order].searchsorted(np.arange(1, self.size)))

    def fingerprints(self) -> Array:
        """Equal for posts with equal terms."""
        prints = np.zeros(self.size, np.uint64)
        np.add.at(prints, self.posts, combine(self.keys, np.uint64(0)))
        return prints

    def commonest(self, limit: int, min_count: int = 1) -> Array:
        """Sorted keys."""
        keys, counts = np.unique(self.keys, return_counts=True)
        top = np.argsort(-counts, kind="stable")[:limit]
        return np.sort(keys[top[counts[top] >= min_count]])

    def matrix(self, known: Array) -> Any:
        """For scikit-learn: a sparse matrix with a column for each of the `known` keys."""
        from scipy.sparse import csr_matrix

        found, columns = look_up(known, self.keys)
        cells = (self.values[found], (self.posts[found], columns))
        return csr_matrix(cells, (self.size, len(known)))


def _joined(*parts: Terms) -> list[Array]:
    return [np.concatenate(arrays) for arrays in list(zip(*parts, strict=True))[1:]]
