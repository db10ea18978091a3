"""A bounded cache of what a component has worked out for each word type."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")
_MAX_ENTRIES = 100_000


class Memo(Generic[Key, Value]):
    def __init__(self) -> None:
        self._values: dict[Key, Value] = {}

    def map(self, compute: Callable[[Key], Value], keys: Sequence[Key]) -> list[Value]:
        """`compute` comes with each call, since only the Doc's own vocabulary knows its hashes."""
        if len(self._values) >= _MAX_ENTRIES:
            self._values = {}
        values = self._values
        found: list[Any] = list(map(values.get, keys))
        if None in found:
            for place, key in enumerate(keys):
                if found[place] is None:
                    found[place] = values[key] = compute(key)
        return found
