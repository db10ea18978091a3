"""A tally's rows as people read them: plurals merged, and ranked."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from objsent.aggregation.counts import Example, ObjectCounts, SignCounts, Spread
from objsent.aggregation.naming import TableLanguage
from objsent.aggregation.ontology import Ontology
from objsent.aggregation.periods import HOUR
from objsent.aggregation.score import Scored

SIGNS = ("positive", "negative")
_NO_COUNTS = SignCounts()
_MIN_OPINIONS = 5
_ENOUGH_ROWS = 8


@dataclass(frozen=True, slots=True)
class Row(Scored):
    """Counts are of posts, without their repeats."""

    object: str  # its name in the ontology, or its commonest spelling
    key: str
    kind: str  # "aspect", "name", "target" or "concept"
    neutral: int  # posts that mention a named target without an opinion
    reach: int  # opinions, repeats included
    authors: int  # 0 when unknown
    reasons: dict[str, list[tuple[str, int]]]  # by sign, commonest first
    examples: dict[str, list[Example]]  # by sign, surest first
    mentions: int  # posts with an opinion on it or, for a named target, any mention
    counts: ObjectCounts = field(repr=False, compare=False)  # current until the tally changes

    def spread(self, sign: str) -> Spread:
        return self.counts.signs.get(sign, _NO_COUNTS).counted

    def own_spread(self, sign: str) -> Spread:
        """For a concept, only the posts that name it: its members have the rest."""
        counts = self.counts.signs.get(sign, _NO_COUNTS)
        if self.kind != "concept" or not counts.shared:
            return counts.counted
        own = Spread()
        own.absorb(counts.counted)
        own.absorb(counts.shared, times=-1)
        return own


def rows_by_key(
    objects: Mapping[str, ObjectCounts], language: TableLanguage, ontology: Ontology
) -> dict[str, Row]:
    """A plural's key leads to its singular's row. The ontology's names are merged already."""
    aspects = {k for k, c in objects.items() if c.kind == "aspect" and k not in ontology.names}
    homes: dict[str, str] = {}
    groups: dict[str, list[ObjectCounts]] = {}
    for key in sorted(objects, key=lambda key: (len(key), key)):
        singulars = language.singulars(key) if key in aspects else ()
        homes[key] = next((s for s in singulars if s in aspects and homes.get(s) == s), key)
        groups.setdefault(homes[key], []).append(objects[key])
    rows = {key: _row(key, ontology, *group) for key, group in groups.items()}
    return {key: rows[home] for key, home in homes.items()}


def ranked(rows: Mapping[str, Row]) -> list[Row]:
    """By net count: by score or interval, a few unanimous posts would outrank many."""
    distinct = (row for key, row in rows.items() if key == row.key)
    return sorted(distinct, key=lambda row: (-row.net, -row.opinions, row.key))


def opinion_floor(rows: Iterable[Scored]) -> int:
    """Five opinions, unless that would leave a small collection with next to nothing to show."""
    counts = sorted((row.opinions for row in rows), reverse=True)
    return max(1, min([_MIN_OPINIONS, *counts[:_ENOUGH_ROWS]]))


def commonest(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0].swapcase()))


def _row(key: str, ontology: Ontology, singular: ObjectCounts, *plurals: ObjectCounts) -> Row:
    total = _merged(singular, *plurals) if plurals else singular
    signs = {sign: total.signs.get(sign, _NO_COUNTS) for sign in SIGNS}
    return Row(
        object=ontology.names.get(key) or commonest(total.spellings)[0][0],
        key=key,
        kind="concept" if key in ontology.members else singular.kind,
        positive=signs["positive"].counted.posts,
        negative=signs["negative"].counted.posts,
        neutral=total.signs.get("neutral", _NO_COUNTS).counted.posts,
        reach=sum(counts.counted.posts + counts.repeats for counts in signs.values()),
        authors=min(len(total.authors), total.mentions),  # an estimate may overshoot
        reasons={sign: commonest(counts.reasons) for sign, counts in signs.items()},
        examples={sign: list(counts.examples) for sign, counts in signs.items()},
        mentions=total.mentions,
        counts=total,
    )


def _merged(singular: ObjectCounts, *plurals: ObjectCounts) -> ObjectCounts:
    """Periods and authors keep all the detail that they have."""
    total = ObjectCounts()
    total.absorb(singular, HOUR, sys.maxsize)
    for plural in plurals:
        total.absorb(plural, HOUR, sys.maxsize)
        for polarity, counts in plural.signs.items():
            if counts.shared:
                total.sign(polarity).counted.absorb(counts.shared, times=-1)
                total.mentions -= counts.shared.posts
    return total
