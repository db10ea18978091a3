"""Counts of opinions by object. Tallies add, save and load."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import cached_property
from pathlib import Path
from sys import intern
from typing import Any, Self

from objsent.aggregation.counts import EXACT_AUTHORS, ObjectCounts, Spread
from objsent.aggregation.mentions import Mentions
from objsent.aggregation.migration import FORMAT_VERSION, migrate
from objsent.aggregation.naming import table_language
from objsent.aggregation.ontology import Ontology
from objsent.aggregation.periods import HOUR, fitting_unit, period_of
from objsent.aggregation.rows import SIGNS, Row, commonest, most_discussed, ranked, rows_by_key
from objsent.aggregation.samples import Authors, author_hash
from objsent.aggregation.score import Scored
from objsent.aggregation.slices import Slice, overall_spread, posts_by_group, slices
from objsent.atomic import replacing
from objsent.errors import InputError
from objsent.keys import object_key
from objsent.records import PostRecord

MAX_GROUPS = 1_000
_EXACT_AUTHORS_IN_ALL = 50_000
_NO_ONTOLOGY = Ontology()
_encode = json.JSONEncoder(
    ensure_ascii=False, sort_keys=True, separators=(",", ":"), default=lambda part: part.to_json()
).encode


class _Table:
    """What is worked out from a tally's counts, and holds until they change."""

    def __init__(self, rows: dict[str, Row]) -> None:
        self.by_key = rows
        self.ranked = ranked(rows)

    @cached_property
    def overall(self) -> list[Spread]:
        return [overall_spread(self.ranked, sign) for sign in SIGNS]


