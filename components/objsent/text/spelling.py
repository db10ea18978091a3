"""Repairs to single words, guided by a list of known words."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import product

_STRETCH = re.compile(r"([^\W\d_])\1{2,}")
_LONGEST_WORD = 20
_LONGEST_HASHTAG = 60
_SHORTEST_CORRECTED = 6
_COMMON_RANK = 3000
_MAX_STRETCHES = 5


class Speller:
    def __init__(self, words: Sequence[str]) -> None:
        """`words` are the language's words, commonest first."""
        self._ranks = {word: rank for rank, word in enumerate(words, 1)}

    def shorten(self, word: str) -> str:
        """Undo elongation: `amaaaazinggg` is `amazing`, `cooool` is `cool`."""
        doubled = _STRETCH.sub(r"\1\1", word)
        if doubled == word or word in self._ranks:
            return word
        parts = _STRETCH.split(word)
        if len(parts) > 2 * _MAX_STRETCHES + 1:
            return doubled
        choices = [(part, part * 2) if i % 2 else (part,) for i, part in enumerate(parts)]
        known = [form for form in map("".join, product(*choices)) if form in self._ranks]
        return min(known, key=self._ranks.__getitem__, default=doubled)

    def correct(self, word: str) -> str:
        """Fix a long unknown word only when one slip explains it as just one common word."""
        if word in self._ranks or not _SHORTEST_CORRECTED <= len(word) <= _LONGEST_WORD:
            return word
        fixes = {fix for fix in slips(word) if self._ranks.get(fix, math.inf) <= _COMMON_RANK}
        return fixes.pop() if len(fixes) == 1 else word

    def split(self, run: str) -> list[str]:
        """Split run-together words the likeliest way, or not at all if no way is convincing."""
        if run in self._ranks or len(run) > _LONGEST_HASHTAG:
            return [run]
        best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
        for end in range(1, len(run) + 1):
            options = [
                (best[start][0] + math.log(10 * rank), [*best[start][1], run[start:end]])
                for start in range(max(0, end - _LONGEST_WORD), end)
                if start in best
                and (rank := self._ranks.get(run[start:end]))
                and rank < 10 ** (end - start)  # short fragments must be very common words
            ]
            if options:
                best[end] = min(options)
        return best[len(run)][1] if len(run) in best else [run]


def slips(word: str) -> Iterator[str]:
    """What `word` may be a slip for: two inner letters swapped, or one doubled or left single."""
    for i in range(1, len(word) - 1):
        if i < len(word) - 2:
            yield word[:i] + word[i + 1] + word[i] + word[i + 2 :]
        yield word[:i] + word[i + 1 :] if word[i] == word[i + 1] else word[:i] + word[i] + word[i:]
