"""Comparing groups of posts, such as those about each airline."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from objsent.aggregation.rows import opinion_floor
from objsent.aggregation.slices import Slice
from objsent.aggregation.standouts import most_disliked, most_liked
from objsent.aggregation.tally import Tally

_HEADER = "object group positive negative score level net low high uncertain group_posts kind key"
_NAMED = 3


class Group(NamedTuple):
    total: Slice
    posts: int
    liked: list[str]
    disliked: list[str]


def compare_groups(tally: Tally) -> list[Group]:
    """Largest first, each with the aspects that stand out in it.

    Names are left out, since a group's own name would head its list.
    """
    aspects = defaultdict(list)
    for row in tally if tally.groups else ():
        if row.kind == "aspect":
            for share in tally.by_group(row):
                aspects[share.name].append(Slice(share.positive, share.negative, row.object))
    groups = []
    for total, posts in _totals(tally):
        floor = opinion_floor(aspects[total.name])
        enough = [aspect for aspect in aspects[total.name] if aspect.opinions >= floor]
        liked, disliked = (
            [aspect.name for aspect in most(enough)[:_NAMED]]
            for most in (most_liked, most_disliked)
        )
        groups.append(Group(total, posts, liked, disliked))
    return groups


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
    yield from (cells("", total, "total", "") for total, _ in _totals(tally))
    for row in tally:
        yield from (cells(row.object, group, row.kind, row.key) for group in tally.by_group(row))


def _totals(tally: Tally) -> list[tuple[Slice, int]]:
    totals = {total.name: total for total in tally.by_group()}
    return [(totals.get(name, Slice(0, 0, name)), posts) for name, posts in tally.groups.items()]
