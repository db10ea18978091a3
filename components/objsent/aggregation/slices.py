"""The opinions of one period or one group."""

from collections.abc import Iterable
from dataclasses import dataclass

from objsent.aggregation.counters import Counts
from objsent.aggregation.counts import Spread
from objsent.aggregation.rows import Row
from objsent.aggregation.score import Scored

NO_GROUP = "(none)"


@dataclass(frozen=True, slots=True)
class Slice(Scored):
    name: str


def overall_spread(rows: Iterable[Row], sign: str) -> Spread:
    total = Spread()
    for row in rows:
        total.absorb(row.own_spread(sign))
    return total


def posts_by_group(spread: Spread) -> dict[str, int]:
    groups = dict(spread.groups)
    if rest := spread.posts - sum(groups.values()):
        groups[NO_GROUP] = groups.get(NO_GROUP, 0) + rest
    return groups


def slices(positive: Counts, negative: Counts) -> list[Slice]:
    names = sorted({name for side in (positive, negative) for name, n in side.items() if n})
    return [Slice(positive.get(name, 0), negative.get(name, 0), name) for name in names]
