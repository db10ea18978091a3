"""Counts that would grow with every post, kept within a limit.

Each is exact up to its limit. Past it, each keeps the half, quarter, eighth... of its items that
a hash picks. What is kept depends on the items alone, so samples add the same way in any order.
"""

import hashlib
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from sys import intern
from typing import Any, Self

from objsent.aggregation.counters import Counts, no_counts, plus

_HASH_BITS = 64
_NEIGHBOUR_ENTRIES = 2_000


def author_hash(author: str) -> int:
    """Enough to count authors without keeping their names."""
    return int.from_bytes(hashlib.blake2b(author.encode(), digest_size=_HASH_BITS // 8).digest())


def neighbour_entries(text: str, names: Iterable[str]) -> list[str]:
    """Each name, after one character that says how many halvings its post survives."""
    depth = _depth_mark(32 - zlib.crc32(text.encode(errors="replace")).bit_length())
    return [intern(depth + name) for name in names]


def _depth_mark(halvings: int) -> str:
    return chr(ord("0") + halvings)


@dataclass(slots=True)
class Authors:
    halvings: int = 0
    # A set, in a third of the memory. Most objects have one author, and a tuple is smaller still.
    hashes: dict[int, None] | tuple[int, ...] = ()

    def __len__(self) -> int:
        return len(self.hashes) << self.halvings

    def add(self, author: int, limit: int) -> None:
        if not author >> (_HASH_BITS - self.halvings):
            if isinstance(self.hashes, dict):
                self.hashes[author] = None
            else:
                self.hashes = dict.fromkeys((*self.hashes, author)) if self.hashes else (author,)
            while len(self.hashes) > limit:
                self._thin(self.halvings + 1)

    def absorb(self, other: "Authors", limit: int) -> None:
        if other.halvings > self.halvings:
            self._thin(other.halvings)
        for author in other.hashes:
            self.add(author, limit)

    def to_json(self) -> list[Any]:
        return [self.halvings, [f"{author:016x}" for author in sorted(self.hashes)]]

    @classmethod
    def from_json(cls, data: list[Any]) -> Self:
        return cls(data[0], {int(author, 16): None for author in data[1]})

    def _thin(self, halvings: int) -> None:
        self.halvings = halvings
        self.hashes = {h: None for h in self.hashes if not h >> (_HASH_BITS - halvings)}


@dataclass(slots=True)
class Neighbours:
    """How many posts have each other object or handle beside this one."""

    halvings: int = 0
    posts: Counts = field(default_factory=no_counts)  # by `neighbour_entries`

    def estimates(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for entry, count in self.posts.items():
            total[entry[1:]] += count << self.halvings
        return total

    def add(self, entries: Iterable[str]) -> None:
        least = _depth_mark(self.halvings)
        for entry in entries:
            if entry >= least:
                self.posts = plus(self.posts, entry)
        while len(self.posts) > _NEIGHBOUR_ENTRIES:
            self._thin(self.halvings + 1)

    def absorb(self, other: "Neighbours") -> None:
        if other.halvings > self.halvings:
            self._thin(other.halvings)
        least = _depth_mark(self.halvings)
        for entry, count in other.posts.items():
            if entry >= least:
                self.posts = plus(self.posts, intern(entry), count)
        self.add(())  # to thin it

    def to_json(self) -> list[Any]:
        return [self.halvings, self.posts]

    def _thin(self, halvings: int) -> None:
        self.halvings, least = halvings, _depth_mark(halvings)
        self.posts = {entry: count for entry, count in self.posts.items() if entry >= least}
