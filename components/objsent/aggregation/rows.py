"""A tally's rows as people read them: plurals merged, and ranked."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from objsent.aggregation.counts import Example, ObjectCounts, SignCounts
from objsent.aggregation.naming import TableLanguage
from objsent.aggregation.score import score_interval, sentiment_level, sentiment_score

_SIGNS = ("positive", "negative")


@dataclass(frozen=True)
class Row:
    """Counts are of posts, without their repeats."""

    object: str  # its commonest spelling
    key: str
    kind: str  # "aspect", "name" or "target"
    positive: int
    negative: int
    neutral: int  # posts that mention a named target without an opinion
    reach: int  # opinions, repeats included
    authors: int  # 0 when unknown
    reasons: dict[str, list[tuple[str, int]]]  # by sign, commonest first
    examples: dict[str, list[Example]]  # by sign, surest first
    mentions: int  # posts with an opinion on it or, for a named target, any mention

    @property
    def opinions(self) -> int:
        return self.positive + self.negative

    @property
    def net(self) -> int:
        return self.positive - self.negative

    @property
    def score(self) -> float:
        return sentiment_score(self.positive, self.negative)

    @property
    def level(self) -> str:
        return sentiment_level(self.positive, self.negative)

    @property
    def interval(self) -> tuple[float, float]:
        return score_interval(self.positive, self.negative)

    @property
    def uncertain(self) -> bool:
        """Whether the interval spans zero, so that the sign may be chance."""
        low, high = self.interval
        return low <= 0 <= high


def rows_by_key(objects: Mapping[str, ObjectCounts], language: TableLanguage) -> dict[str, Row]:
    """A plural's key leads to its singular's row."""
    aspects = {key for key, counts in objects.items() if counts.kind == "aspect"}
    homes: dict[str, str] = {}
    groups: dict[str, list[ObjectCounts]] = {}
    for key in sorted(objects, key=lambda key: (len(key), key)):
        singulars = language.singulars(key) if key in aspects else ()
        homes[key] = next((s for s in singulars if s in aspects and homes.get(s) == s), key)
        groups.setdefault(homes[key], []).append(objects[key])
    rows = {key: _row(key, *group) for key, group in groups.items()}
    return {key: rows[home] for key, home in homes.items()}


def ranked(rows: Mapping[str, Row]) -> list[Row]:
    """By net count: by score or interval, a few unanimous posts would outrank many."""
    distinct = (row for key, row in rows.items() if key == row.key)
    return sorted(distinct, key=lambda row: (-row.net, -row.opinions, row.key))


def _row(key: str, singular: ObjectCounts, *plurals: ObjectCounts) -> Row:
    total = ObjectCounts()
    total.absorb(singular)
    for plural in plurals:
        total.absorb(plural)
        for polarity, counts in plural.signs.items():
            total.sign(polarity).posts -= counts.shared_with_singular
            total.mentions -= counts.shared_with_singular
    signs: dict[str, SignCounts] = {sign: total.sign(sign) for sign in _SIGNS}
    return Row(
        object=_commonest(total.spellings)[0][0],
        key=key,
        kind=singular.kind,
        positive=signs["positive"].posts,
        negative=signs["negative"].posts,
        neutral=total.sign("neutral").posts,
        reach=sum(counts.posts + counts.repeats for counts in signs.values()),
        authors=len(total.authors),
        reasons={sign: _commonest(counts.reasons) for sign, counts in signs.items()},
        examples={sign: counts.examples for sign, counts in signs.items()},
        mentions=total.mentions,
    )


def _commonest(counter: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counter.items(), key=lambda item: (-item[1], item[0].swapcase()))
