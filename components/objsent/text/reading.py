"""Reading a Doc's normal forms as a sequence of words."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain, count, repeat

from spacy.attrs import NORM
from spacy.tokens import Doc

from objsent.memo import Memo
from objsent.text.kinds import Kind, kind_of
from objsent.text.spelling import Accents

Words = tuple[list[str], Sequence[int]]
_kind_of = lru_cache(maxsize=20_000)(kind_of)


class WordReader:
    """One token may hold several words, or none."""

    def __init__(self, optional_accents: str) -> None:
        self.accents = Accents(optional_accents)
        self._words: Memo[int, list[str]] = Memo()
        self._last: tuple[list[int], Words] = ([], ([], ()))

    def __call__(self, doc: Doc) -> Words:
        """The words, without their optional accents, and the token of each. Only to be read."""
        norms = doc.to_array(NORM).tolist()
        last_norms, found = self._last
        if norms != last_norms:  # or else the component before this one has just asked
            strings, strip = doc.vocab.strings, self.accents.strip
            groups = self._words.map(lambda norm: strip(strings[norm]).split(), norms)
            words = list(chain.from_iterable(groups))
            tokens: Sequence[int] = range(len(words))
            if len(words) != len(groups) or not all(groups):
                tokens = list(chain.from_iterable(map(repeat, count(), map(len, groups))))
            found = words, tokens
            self._last = norms, found
        return found


word_reader = cache(WordReader)


def norm_words(doc: Doc) -> Words:
    """The words of all norms, and the token of each."""
    return word_reader("")(doc)


def kind_at(doc: Doc, token: int) -> Kind:
    return _kind_of(doc[token].text)
