"""What one post adds to the counts of the objects that it mentions."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from sys import intern

from objsent.aggregation.counters import plus
from objsent.aggregation.counts import EXACT_AUTHORS, EXAMPLES, Example, ObjectCounts, SignCounts
from objsent.aggregation.naming import name_vote, table_language
from objsent.aggregation.ontology import Ontology
from objsent.aggregation.samples import neighbour_entries
from objsent.keys import object_key
from objsent.records import OpinionRecord, PostRecord

_EXAMPLE_CONTEXT = 280  # characters on each side of the object
_HANDLE = re.compile(r"@(?<![\w/]@)\w+(?:[.@-]\w+)*")
_NEAR = 10  # objects on each side, and handles: all the pairs of a long post would be too many
Objects = Mapping[str, ObjectCounts]  # it makes the counts of a key that it lacks


class Mentions:
    """A post's opinions, by the key of each row that they count in."""

    def __init__(
        self, post: PostRecord, lang: str, ontology: Ontology, ignore: Collection[str]
    ) -> None:
        self._text, self._ontology = post["text"], ontology
        self._language, self._homes = table_language(lang), ontology.homes(lang)
        self._named: dict[str, list[OpinionRecord]] = {}
        for opinion in post["opinions"]:
            key = object_key(opinion.get("target") or opinion["object"])
            home = self._homes.get(key, key)
            ignored = ignore and any(
                k in ignore for k in (key, home, *self._language.singulars(key))
            )
            if not ignored and opinion["object"].lower() not in self._language.placeholders:
                self._named.setdefault(home, []).append(opinion)
        self._found = self._with_concepts(ignore) if ontology.above else self._named

    @property
    def has_opinions(self) -> bool:
        return any(o["polarity"] != "neutral" for found in self._named.values() for o in found)

    def count_repeat(self, objects: Objects) -> None:
        self._note_spellings(objects)
        for key, opinions in self._found.items():
            for polarity in _signs(opinions):
                objects[key].sign(polarity).repeats += 1

    def count(self, objects: Objects, author: int | None, period: str, group: str) -> None:
        if not self._named:
            return
        self._note_spellings(objects)
        singulars = {
            key: present
            for key in self._named
            if (present := [s for s in self._language.singulars(key) if s in self._named])
        }
        self._note_neighbours(objects, [key for key in self._named if key not in singulars])
        for key, opinions in self._found.items():
            counts = objects[key]
            counts.mentions += 1
            if author is not None:
                counts.authors.add(author, EXACT_AUTHORS)
            for polarity in _signs(opinions):
                sign = counts.sign(polarity)
                sign.counted.add(period, group)
                if polarity != "neutral":
                    self._note_reasons(sign, [o for o in opinions if o["polarity"] == polarity])
                if key in self._ontology.members:
                    is_shared = not self._says(key, polarity)
                else:
                    is_shared = key in singulars and any(
                        self._says(singular, polarity) for singular in singulars[key]
                    )
                if is_shared:
                    sign.sharing().add(period, group)

    def _says(self, key: str, polarity: str) -> bool:
        return polarity in _signs(self._named.get(key, ()))

    def _with_concepts(self, ignore: Collection[str]) -> dict[str, list[OpinionRecord]]:
        found = {key: list(opinions) for key, opinions in self._named.items()}
        for key, opinions in self._named.items():
            for concept in self._ontology.above.get(key, ()):
                if concept not in ignore:
                    found.setdefault(concept, []).extend(opinions)
        return found

    def _note_spellings(self, objects: Objects) -> None:
        for key, opinions in self._named.items():
            counts = objects[key]
            for opinion in opinions:
                spelling = opinion.get("target") or " ".join(opinion["object"].split())
                counts.add_spelling(key if spelling == key else spelling)  # one string for both
                counts.name_votes += name_vote(self._text, opinion["start"], opinion["end"])
                counts.is_target |= "target" in opinion

    def _note_reasons(self, sign: SignCounts, opinions: Sequence[OpinionRecord]) -> None:
        for reason in {_reason(words["text"]) for o in opinions for words in o.get("words", ())}:
            sign.reasons = plus(sign.reasons, reason)
        least = sign.examples[-1].confidence if len(sign.examples) == EXAMPLES else 0
        if sure := [opinion for opinion in opinions if opinion.get("confidence", 1.0) >= least]:
            sign.add_examples([max(_example(self._text, opinion) for opinion in sure)])

    def _note_neighbours(self, objects: Objects, keys: list[str]) -> None:
        """Each object gets those near it and the post's other handles; a concept, its members'."""
        handles = self._handles()
        if len(keys) + len(handles) < 2:
            return
        entries = neighbour_entries(self._text, keys + handles)
        of_keys, of_handles = entries[: len(keys)], entries[len(keys) :]
        of_concepts: dict[str, set[str]] = {}
        for place, key in enumerate(keys):
            before, after = of_keys[max(place - _NEAR, 0) : place], place + 1
            near = before + of_keys[after : after + _NEAR] + of_handles
            if key in self._ontology.members:
                of_concepts.setdefault(key, set()).update(near)
            else:
                objects[key].neighbours.add(near)
            for concept in self._ontology.above.get(key, ()):
                if concept in self._found:
                    of_concepts.setdefault(concept, set()).update(near)
        for concept, of_members in of_concepts.items():
            objects[concept].neighbours.add(of_members)

    def _handles(self) -> list[str]:
        """Those that are not objects: as written, or by key if the ontology lists them."""
        if "@" not in self._text:
            return []
        handles = {}
        for match in islice(_HANDLE.finditer(self._text), _NEAR):
            key = object_key(handle := match[0].lower())
            home = self._homes.get(key, key)
            if home not in self._named and handle not in self._language.placeholders:
                handles[home] = self._homes.get(key, handle)
        return list(handles.values())


def _signs(opinions: Sequence[OpinionRecord]) -> set[str]:
    """A post is neutral on a target only if none of its mentions carries an opinion."""
    polarities: set[str] = {opinion["polarity"] for opinion in opinions}
    return polarities - {"neutral"} or {"neutral"}


def _reason(words: str) -> str:
    return intern(" ".join(words.lower().replace("’", "'").split()).removeprefix("#"))


def _example(text: str, opinion: OpinionRecord) -> Example:
    start, end = opinion["start"], opinion["end"]
    first, last = max(start - _EXAMPLE_CONTEXT, 0), end + _EXAMPLE_CONTEXT
    excerpt = "…" * (first > 0) + text[first:last] + "…" * (last < len(text))
    shift = (first > 0) - first
    words = tuple(
        (words["start"] + shift, words["end"] + shift)
        for words in opinion.get("words", ())
        if first <= words["start"] and words["end"] <= last
    )
    return Example(opinion.get("confidence", 1.0), excerpt, start + shift, end + shift, words)
