"""Counts of opinions by object. Tallies add, save and load."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Self

from objsent.aggregation.counts import Example, ObjectCounts
from objsent.aggregation.naming import name_vote, table_language
from objsent.aggregation.rows import Row, ranked, rows_by_key
from objsent.aggregation.score import sentiment_score
from objsent.atomic import replacing
from objsent.errors import InputError
from objsent.keys import object_key
from objsent.records import OpinionRecord, PostRecord

FORMAT_VERSION = 1
_EXAMPLE_CONTEXT = 280  # characters on each side of the object


class Tally:
    """`tally["rain"]` is an object's row; iterating gives all rows, most liked first."""

    def __init__(self, lang: str = "") -> None:
        self.lang = lang
        self._totals: Counter[str] = Counter()
        self._authors: set[str] = set()
        self._objects: dict[str, ObjectCounts] = defaultdict(ObjectCounts)
        self._rows: dict[str, Row] | None = None

    @property
    def posts(self) -> int:
        """Posts read, repeats included."""
        return self._totals["posts"]

    @property
    def repeats(self) -> int:
        return self._totals["repeats"]

    @property
    def without_opinions(self) -> int:
        return self._totals["without_opinions"]

    @property
    def authors(self) -> int:
        return len(self._authors)

    @property
    def baseline(self) -> float:
        """The score of all opinions together, to read each object's score against."""
        return sentiment_score(sum(r.positive for r in self), sum(r.negative for r in self))

    def add(
        self, post: PostRecord, author: str = "", repeat: bool = False, ignore: Collection[str] = ()
    ) -> None:
        """Count a post once for each object and sign. `ignore` holds object keys."""
        self._rows = None
        language = table_language(self.lang)
        found: dict[str, list[OpinionRecord]] = defaultdict(list)
        for opinion in post["opinions"]:
            key = object_key(opinion.get("target") or opinion["object"])
            ignored = ignore and any(k in ignore for k in (key, *language.singulars(key)))
            if not ignored and opinion["object"].lower() not in language.placeholders:
                found[key].append(opinion)
        signs = {key: _signs(opinions) for key, opinions in found.items()}
        authors = {_author_hash(author)} if author else set()
        self._authors |= authors
        self._totals["posts"] += 1
        if repeat:
            self._totals["repeats"] += 1
        elif all(polarities == {"neutral"} for polarities in signs.values()):
            self._totals["without_opinions"] += 1
        for key, opinions in found.items():
            counts = self._objects[key]
            _note_spellings(counts, post["text"], opinions)
            if repeat:
                for polarity in signs[key]:
                    counts.sign(polarity).repeats += 1
                continue
            counts.mentions += 1
            counts.authors |= authors
            singulars = [s for s in language.singulars(key) if s in signs]
            for polarity in signs[key]:
                _count(counts, polarity, post["text"], opinions)
                if any(polarity in signs[singular] for singular in singulars):
                    counts.sign(polarity).shared_with_singular += 1

    def __getitem__(self, name: str) -> Row:
        try:
            return self._rows_by_key()[object_key(name)]
        except KeyError:
            raise KeyError(f"No opinion on {name!r} in this tally.") from None

    def __contains__(self, name: str) -> bool:
        return object_key(name) in self._objects

    def __iter__(self) -> Iterator[Row]:
        return iter(ranked(self._rows_by_key()))

    def __len__(self) -> int:
        return sum(key == row.key for key, row in self._rows_by_key().items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tally) and self.to_json() == other.to_json()

    def __repr__(self) -> str:
        return f"<Tally of {self.posts} posts and {len(self)} objects>"

    def __iadd__(self, other: "Tally") -> Self:
        if self.lang and other.lang and self.lang != other.lang:
            raise InputError(f"Cannot add tallies in {self.lang!r} and {other.lang!r}.")
        if other is self:
            other = self + Tally()
        self.lang, self._rows = self.lang or other.lang, None
        self._totals.update(other._totals)
        self._authors |= other._authors
        for key, counts in other._objects.items():
            self._objects[key].absorb(counts)
        return self

    def __add__(self, other: "Tally") -> "Tally":
        if not isinstance(other, Tally):
            return NotImplemented
        total = Tally()
        total += self
        total += other
        return total

    def __radd__(self, other: int) -> "Tally":
        """So that `sum(tallies)` works."""
        return self + Tally() if other == 0 else NotImplemented

    def to_json(self) -> str:
        data = {
            "format_version": FORMAT_VERSION,
            "lang": self.lang,
            "totals": self._totals,
            "authors": sorted(self._authors),
            "objects": {key: counts.to_json() for key, counts in self._objects.items()},
        }
        return json.dumps(data, ensure_ascii=False, sort_keys=True)

    def save(self, path: str | Path) -> None:
        with replacing(Path(path)) as file:
            file.write(self.to_json())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            data = json.loads(Path(path).read_bytes())
            if data["format_version"] > FORMAT_VERSION:
                raise InputError(f"{path} was saved by a newer objsent. Upgrade objsent.")
            tally = cls(data["lang"])
            tally._totals.update(data["totals"])
            tally._authors.update(data["authors"])
            for key, counts in data["objects"].items():
                tally._objects[key] = ObjectCounts.from_json(counts)
        except (KeyError, TypeError, json.JSONDecodeError, UnicodeDecodeError):
            raise InputError(f"{path} is not a saved tally.") from None
        return tally

    def _rows_by_key(self) -> dict[str, Row]:
        if self._rows is None:
            self._rows = rows_by_key(self._objects, table_language(self.lang))
        return self._rows


def _signs(opinions: list[OpinionRecord]) -> set[str]:
    """A post is neutral on a target only if none of its mentions carries an opinion."""
    polarities: set[str] = {opinion["polarity"] for opinion in opinions}
    return polarities - {"neutral"} or {"neutral"}


def _note_spellings(counts: ObjectCounts, text: str, opinions: list[OpinionRecord]) -> None:
    for opinion in opinions:
        counts.spellings[opinion.get("target") or " ".join(opinion["object"].split())] += 1
        counts.name_votes += name_vote(text, opinion["start"], opinion["end"])
        counts.is_target |= "target" in opinion


def _count(counts: ObjectCounts, polarity: str, text: str, opinions: list[OpinionRecord]) -> None:
    sign = counts.sign(polarity)
    sign.posts += 1
    if polarity != "neutral":
        signed = [opinion for opinion in opinions if opinion["polarity"] == polarity]
        sign.reasons.update({_reason(w["text"]) for o in signed for w in o.get("words", ())})
        sign.add_examples([max(_example(text, opinion) for opinion in signed)])


def _reason(words: str) -> str:
    return " ".join(words.lower().replace("’", "'").split()).removeprefix("#")


def _example(text: str, opinion: OpinionRecord) -> Example:
    start, end = opinion["start"], opinion["end"]
    first, last = max(start - _EXAMPLE_CONTEXT, 0), end + _EXAMPLE_CONTEXT
    before = "…" * (first > 0) + text[first:start]
    excerpt = before + text[start:last] + "…" * (last < len(text))
    return Example(opinion.get("confidence", 1.0), excerpt, len(before), len(before) + end - start)


def _author_hash(author: str) -> str:
    """Enough to count authors without keeping their names."""
    return hashlib.blake2b(author.encode(), digest_size=8).hexdigest()