class Tally:
    """`tally["rain"]` is an object's row; iterating gives all rows, most liked first."""

    def __init__(self, lang: str = "", ontology: Ontology | None = None) -> None:
        self.lang = lang
        self.ontology = ontology or _NO_ONTOLOGY
        self._totals: Counter[str] = Counter()
        self._counted = Spread()  # the posts that were not set aside
        self._unit = HOUR  # of all periods
        self._authors = Authors()
        self._objects: dict[str, ObjectCounts] = defaultdict(ObjectCounts)
        self._cached_table: _Table | None = None

    @property
    def posts(self) -> int:
        """Posts read, with those set aside: repeats, other languages and blanks."""
        return self._totals["posts"]

    @property
    def repeats(self) -> int:
        return self._totals["repeats"]

    @property
    def other_language(self) -> int:
        return self._totals["other_language"]

    @property
    def blank(self) -> int:
        return self._totals["blank"]

    @property
    def without_opinions(self) -> int:
        return self._totals["without_opinions"]

    @property
    def authors(self) -> int:
        return min(len(self._authors), self.posts)

    @property
    def authors_are_estimated(self) -> bool:
        return self._authors.halvings > 0

    @property
    def overall(self) -> Scored:
        """All opinions together."""
        return Scored(*(spread.posts for spread in self._table.overall))

    @property
    def opinions(self) -> int:
        return self.overall.opinions

    @property
    def baseline(self) -> float:
        """The score of all opinions together, to read each object's score against."""
        return self.overall.score

    @property
    def groups(self) -> dict[str, int]:
        """Posts counted in each group, largest first. Empty unless some post has a group."""
        return dict(commonest(posts_by_group(self._counted))) if self._counted.groups else {}

    @property
    def periods(self) -> dict[str, int]:
        """Posts counted in each hour, day, month or year, earliest first."""
        return dict(sorted(self._counted.periods.items()))

    def trend(self, name: str | Row | None = None) -> list[Slice]:
        """An object's opinions, or all, in each period that has some."""
        return slices(*(spread.periods for spread in self._spreads(name)))

    def by_group(self, name: str | Row | None = None) -> list[Slice]:
        """An object's opinions, or all, in each group that has some."""
        return slices(*map(posts_by_group, self._spreads(name))) if self._counted.groups else []

    def names_with(self, name: str | Row) -> list[tuple[str, int]]:
        """The names and handles in the posts about an object, with their numbers of posts."""
        row = self._row(name)
        names: Counter[str] = Counter()
        for neighbour, posts in row.counts.neighbours.estimates().items():
            other = self._table.by_key.get(object_key(neighbour))
            if other and other.counts.kind != "aspect":
                names[other.object] += posts
            elif neighbour.startswith("@") or not other:
                names[self.ontology.names.get(neighbour, neighbour)] += posts
        names.pop(row.object, None)
        return [(other, min(posts, row.mentions)) for other, posts in commonest(names)]

    def members(self, name: str | Row) -> list[Row]:
        """The rows right below a concept, most discussed first."""
        keys = self.ontology.members.get(self._row(name).key, ())
        return most_discussed(self._table.by_key[key] for key in keys if key in self._objects)

    def add(
        self,
        post: PostRecord,
        author: str = "",
        repeat: bool = False,
        ignore: Collection[str] = (),
        date: datetime | None = None,
        group: str = "",
    ) -> None:
        """Count a post once for each object, concept and sign. `ignore` holds object keys."""
        if (group := intern(group.strip())) and group not in self._counted.groups and not repeat:
            _check_groups(len(self._counted.groups) + 1)
        self._cached_table = None
        mentions = Mentions(post, self.lang, self.ontology, ignore)
        self._totals["posts"] += 1
        hashed = author_hash(author) if author else None
        if hashed is not None:
            self._authors.add(hashed, _EXACT_AUTHORS_IN_ALL)
        if repeat:
            self._totals["repeats"] += 1
            mentions.count_repeat(self._objects)
            return
        period = period_of(date, self._unit) if date else ""
        self._counted.add(period, group)
        if not mentions.has_opinions:
            self._totals["without_opinions"] += 1
        mentions.count(self._objects, hashed, period, group)
        if period and self._counted.periods[period] == 1:
            self._fit_periods(self._unit)

    def set_aside(self, *, other_language: int = 0, blank: int = 0) -> None:
        """Note posts that were read but not analysed."""
        counts = Counter(posts=other_language + blank, other_language=other_language, blank=blank)
        self._totals += counts

    def __getitem__(self, name: str) -> Row:
        try:
            return self._table.by_key[self._key(name)]
        except KeyError:
            raise KeyError(f"No opinion on {name!r} in this tally.") from None

    def __contains__(self, name: str) -> bool:
        return self._key(name) in self._objects

    def __iter__(self) -> Iterator[Row]:
        return iter(self._table.ranked)

    def __len__(self) -> int:
        return len(self._table.ranked)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tally) and self.to_json() == other.to_json()

    def __repr__(self) -> str:
        return f"<Tally of {self.posts} posts and {len(self)} objects>"

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_cached_table": None}

    def __iadd__(self, other: "Tally") -> Self:
        if self.lang and other.lang and self.lang != other.lang:
            raise InputError(f"Cannot add tallies in {self.lang!r} and {other.lang!r}.")
        ontologies = [t.ontology for t in (self, other) if t.ontology or t._objects]
        if ontologies and ontologies[0] != ontologies[-1]:
            raise InputError("Cannot add tallies that were counted with different ontologies.")
        _check_groups(len(self._counted.groups.keys() | other._counted.groups.keys()))
        if other is self:
            other = self + Tally()
        self.lang, self.ontology = self.lang or other.lang, self.ontology or other.ontology
        self._cached_table = None
        self._totals.update(other._totals)
        self._authors.absorb(other._authors, _EXACT_AUTHORS_IN_ALL)
        self._counted.absorb(other._counted, self._unit)
        self._fit_periods(min(self._unit, other._unit))
        for key, counts in other._objects.items():
            self._objects[key].absorb(counts, self._unit, EXACT_AUTHORS)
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
        return "".join(self._json_parts())

    @classmethod
    def from_json(cls, content: str | bytes, source: str | Path = "This") -> Self:
        try:
            data = json.loads(content)
            if data["format_version"] > FORMAT_VERSION:
                raise InputError(f"{source} was saved by a newer objsent. Upgrade objsent.")
            migrate(data)
            tally = cls(data["lang"], Ontology(**data["ontology"]))
            tally._totals.update(data["totals"])
            tally._counted, tally._unit = Spread(*data["counted"]), data["unit"]
            tally._authors = Authors.from_json(data["authors"])
            for key in list(data["objects"]):  # popped, so that the two are never whole at once
                tally._objects[key] = ObjectCounts.from_json(data["objects"].pop(key))
        except InputError:
            raise
        except (LookupError, TypeError, AttributeError, ValueError):
            raise InputError(f"{source} is not a saved tally.") from None
        return tally

    def save(self, path: str | Path) -> None:
        with replacing(Path(path)) as file:
            file.writelines(self._json_parts())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls.from_json(Path(path).read_bytes(), path)

    @property
    def _table(self) -> _Table:
        if self._cached_table is None:
            language = table_language(self.lang)
            self._cached_table = _Table(rows_by_key(self._objects, language, self.ontology))
        return self._cached_table

    def _json_parts(self) -> Iterator[str]:
        """Object by object, so that saving a large tally takes no memory."""
        head = {
            "format_version": FORMAT_VERSION,
            "lang": self.lang,
            "ontology": self.ontology,
            "totals": self._totals,
            "counted": self._counted,
            "unit": self._unit,
            "authors": self._authors,
        }
        yield _encode(head).removesuffix("}") + ',"objects":{'
        for place, key in enumerate(sorted(self._objects)):
            yield f"{',' * (place > 0)}\n{_encode(key)}:{_encode(self._objects[key])}"
        yield "}}\n"

    def _key(self, name: str) -> str:
        key = object_key(name)
        return self.ontology.homes(self.lang).get(key, key)

    def _row(self, name: str | Row) -> Row:
        return self._table.by_key[name.key] if isinstance(name, Row) else self[name]

    def _spreads(self, name: str | Row | None) -> list[Spread]:
        return self._table.overall if name is None else list(map(self._row(name).spread, SIGNS))

    def _fit_periods(self, finest: int) -> None:
        """Hours become days, months and years as the periods grow many."""
        unit = fitting_unit(self._counted.periods, finest)
        if unit != self._unit:
            self._unit = unit
            self._counted.coarsen(unit)
            for counts in self._objects.values():
                for spread in counts.spreads():
                    spread.coarsen(unit)


def _check_groups(count: int) -> None:
    if count > MAX_GROUPS:
        raise InputError(
            f"The posts fall in over {MAX_GROUPS:,} groups. Choose a column with fewer values."
        )
