"""Comparing groups of posts, such as those about each airline."""

from collections.abc import Iterator

from objsent.aggregation.slices import Slice
from objsent.aggregation.tally import Tally

_HEADER = "object group positive negative score level net low high uncertain group_posts kind key"


def group_totals(tally: Tally) -> list[Slice]:
    """All the opinions of each group, the group with most posts first."""
    totals = {group.name: group for group in tally.by_group()}
    return [totals.get(name, Slice(0, 0, name)) for name in tally.groups]


def group_table(tally: Tally) -> Iterator[list[str | float]]:
    """A header; each group's totals, with no object; then each object in each of its groups."""
    posts = tally.groups

    def cells(name: str, group: Slice, kind: str, key: str) -> list[str | float]:
        low, high = group.interval
        return [
            *(name, group.name, group.positive, group.negative, round(group.score, 4)),
            *(group.level, group.net, round(low, 4), round(high, 4), str(group.uncertain).lower()),
            *(posts[group.name], kind, key),
        ]

    yield [*_HEADER.split()]
    yield from (cells("", group, "total", "") for group in group_totals(tally))
    for row in tally:
        yield from (cells(row.object, group, row.kind, row.key) for group in tally.by_group(row))
