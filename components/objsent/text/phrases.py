"""Finding listed words, phrases and gapped patterns in a sequence of words."""

from collections.abc import Collection, Sequence
from itertools import compress, count

GAP = "_"
_LONGEST_GAP = 3


class Phrases:
    """Matches left to right, longest first. `_` in a phrase stands for one to three words."""

    def __init__(self, phrases: Collection[str]) -> None:
        self._words = {phrase for phrase in phrases if " " not in phrase}
        longer = sorted(
            (phrase for phrase in phrases if " " in phrase),
            key=lambda phrase: (-phrase.count(" "), phrase),
        )
        # By first word, then by second. Those with a gap there are listed under every second word.
        self._longer: dict[str, dict[str, list[tuple[str, list[str], str]]]] = {}
        for phrase in longer:
            first, *rest = phrase.split()
            last_word = next((word for word in reversed(rest) if word != GAP), first)
            by_second = self._longer.setdefault(first, {GAP: []})
            by_second.setdefault(rest[0], by_second[GAP].copy())
            for listed in by_second.values() if rest[0] == GAP else [by_second[rest[0]]]:
                listed.append((phrase, rest, last_word))
        self._reach = _LONGEST_GAP * len(longer[0].split()) if longer else 0
        self._first_words = self._words.union(self._longer)

    def find(self, words: Sequence[str]) -> list[tuple[str, int, int]]:
        """Each (phrase, start, end), never overlapping."""
        found = []
        covered, last = 0, len(words) - 1
        for start in compress(count(), map(self._first_words.__contains__, words)):
            if start < covered:
                continue
            word = words[start]
            by_second = self._longer.get(word) if start < last else None
            if by_second and (listed := by_second.get(words[start + 1]) or by_second[GAP]):
                nearby = words[start : start + self._reach]
                for phrase, rest, last_word in listed:
                    if last_word in nearby and (covered := _match(rest, words, start + 1)):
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
