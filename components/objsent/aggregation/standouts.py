"""The objects that a summary names."""

from collections.abc import Iterable
from typing import TypeVar

from objsent.aggregation.score import Scored

Item = TypeVar("Item", bound=Scored)


def most_liked(items: Iterable[Item]) -> list[Item]:
    return sorted((i for i in items if i.level.endswith("positive")), key=lambda i: -i.net)


def most_disliked(items: Iterable[Item]) -> list[Item]:
    return sorted((i for i in items if i.level.endswith("negative")), key=lambda i: i.net)


def most_divisive(items: Iterable[Item]) -> list[Item]:
    """By the smaller side, which must hold a third of the opinions."""
    split = (i for i in items if 3 * min(i.positive, i.negative) >= i.opinions > 0)
    return sorted(split, key=lambda i: (-min(i.positive, i.negative), -i.opinions))
