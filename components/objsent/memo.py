"""A bounded cache that, unlike `functools.lru_cache` on a method, pickles with its owner."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")
_MAX_ENTRIES = 100_000


class Memo(dict[Key, Value]):
    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _MAX_ENTRIES:
            self.clear()
        value = self[key] = self._compute(key)
        return value
