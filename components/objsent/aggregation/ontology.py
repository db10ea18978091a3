"""A subject ontology: which names are one thing, and which things make up a concept."""

import tomllib
from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Self

from objsent.aggregation.naming import table_language
from objsent.errors import InputError
from objsent.keys import object_key

Section = Mapping[str, Iterable[str] | str]
_FORM = (
    'Under [aliases] or [concepts], write each line with straight quotes: "name" = ["one", "two"]'
)


class Ontology:
    """`aliases` maps a name to its other names, and `concepts` a concept to its members."""

    def __init__(self, aliases: Section | None = None, concepts: Section | None = None) -> None:
        self.aliases, self.concepts = _checked(aliases or {}), _checked(concepts or {})
        self.names: dict[str, str] = {}  # by key: the name that its row has
        self.members: dict[str, set[str]] = {}  # by a concept's key: the keys right below it
        self.above: dict[str, set[str]] = {}  # by key: the concepts over it, at any height
        self.alias_keys: dict[str, set[str]] = {}  # by key: those that count in its row
        self._homes: dict[str, str] = {}
        self._homes_by_language: dict[str, dict[str, str]] = {}
        self._join_aliases()
        self._stack_concepts()

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            data = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
            sections = {name.lower(): section for name, section in data.items()}
            if unknown := sorted(sections.keys() - {"aliases", "concepts"}):
                raise InputError(f"{unknown[0]!r} is not a section. {_FORM}")
            if not sections:
                raise InputError(f"it names no aliases or concepts. {_FORM}")
            if len(sections) < len(data):
                raise InputError("a section stands twice. Join the two.")
            return cls(**sections)
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path}: {error}. {_FORM}") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def homes(self, lang: str) -> Mapping[str, str]:
        """For each listed name, and its plural or singular: the key of the row it counts in."""
        if lang not in self._homes_by_language:
            language = table_language(lang)
            forms: dict[str, str] = {}
            for name in sorted(self._listed()):
                home = self._homes[key := object_key(name)]
                forms |= dict.fromkeys(language.plurals_of(key), home)
                if name.islower() or home in self.members:  # Windows is not a window
                    forms |= dict.fromkeys(language.singulars(key), home)
            self._homes_by_language[lang] = forms | self._homes
        return self._homes_by_language[lang]

    def search_keys(self, name: str, lang: str) -> frozenset[str]:
        """The keys of all the objects that a search for `name` should find."""
        homes, key, language = self.homes(lang), object_key(name), table_language(lang)
        if key not in homes:
            return frozenset({key, *language.plurals_of(key), *language.singulars(key)} - {*homes})
        wanted = {homes[key], *(low for low, above in self.above.items() if homes[key] in above)}
        return frozenset(form for form, home in homes.items() if home in wanted)

    def to_json(self) -> dict[str, dict[str, list[str]]]:
        return {"aliases": self.aliases, "concepts": self.concepts}

    def __bool__(self) -> bool:
        return bool(self.names)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ontology) and self.to_json() == other.to_json()

    def _listed(self) -> set[str]:
        entries = (*self.aliases.items(), *self.concepts.items())
        return {listed for name, others in entries for listed in (name, *others)}

    def _join_aliases(self) -> None:
        for name, aliases in self.aliases.items():
            self.names.setdefault(home := object_key(name), name)
            self.alias_keys.setdefault(home, set()).update(map(object_key, aliases))
            for alias in (name, *aliases):
                if (taken := self._homes.setdefault(object_key(alias), home)) != home:
                    raise InputError(
                        f"{alias!r} stands for both {self.names[taken]!r} and {name!r}. "
                        "Put all the names of one thing on one line."
                    )

    def _stack_concepts(self) -> None:
        for home in map(self._enter, self.concepts):  # first, so that their spellings win
            self.members[home] = set()
        for concept, members in self.concepts.items():
            home = self._enter(concept)
            self.members[home] |= set(map(self._enter, members)) - {home}
        try:
            upwards = list(TopologicalSorter(self.members).static_order())
        except CycleError as error:
            circle = " -> ".join(self.names[key] for key in error.args[1])
            raise InputError(f"a concept cannot be part of itself: {circle}.") from None
        for key in reversed(upwards):
            for member in self.members.get(key, ()):
                self.above.setdefault(member, set()).update({key}, self.above.get(key, ()))

    def _enter(self, name: str) -> str:
        home = self._homes.setdefault(object_key(name), object_key(name))
        self.names.setdefault(home, name)
        return home


def _checked(section: Section) -> dict[str, list[str]]:
    """Sorted, so that the order of a file's lines changes nothing."""
    if not isinstance(section, Mapping):
        raise InputError(f"a section is not a table. {_FORM}")
    checked = {}
    for name, value in section.items():
        others = list(value) if isinstance(value, list | tuple | set | frozenset) else [value]
        are_names = all(isinstance(other, str) and other.strip() for other in (name, *others))
        if not are_names or (isinstance(value, str) and "," in value):
            raise InputError(f"{name!r} needs a list of names. {_FORM}")
        checked[name] = sorted(set(map(str, others)))
    return dict(sorted(checked.items()))
