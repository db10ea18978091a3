"""Finding listed words, phrases and gapped patterns in a Doc's normal forms."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import chain, compress, count

from spacy.attrs import NORM
from spacy.tokens import Doc

from objsent.memo import Memo
from objsent.text.kinds import Kind, kind_of
from objsent.text.spelling import Accents

GAP = "_"
_LONGEST_GAP = 3


class WordReader:
    """Reads the words of a Doc's norms. One token may hold several words, or none."""

    def __init__(self, optional_accents: str = "") -> None:
        self.accents = Accents(optional_accents)
        self._words: Memo[int, list[str]] = Memo()

    def __call__(self, doc: Doc) -> tuple[list[str], Sequence[int]]:
        """The words, without their optional accents, and the token of each."""
        strings = doc.vocab.strings
        groups = self._words.map(
            lambda norm: self.accents.strip(strings[norm]).split(), doc.to_array(NORM).tolist()
        )
        words = list(chain.from_iterable(groups))
        if len(words) == len(groups) and all(groups):
            return words, range(len(words))
        return words, [token for token, group in enumerate(groups) for _ in group]


norm_words = WordReader()
_kind_of = lru_cache(maxsize=20_000)(kind_of)


def kind_at(doc: Doc, token: int) -> Kind:
    return _kind_of(doc[token].text)


class Phrases:
    """Matches left to right, longest first. `_` in a phrase stands for one to three words."""

    def __init__(self, phrases: Collection[str]) -> None:
        self._words = {phrase for phrase in phrases if " " not in phrase}
        longer = sorted(
            (phrase for phrase in phrases if " " in phrase),
            key=lambda phrase: (-phrase.count(" "), phrase),
        )
        # By first word, then by second. Those with a gap there are listed under every second word.
        self._longer: dict[str, dict[str, list[tuple[str, list[str]]]]] = {}
        for phrase in longer:
            first, *rest = phrase.split()
            by_second = self._longer.setdefault(first, {GAP: []})
            by_second.setdefault(rest[0], by_second[GAP].copy())
            for listed in by_second.values() if rest[0] == GAP else [by_second[rest[0]]]:
                listed.append((phrase, rest))
        self._first_words = self._words.union(self._longer)

    def find(self, words: Sequence[str]) -> list[tuple[str, int, int]]:
        """Each (phrase, start, end), never overlapping."""
        found = []
        covered, last = 0, len(words) - 1
        for start in compress(count(), map(self._first_words.__contains__, words)):
            if start < covered:
                continue
            word = words[start]
            if start < last and (by_second := self._longer.get(word)):
                for phrase, rest in by_second.get(words[start + 1]) or by_second[GAP]:
                    if covered := _match(rest, words, start + 1):
                        found.append((phrase, start, covered))
                        break
            if start >= covered and word in self._words:
                found.append((word, start, start + 1))
        return found


def _match(parts: Sequence[str], words: Sequence[str], position: int) -> int:
    """Where `parts` end if they match at `position`, or else 0."""
    for index, part in enumerate(parts):
        if part == GAP:
            starts = range(position + 1, min(position + _LONGEST_GAP, len(words)) + 1)
            return next(filter(None, (_match(parts[index + 1 :], words, s) for s in starts)), 0)
        if position == len(words) or words[position] != part:
            return 0
        position += 1
    return position
