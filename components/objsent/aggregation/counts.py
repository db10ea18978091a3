"""What is counted for one object. Every field adds up the same way in any order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from sys import intern
from typing import Any, NamedTuple, Self

from objsent.aggregation.periods import HOUR
from objsent.aggregation.samples import Authors, Neighbours

EXAMPLES = 3
EXACT_AUTHORS = 2_000


class Example(NamedTuple):
    """A post, or for a long one the part around the object, with the object's offsets in it."""

    confidence: float
    text: str
    start: int
    end: int
    words: tuple[tuple[int, int], ...] = ()  # the offsets of its opinion words


@dataclass(slots=True)
class Spread:
    """A number of posts, and how those with a date or a group are spread."""

    posts: int = 0
    periods: dict[str, int] = field(default_factory=dict)
    groups: dict[str, int] = field(default_factory=dict)

    def add(self, period: str, group: str) -> None:
        self.posts += 1
        if period:
            self.periods[period] = self.periods.get(period, 0) + 1
        if group:
            self.groups[group] = self.groups.get(group, 0) + 1

    def absorb(self, other: "Spread", unit: int = HOUR, times: int = 1) -> None:
        self.posts += times * other.posts
        for period, count in other.periods.items():
            coarse = intern(period[:unit])
            self.periods[coarse] = self.periods.get(coarse, 0) + times * count
        add_counts(self.groups, other.groups, times)

    def coarsen(self, unit: int) -> None:
        finer, self.periods = self.periods, {}
        self.absorb(Spread(periods=finer), unit)

    def to_json(self) -> list[Any]:
        return [self.posts, self.periods, self.groups]


@dataclass(slots=True)
class SignCounts:
    """One object with one polarity."""

    counted: Spread = field(default_factory=Spread)
    # The posts that another object counts too: a plural's singular, or a concept's member.
    shared: Spread | None = None
    repeats: int = 0
    reasons: dict[str, int] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)

    def sharing(self) -> Spread:
        self.shared = self.shared or Spread()
        return self.shared

    def add_examples(self, examples: list[Example]) -> None:
        """Keeps the surest. Ties fall to the text, so the order of posts does not matter."""
        self.examples = sorted({*self.examples, *examples}, reverse=True)[:EXAMPLES]

    def absorb(self, other: "SignCounts", unit: int) -> None:
        self.counted.absorb(other.counted, unit)
        if other.shared:
            self.sharing().absorb(other.shared, unit)
        self.repeats += other.repeats
        add_counts(self.reasons, other.reasons)
        self.add_examples(other.examples)

    def to_json(self) -> dict[str, Any]:
        return {
            "counted": self.counted.to_json(),
            "shared": self.shared and self.shared.to_json(),
            "repeats": self.repeats,
            "reasons": self.reasons,
            "examples": self.examples,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            Spread(*data["counted"]),
            data["shared"] and Spread(*data["shared"]),
            data["repeats"],
            data["reasons"],
            [Example(*rest, tuple(map(tuple, words))) for *rest, words in data["examples"]],  # type: ignore[call-arg]
        )


@dataclass(slots=True)
class ObjectCounts:
    spellings: dict[str, int] = field(default_factory=dict)
    name_votes: int = 0
    is_target: bool = False
    mentions: int = 0  # posts, whatever their signs
    authors: Authors = field(default_factory=Authors)
    neighbours: Neighbours = field(default_factory=Neighbours)
    signs: dict[str, SignCounts] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return "target" if self.is_target else "name" if self.name_votes > 0 else "aspect"

    def sign(self, polarity: str) -> SignCounts:
        if polarity not in self.signs:
            self.signs[polarity] = SignCounts()
        return self.signs[polarity]

    def spreads(self) -> Iterator[Spread]:
        for sign in self.signs.values():
            yield from filter(None, (sign.counted, sign.shared))

    def absorb(self, other: "ObjectCounts", unit: int, most_authors: int) -> None:
        add_counts(self.spellings, other.spellings)
        self.name_votes += other.name_votes
        self.is_target |= other.is_target
        self.mentions += other.mentions
        self.authors.absorb(other.authors, most_authors)
        self.neighbours.absorb(other.neighbours)
        for polarity, counts in other.signs.items():
            self.sign(polarity).absorb(counts, unit)

    def to_json(self) -> dict[str, Any]:
        return {
            "spellings": self.spellings,
            "name_votes": self.name_votes,
            "is_target": self.is_target,
            "mentions": self.mentions,
            "authors": self.authors.to_json(),
            "neighbours": self.neighbours.to_json(),
            "signs": {polarity: counts.to_json() for polarity, counts in self.signs.items()},
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        loaded = cls(**data)
        loaded.authors = Authors.from_json(data["authors"])
        loaded.neighbours = Neighbours(*data["neighbours"])
        loaded.signs = {name: SignCounts.from_json(sign) for name, sign in data["signs"].items()}
        return loaded


def add_counts(total: dict[str, int], counts: Mapping[str, int], times: int = 1) -> None:
    """Interned, since many objects count the same names."""
    for name, count in counts.items():
        total[intern(name)] = total.get(name, 0) + times * count
