"""Counts by name that cost nothing while they are tiny, as those of most objects stay.

Counts of fewer than two names may be shared, so they are replaced and never changed in place.
Use what these functions return, in place of what they were given.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from sys import intern

Counts = Mapping[str, int]


@cache
def no_counts() -> Counts:
    return {}


def plus(counts: Counts, name: str, count: int = 1) -> Counts:
    if not counts and count == 1:
        return _once(name)
    own = counts if len(counts) > 1 and isinstance(counts, dict) else dict(counts)
    own[name] = own.get(name, 0) + count
    return own


def plus_all(total: Counts, counts: Counts, times: int = 1) -> Counts:
    """Interned, since many objects count the same names."""
    for name, count in counts.items():
        total = plus(total, intern(name), times * count)
    return total


def snapshot(counts: Counts) -> Counts:
    """One that later additions leave as it is."""
    return dict(counts) if len(counts) > 1 else counts


@lru_cache(maxsize=8_192)
def _once(name: str) -> Counts:
    return {name: 1}
