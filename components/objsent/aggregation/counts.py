"""What is counted for one object. Every field adds up the same way in any order."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

_EXAMPLES = 3


class Example(NamedTuple):
    """A post, or for a long one the part around the object, with the object's offsets in it."""

    confidence: float
    text: str
    start: int
    end: int


@dataclass
class SignCounts:
    """One object with one polarity."""

    posts: int = 0
    repeats: int = 0
    shared_with_singular: int = 0  # posts that would count twice once plurals are merged
    reasons: Counter[str] = field(default_factory=Counter)
    examples: list[Example] = field(default_factory=list)

    def add_examples(self, examples: list[Example]) -> None:
        """Keeps the surest. Ties fall to the text, so the order of posts does not matter."""
        self.examples = sorted({*self.examples, *examples}, reverse=True)[:_EXAMPLES]

    def absorb(self, other: "SignCounts") -> None:
        self.posts += other.posts
        self.repeats += other.repeats
        self.shared_with_singular += other.shared_with_singular
        self.reasons.update(other.reasons)
        self.add_examples(other.examples)


@dataclass
class ObjectCounts:
    spellings: Counter[str] = field(default_factory=Counter)
    name_votes: int = 0
    is_target: bool = False
    mentions: int = 0  # posts, whatever their signs
    authors: set[str] = field(default_factory=set)
    signs: dict[str, SignCounts] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return "target" if self.is_target else "name" if self.name_votes > 0 else "aspect"

    def sign(self, polarity: str) -> SignCounts:
        if polarity not in self.signs:
            self.signs[polarity] = SignCounts()
        return self.signs[polarity]

    def absorb(self, other: "ObjectCounts") -> None:
        self.spellings.update(other.spellings)
        self.name_votes += other.name_votes
        self.is_target |= other.is_target
        self.mentions += other.mentions
        self.authors |= other.authors
        for polarity, counts in other.signs.items():
            self.sign(polarity).absorb(counts)

    def to_json(self) -> dict[str, Any]:
        signs = {polarity: vars(counts) for polarity, counts in self.signs.items()}
        return {**vars(self), "authors": sorted(self.authors), "signs": signs}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        loaded = cls(**data)
        loaded.spellings, loaded.authors = Counter(data["spellings"]), set(data["authors"])
        loaded.signs = {polarity: SignCounts(**sign) for polarity, sign in data["signs"].items()}
        for counts in loaded.signs.values():
            counts.reasons = Counter(counts.reasons)
            counts.examples = [Example(*example) for example in counts.examples]
        return loaded
