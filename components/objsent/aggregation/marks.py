"""A set of texts that keeps only a hash of each."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from functools import partial

# The same in every process, unlike `hash`.
from spacy.strings import hash_string  # type: ignore[attr-defined]

_BUCKET = 0xFFFF


class Marks:
    """Four bytes a text: 16 bits of its hash choose a sorted bucket, which holds 32 more."""

    def __init__(self) -> None:
        self._buckets: dict[int, array[int]] = defaultdict(partial(array, "I"))

    def __contains__(self, text: str) -> bool:
        hashed = hash_string(text)
        bucket, rest = self._buckets.get(hashed & _BUCKET, ()), hashed >> 32
        place = bisect_left(bucket, rest)
        return place < len(bucket) and bucket[place] == rest

    def add(self, text: str) -> bool:
        """Whether it was there before."""
        hashed = hash_string(text)
        bucket, rest = self._buckets[hashed & _BUCKET], hashed >> 32
        place = bisect_left(bucket, rest)
        if place < len(bucket) and bucket[place] == rest:
            return True
        bucket.insert(place, rest)
        return False
