"""Repairs to single words, guided by a list of known words."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

_STRETCH = re.compile(r"([^\W\d_])\1{2,}")
_LONGEST_WORD = 20
_LONGEST_HASHTAG = 60
_SHORTEST_CORRECTED = 6
_SHORTEST_BY_SOUND = 3
_COMMON_RANK = 3000
_MAX_STRETCHES = 5


class Accents:
    """Takes the accents off the given letters."""

    def __init__(self, letters: str) -> None:
        self._pairs = [(letter, unicodedata.normalize("NFD", letter)[0]) for letter in letters]

    def strip(self, text: str) -> str:
        if not text.isascii():
            for accented, plain in self._pairs:
                text = text.replace(accented, plain)
        return text


class Speller:
    def __init__(
        self,
        words: Sequence[str],
        optional_accents: str = "",
        sounds: Sequence[Sequence[str]] = (),
        stretched_length: int = 2,
    ) -> None:
        """`words` are the language's words, commonest first. See docs/languages.md for the rest."""
        self._ranks = dict(zip(words, range(1, len(words) + 1), strict=True))
        self.accents = Accents(optional_accents)
        self._sounds = [(re.compile(pattern), sound) for pattern, sound in sounds]
        self._stretched = r"\1" * stretched_length

    def shorten(self, word: str) -> str:
        """Undo elongation: `amaaaazinggg` is `amazing`, `cooool` is `cool`."""
        if word in self._ranks or not _STRETCH.search(word):
            return word
        short = _STRETCH.sub(self._stretched, word)
        parts = _STRETCH.split(word)
        if len(parts) > 2 * _MAX_STRETCHES + 1:
            return short
        choices = [(part, part * 2) if i % 2 else (part,) for i, part in enumerate(parts)]
        known = [form for form in map("".join, product(*choices)) if form in self._ranks]
        return min(known, key=self._ranks.__getitem__, default=short)

    def correct(self, word: str) -> str:
        """Fix an unknown word that lacks its accent, sounds like a common word, or is long and
        one slip away from just one common word."""
        if word in self._ranks or not _SHORTEST_BY_SOUND <= len(word) <= _LONGEST_WORD:
            return word
        if fix := self._by_letters.get(word):
            return fix
        if self._sounds and (fix := self._by_sound.get(self.sound(word))):
            return fix
        if len(word) < _SHORTEST_CORRECTED:
            return word
        fixes = {fix for fix in slips(word) if self._ranks.get(fix, math.inf) <= _COMMON_RANK}
        return fixes.pop() if len(fixes) == 1 else word

    def split(self, run: str) -> list[str]:
        """Split run-together words the likeliest way, or not at all if no way is convincing."""
        ranks = self._ranks_by_letters
        if run in ranks or len(run) > _LONGEST_HASHTAG:
            return [run]
        best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
        for start in filter(best.__contains__, range(len(run))):
            cost, words = best[start]
            for end in range(start + 1, min(start + _LONGEST_WORD, len(run)) + 1):
                rank = ranks.get(word := run[start:end])
                if rank and rank < 10 ** len(word):  # short fragments must be very common words
                    option = (cost + math.log(10 * rank), [*words, word])
                    best[end] = min(option, best.get(end, option))
        return best[len(run)][1] if len(run) in best else [run]

    def sound(self, text: str) -> str:
        """A key that words which sound alike share."""
        text = self.accents.strip(text)
        for pattern, sound in self._sounds:
            text = pattern.sub(sound, text)
        return text

    @cached_property
    def _ranks_by_letters(self) -> dict[str, int]:
        """Hashtags often go without accents."""
        return self._ranks | {bare: self._ranks[word] for bare, word in self._by_letters.items()}

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        """Accented words by their bare letters. Of several, the commonest."""
        accented = [word for word in reversed(self._ranks) if not word.isascii()]
        bare = self.accents.strip("\n".join(accented)).splitlines()
        return {
            plain: word
            for plain, word in zip(bare, accented, strict=True)
            if plain not in self._ranks
        }

    @cached_property
    def _by_sound(self) -> dict[str, str]:
        common = list(self._ranks)[:_COMMON_RANK][::-1]
        return dict(zip(self.sound("\n".join(common)).split("\n"), common, strict=False))


def slips(word: str) -> Iterator[str]:
    """What `word` may be a slip for: two inner letters swapped, or one doubled or left single."""
    for i in range(1, len(word) - 1):
        if i < len(word) - 2:
            yield word[:i] + word[i + 1] + word[i] + word[i + 2 :]
        yield word[:i] + word[i + 1 :] if word[i] == word[i + 1] else word[:i] + word[i] + word[i:]
