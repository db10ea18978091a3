"""Matches between objects that differ in a word or two: by meaning, or by spelling."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from objsent.aggregation.drafting.names import is_shortened
from objsent.aggregation.drafting.terms import SAME_WORD, Match, Term
from objsent.aggregation.naming import TableLanguage

WordVector = Callable[[str], NDArray[np.float32] | None]
_LONG_WORD = 7  # letters: a slip in one seldom makes another word
_SHORTEST_WORD = 3


class _Bar(NamedTuple):
    """A cosine passes `alone`, or passes `least` and, with the shared reasons added, `both`."""

    least: float
    alone: float
    both: float


_SURE, _POSSIBLE = _Bar(0.38, 0.6, 0.85), _Bar(0.3, 0.5, 0.65)


class WordMatcher:
    def __init__(self, vector: WordVector, language: TableLanguage) -> None:
        self._vector = cache(vector)
        self._language = language

    def meaning_matches(self, terms: Sequence[Term]) -> Iterator[Match]:
        """Aspects that are the same but for one word, where the two words are close."""
        frames = defaultdict(list)
        for term in terms:
            for place, word in enumerate(term.words):
                if not term.is_name and (vector := self._meaning(word)) is not None:
                    frames[term.words[:place], term.words[place + 1 :]].append((term, vector))
        for entries in frames.values():
            vectors = np.array([vector for _, vector in entries])
            cosines = vectors @ vectors.T
            for first, second in np.argwhere(np.triu(cosines, 1) >= _POSSIBLE.least):
                cosine = float(cosines[first, second])
                if match := _by_meaning(entries[second][0], entries[first][0], cosine):
                    yield match

    def spelling_matches(self, terms: Sequence[Term]) -> Iterator[Match]:
        """Word for word the same, but for plurals, abbreviations and slips."""
        alike = defaultdict(list)
        for term in terms:
            if not term.is_handle:
                alike[tuple(word[0] for word in term.words)].append(term)
        for group in alike.values():
            for like, term in combinations(group, 2):
                if match := self._by_spelling(term, like):
                    yield match

    def _meaning(self, word: str) -> NDArray[np.float32] | None:
        """The singular's, since plurals resemble each other."""
        vectors = map(self._vector, (*self._language.singulars(word), word))
        return next((v for v in vectors if v is not None), None) if word.isalpha() else None

    def _by_spelling(self, term: Term, like: Term) -> Match | None:
        ways = []
        for word, other in zip(term.words, like.words, strict=True):
            if word != other:
                if not (way := self._respelling(word, other)):
                    return None
                ways.append(way)
        if not ways:
            return None
        if len(term.words) > 1:
            return Match(term, like, True, SAME_WORD, ways[0])
        if term.is_name != like.is_name:  # Windows is not a window
            return None
        is_long_slip = (
            ways == ["spelling"] and min(len(term.row.key), len(like.row.key)) >= _LONG_WORD
        )
        is_sure = is_long_slip or ways == ["plural"] or term.reasons_shared_with(like) > 0.15
        return Match(term, like, is_sure, SAME_WORD, ways[0])

    def _respelling(self, word: str, other: str) -> str:
        if other in self._language.singulars(word) or word in self._language.singulars(other):
            return "plural"
        if len(word) < _SHORTEST_WORD or not (word + other).isalpha():
            return ""
        if self._meaning(word) is not None:  # a word in its own right
            return ""
        if len(word) < len(other) - 1 and is_shortened(word, other):
            return "abbreviation"
        if abs(len(word) - len(other)) < 2 and SequenceMatcher(None, word, other).ratio() > 0.85:
            return "spelling"
        return ""


def _by_meaning(term: Term, like: Term, cosine: float) -> Match | None:
    if term.beside[like.row.key] > 1 and term.share_beside(like) >= 0.03:
        return None  # posts judge them side by side, as a room and its bed
    shared = term.reasons_shared_with(like)
    is_sure, is_possible = (
        cosine >= bar.alone or (cosine >= bar.least and cosine + shared >= bar.both)
        for bar in (_SURE, _POSSIBLE)
    )
    why = "close in meaning" + ", with the same reasons" * (shared >= 0.3)
    return Match(term, like, is_sure, cosine + shared, why) if is_possible else None
