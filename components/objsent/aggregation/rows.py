"""A tally's rows as people read them: plurals merged, and ranked."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter

from objsent.aggregation.counters import Counts, snapshot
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
    mentions: int  # posts with an opinion on it or, for a named target, any mention
    counts: ObjectCounts = field(repr=False, compare=False)  # current until the tally changes
    # In the order of SIGNS. Lists are made on request: they would be most of a row's memory.
    _reasons: tuple[Counts, ...] = field(repr=False)
    _examples: tuple[tuple[Example, ...], ...] = field(repr=False)

    @property
    def reasons(self) -> dict[str, list[tuple[str, int]]]:
        """By sign, commonest first."""
        return dict(zip(SIGNS, map(commonest, self._reasons), strict=True))

    @property
    def examples(self) -> dict[str, list[Example]]:
        """By sign, surest first."""
        return dict(zip(SIGNS, map(list, self._examples), strict=True))

    def spread(self, sign: str) -> Spread:
        return _sign(self.counts, sign).counted

    def own_spread(self, sign: str) -> Spread:
        """For a concept, only the posts that name it: its members have the rest."""
        counts = _sign(self.counts, sign)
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
    homes: dict[str, str] = {}  # of plurals
    plurals: dict[str, list[ObjectCounts]] = {}
    for key in sorted(sorted(aspects), key=len):
        for singular in language.singulars(key):
            is_settled = (len(singular), singular) < (len(key), key)
            if is_settled and singular in aspects and singular not in homes:
                homes[key] = singular
                plurals.setdefault(singular, []).append(objects[key])
                break
    rows = {
        key: _row(key, ontology, counts, *plurals.get(key, ()))
        for key, counts in objects.items()
        if key not in homes
    }
    rows.update({plural: rows[singular] for plural, singular in homes.items()})
    return rows


def ranked(rows: Mapping[str, Row]) -> list[Row]:
    """By net count: by score or interval, a few unanimous posts would outrank many."""
    distinct = [row for key, row in rows.items() if key == row.key]
    return sorted(most_discussed(distinct), key=attrgetter("net"), reverse=True)


def most_discussed(rows: Iterable[Row]) -> list[Row]:
    """Ties go by key. Two sorts need less memory than one with a tuple for each row."""
    return sorted(sorted(rows, key=attrgetter("key")), key=attrgetter("opinions"), reverse=True)


def opinion_floor(rows: Iterable[Scored]) -> int:
    """Five opinions, unless that would leave a small collection with next to nothing to show."""
    counts = sorted((row.opinions for row in rows), reverse=True)
    return max(1, min([_MIN_OPINIONS, *counts[:_ENOUGH_ROWS]]))


def commonest(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0].swapcase()))


def _sign(counts: ObjectCounts, polarity: str) -> SignCounts:
    return getattr(counts, polarity) or _NO_COUNTS


def _row(key: str, ontology: Ontology, singular: ObjectCounts, *plurals: ObjectCounts) -> Row:
    total = _merged(singular, *plurals) if plurals else singular
    signs = {sign: _sign(total, sign) for sign in SIGNS}
    return Row(
        object=ontology.names.get(key) or commonest(total.spellings)[0][0],
        key=key,
        kind="concept" if key in ontology.members else singular.kind,
        positive=signs["positive"].counted.posts,
        negative=signs["negative"].counted.posts,
        neutral=_sign(total, "neutral").counted.posts,
        reach=sum(counts.counted.posts + counts.repeats for counts in signs.values()),
        authors=min(len(total.authors), total.mentions),  # an estimate may overshoot
        mentions=total.mentions,
        counts=total,
        _reasons=tuple(snapshot(counts.reasons) for counts in signs.values()),
        _examples=tuple(counts.examples for counts in signs.values()),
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
    # A post that has both forms with both signs was taken off twice.
    total.mentions = max([total.mentions, *(sign.counted.posts for sign in total.signs.values())])
    return total
