"""Counts that would grow with every post, kept within a limit.

Each is exact up to its limit. Past it, each keeps the half, quarter, eighth... of its items that
a hash picks. What is kept depends on the items alone, so samples add the same way in any order.
"""

import hashlib
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

_HASH_BITS = 64
_NEIGHBOUR_ENTRIES = 2_000


def author_hash(author: str) -> int:
    """Enough to count authors without keeping their names."""
    return int.from_bytes(hashlib.blake2b(author.encode(), digest_size=_HASH_BITS // 8).digest())


def post_depth(text: str) -> int:
    """How many halvings a post survives."""
    return 32 - zlib.crc32(text.encode(errors="replace")).bit_length()


@dataclass(slots=True)
class Authors:
    halvings: int = 0
    hashes: dict[int, None] = field(default_factory=dict)  # a set, in a third of the memory

    def __len__(self) -> int:
        return len(self.hashes) << self.halvings

    def add(self, author: int, limit: int) -> None:
        if not author >> (_HASH_BITS - self.halvings):
            self.hashes[author] = None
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
    posts: dict[tuple[int, str], int] = field(default_factory=dict)  # by post depth and name

    def estimates(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for (_, name), count in self.posts.items():
            total[name] += count << self.halvings
        return total

    def add(self, entries: Iterable[tuple[int, str]], count: int = 1) -> None:
        for entry in entries:
            if entry[0] >= self.halvings:
                self.posts[entry] = self.posts.get(entry, 0) + count
        while len(self.posts) > _NEIGHBOUR_ENTRIES:
            self._thin(self.halvings + 1)

    def absorb(self, other: "Neighbours") -> None:
        if other.halvings > self.halvings:
            self._thin(other.halvings)
        for entry, count in other.posts.items():
            self.add((entry,), count)

    def to_json(self) -> list[Any]:
        return [self.halvings, sorted((*entry, count) for entry, count in self.posts.items())]

    @classmethod
    def from_json(cls, data: list[Any]) -> Self:
        return cls(data[0], {(depth, name): count for depth, name, count in data[1]})

    def _thin(self, halvings: int) -> None:
        self.halvings = halvings
        self.posts = {entry: count for entry, count in self.posts.items() if entry[0] >= halvings}
