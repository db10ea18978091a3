"""What one post adds to the counts of an object that it mentions."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import islice

from objsent.aggregation.counts import EXAMPLES, Example, ObjectCounts, SignCounts
from objsent.aggregation.naming import name_vote
from objsent.aggregation.samples import post_depth
from objsent.keys import object_key
from objsent.records import OpinionRecord

_EXAMPLE_CONTEXT = 280  # characters on each side of the object
_HANDLE = re.compile(r"@(?<![\w/]@)\w+(?:[.@-]\w+)*")
_NEAR = 10  # objects on each side, and handles: all the pairs of a long post would be too many


def signs_of(opinions: Sequence[OpinionRecord]) -> set[str]:
    """A post is neutral on a target only if none of its mentions carries an opinion."""
    polarities: set[str] = {opinion["polarity"] for opinion in opinions}
    return polarities - {"neutral"} or {"neutral"}


def note_spellings(counts: ObjectCounts, text: str, opinions: Sequence[OpinionRecord]) -> None:
    for opinion in opinions:
        spelling = opinion.get("target") or " ".join(opinion["object"].split())
        counts.spellings[spelling] = counts.spellings.get(spelling, 0) + 1
        counts.name_votes += name_vote(text, opinion["start"], opinion["end"])
        counts.is_target |= "target" in opinion


def note_reasons(sign: SignCounts, text: str, opinions: Sequence[OpinionRecord]) -> None:
    for reason in {_reason(words["text"]) for o in opinions for words in o.get("words", ())}:
        sign.reasons[reason] = sign.reasons.get(reason, 0) + 1
    least = sign.examples[-1].confidence if len(sign.examples) == EXAMPLES else 0
    if examples := [_example(text, o) for o in opinions if o.get("confidence", 1.0) >= least]:
        sign.add_examples([max(examples)])


def neighbours_of(
    text: str, keys: Sequence[str], homes: Mapping[str, str], left_out: Collection[str]
) -> dict[str, list[tuple[int, str]]]:
    """For each of a post's objects: the objects near it, and the handles that are not objects."""
    handles = {}
    for match in islice(_HANDLE.finditer(text), _NEAR):
        key = object_key(handle := match[0].lower())
        if handle not in left_out and homes.get(key, key) not in keys:
            handles[homes.get(key, key)] = homes.get(key, handle)
    if len(keys) + len(handles) < 2:
        return {}
    depth = post_depth(text)
    objects, others = [(depth, key) for key in keys], [(depth, h) for h in handles.values()]
    return {
        key: objects[max(place - _NEAR, 0) : place]
        + objects[place + 1 : place + 1 + _NEAR]
        + others
        for place, key in enumerate(keys)
    }


def _reason(words: str) -> str:
    return " ".join(words.lower().replace("’", "'").split()).removeprefix("#")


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
