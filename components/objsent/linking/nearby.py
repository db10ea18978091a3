"""The linker's fallback: an object takes the nearest sentiment words of its own clause."""

from bisect import bisect_left
from collections.abc import Collection

from spacy.tokens import Doc

from objsent.pipes.lexicon import Match, matches_of
from objsent.tagging.candidates import Link

_REACH = 8  # tokens
_COMMA_COST = 3


def lexicon_link(match: Match) -> Link:
    """Its probability only ranks strong words above weak ones: it is not calibrated."""
    return Link(match.start, match.end, match.polarity, 1 - 0.6 ** (1 + abs(match.score)), 1.0)


class NearbyWords:
    def __init__(self, doc: Doc, contrasts: Collection[str]) -> None:
        self._matches = [match for match in matches_of(doc) if match.score]
        self._starts = [match.start for match in self._matches]
        self._places = [0]  # each token's distance from the start, with pauses counted long
        for token in doc:
            stops = token.norm_ in contrasts or token.text[0] in ".!?;"
            step = _REACH + 1 if stops else _COMMA_COST if token.norm_ in (",", "and") else 1
            self._places.append(self._places[-1] + step)

    def links(self, start: int, end: int) -> list[Link]:
        """The nearest match, with the others of its sign in a row beside it (rule r8)."""
        around = slice(
            bisect_left(self._starts, start - 2 * _REACH), bisect_left(self._starts, end + _REACH)
        )
        gaps = [
            (
                max(
                    self._places[m.start] - self._places[end],
                    self._places[start] - self._places[m.end],
                ),
                m,
            )
            for m in self._matches[around]
            if m.end <= start or end <= m.start
        ]
        near = sorted((gap, -abs(match.score), match) for gap, match in gaps if gap <= _REACH)
        if not near:
            return []
        nearest_gap, _, nearest = near[0]
        return sorted(
            lexicon_link(match)
            for gap, _, match in near
            if match.polarity == nearest.polarity and gap <= nearest_gap + _COMMA_COST + 1
        )
