"""Finding listed words, phrases and gapped patterns in a Doc's normal forms."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, count

from spacy.attrs import NORM
from spacy.tokens import Doc

from objsent.memo import Memo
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


class Phrases:
    """Matches left to right, longest first. `_` in a phrase stands for one to three words."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_first_word: dict[str, list[tuple[str, list[str]]]] = {}
        for phrase in sorted(phrases, key=lambda phrase: (-phrase.count(" "), phrase)):
            first, *rest = phrase.split()
            self._by_first_word.setdefault(first, []).append((phrase, rest))

    def find(self, words: Sequence[str]) -> Iterator[tuple[str, int, int]]:
        """Yield (phrase, start, end), never overlapping."""
        covered = 0
        for start in compress(count(), map(self._by_first_word.__contains__, words)):
            if start >= covered:
                for phrase, rest in self._by_first_word[words[start]]:
                    if end := _match(rest, words, start + 1):
                        yield phrase, start, end
                        covered = end
                        break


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
