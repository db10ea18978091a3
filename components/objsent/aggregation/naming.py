"""Telling names from aspects, and plurals from other words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from objsent.errors import InputError
from objsent.language import language_section

_SENTENCE_START = re.compile(r"(?:^|[.!?:\n\"“¿¡(]|@\w+)\W*$")
_LOOK_BACK = 40
_SHORTEST_SINGULAR = 3
_LONGEST_ACRONYM = 4


@dataclass(frozen=True)
class TableLanguage:
    placeholders: frozenset[str] = frozenset()
    plurals: tuple[tuple[str, str], ...] = ()
    not_plurals: frozenset[str] = frozenset()
    noun_first: bool = False  # whether a phrase starts with the noun that it is a kind of

    @cached_property
    def _endings(self) -> tuple[str, ...]:
        return tuple(plural for plural, _ in self.plurals)

    def singulars(self, key: str) -> Iterator[str]:
        """What `key` may be the plural of."""
        if key.endswith(self._endings) and key not in self.not_plurals:
            for plural, singular in self.plurals:
                stem = key.removesuffix(plural)
                if stem != key and len(stem + singular) >= _SHORTEST_SINGULAR:
                    yield stem + singular

    def plurals_of(self, key: str) -> Iterator[str]:
        """What may be the plural of `key`."""
        for plural, singular in self.plurals:
            if key in self.singulars(candidate := key.removesuffix(singular) + plural):
                yield candidate


@cache
def table_language(lang: str) -> TableLanguage:
    """A language without built-in data merges no plurals."""
    try:
        data = language_section("table", lang)
    except InputError:
        return TableLanguage(table_language("en").placeholders)
    plurals = tuple((plural, singular) for plural, singular in data["plurals"])
    placeholders, not_plurals = frozenset(data["placeholders"]), frozenset(data["not_plurals"])
    return TableLanguage(placeholders, plurals, not_plurals, data.get("noun_first", False))


def name_vote(text: str, start: int, end: int) -> int:
    """Above 0 if this mention is written as a name, below if as a common noun, 0 if unclear."""
    written = text[start:end]
    if written.startswith("@"):
        return 2
    if written.islower():
        return -1  # counts for less: people also type names in lower case
    before = text[max(start - _LOOK_BACK, 0) : start]
    if written.isupper():
        around = before + text[end : end + _LOOK_BACK]
        return 1 if len(written) <= _LONGEST_ACRONYM and not around.isupper() else 0
    if written[1:] != written[1:].lower():
        return 2
    return 0 if _SENTENCE_START.search(before) or not written[0].isupper() else 2
