"""Finding listed words, phrases and gapped patterns in a Doc's normal forms."""

from collections.abc import Iterable, Iterator, Sequence

from spacy.attrs import NORM
from spacy.tokens import Doc

GAP = "_"
_LONGEST_GAP = 3


def norm_words(doc: Doc) -> tuple[list[str], list[int]]:
    """The words of all norms, and the token of each. One token may hold several words."""
    strings = doc.vocab.strings
    words: list[str] = []
    tokens: list[int] = []
    for index, norm in enumerate(doc.to_array(NORM).tolist()):
        for word in strings[norm].split():
            words.append(word)
            tokens.append(index)
    return words, tokens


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
        for start, word in enumerate(words):
            if start >= covered and word in self._by_first_word:
                for phrase, rest in self._by_first_word[word]:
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
