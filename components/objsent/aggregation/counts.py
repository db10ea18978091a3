"""What is counted for one object. Every field adds up the same way in any order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from sys import intern
from typing import Any, NamedTuple, Self

from objsent.aggregation.counters import Counts, no_counts, plus, plus_all
from objsent.aggregation.periods import HOUR
from objsent.aggregation.samples import Authors, Neighbours
from objsent.records import POLARITIES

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
    periods: Counts = field(default_factory=no_counts)
    groups: Counts = field(default_factory=no_counts)

    def add(self, period: str, group: str) -> None:
        self.posts += 1
        if period:
            self.periods = plus(self.periods, period)
        if group:
            self.groups = plus(self.groups, group)

    def absorb(self, other: "Spread", unit: int = HOUR, times: int = 1) -> None:
        self.posts += times * other.posts
        for period, count in other.periods.items():
            self.periods = plus(self.periods, intern(period[:unit]), times * count)
        self.groups = plus_all(self.groups, other.groups, times)

    def coarsen(self, unit: int) -> None:
        finer, self.periods = self.periods, no_counts()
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
    reasons: Counts = field(default_factory=no_counts)
    examples: tuple[Example, ...] = ()

    def sharing(self) -> Spread:
        self.shared = self.shared or Spread()
        return self.shared

    def add_examples(self, examples: Iterable[Example]) -> None:
        """Keeps the surest. Ties fall to the text, so the order of posts does not matter."""
        self.examples = tuple(sorted({*self.examples, *examples}, reverse=True)[:EXAMPLES])

    def absorb(self, other: "SignCounts", unit: int) -> None:
        self.counted.absorb(other.counted, unit)
        if other.shared:
            self.sharing().absorb(other.shared, unit)
        self.repeats += other.repeats
        self.reasons = plus_all(self.reasons, other.reasons)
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
        examples = data["examples"]
        return cls(
            Spread(*data["counted"]),
            data["shared"] and Spread(*data["shared"]),
            data["repeats"],
            data["reasons"],
            tuple(Example(*rest, tuple(map(tuple, words))) for *rest, words in examples),  # type: ignore[call-arg]
        )


@dataclass(slots=True)
class ObjectCounts:
    """Most objects are met once or twice, so that case is kept small."""

    _spellings: Counts | str = field(default_factory=no_counts)  # a text is one spelling, met once
    name_votes: int = 0
    is_target: bool = False
    mentions: int = 0  # posts, whatever their signs
    authors: Authors = field(default_factory=Authors)
    neighbours: Neighbours = field(default_factory=Neighbours)
    positive: SignCounts | None = None
    negative: SignCounts | None = None
    neutral: SignCounts | None = None

    @property
    def spellings(self) -> Counts:
        return {self._spellings: 1} if isinstance(self._spellings, str) else self._spellings

    @property
    def signs(self) -> dict[str, SignCounts]:
        return {name: sign for name in POLARITIES if (sign := getattr(self, name))}

    @property
    def kind(self) -> str:
        return "target" if self.is_target else "name" if self.name_votes > 0 else "aspect"

    def add_spelling(self, spelling: str, count: int = 1) -> None:
        is_only = not self._spellings and count == 1
        self._spellings = spelling if is_only else plus(self.spellings, spelling, count)

    def sign(self, polarity: str) -> SignCounts:
        sign: SignCounts | None = getattr(self, polarity)
        if sign is None:
            setattr(self, polarity, sign := SignCounts())
        return sign

    def spreads(self) -> Iterator[Spread]:
        for sign in self.signs.values():
            yield from filter(None, (sign.counted, sign.shared))

    def absorb(self, other: "ObjectCounts", unit: int, most_authors: int) -> None:
        for spelling, count in other.spellings.items():
            self.add_spelling(spelling, count)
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
        return cls(
            data["spellings"],
            data["name_votes"],
            data["is_target"],
            data["mentions"],
            Authors.from_json(data["authors"]),
            Neighbours(*data["neighbours"]),
            **{name: SignCounts.from_json(sign) for name, sign in data["signs"].items()},
        )
