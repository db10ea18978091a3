"""A post cut into plain and highlighted parts, so that no view has to deal with offsets."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple, NotRequired, TypedDict

from objsent.records import PostRecord

# Only what exports escape. `html.unescape` alone would also take the "&copy" of an address.
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")


class Mark(NamedTuple):
    start: int
    end: int
    role: str  # "object" or "words"
    polarity: str


class Part(TypedDict):
    text: str
    role: NotRequired[str]
    polarity: NotRequired[str]  # "mixed" where both signs meet


def post_view(post: PostRecord) -> dict[str, Any]:
    marks = []
    for opinion in post["opinions"]:
        sign = opinion["polarity"]
        marks.append(Mark(opinion["start"], opinion["end"], "object", sign))
        marks += [Mark(w["start"], w["end"], "words", sign) for w in opinion.get("words", ())]
    return text_view(post["text"], marks)


def text_view(text: str, marks: Iterable[Mark]) -> dict[str, Any]:
    return {"parts": [{**part, "text": readable(part["text"])} for part in cut(text, marks)]}


def readable(text: str) -> str:
    """As its author wrote it: exports often hold `&amp;` for `&`."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def cut(text: str, marks: Iterable[Mark]) -> list[Part]:
    """Where an object and opinion words overlap, the object shows."""
    starting = defaultdict(list)
    edges = {0, len(text)}
    for mark in marks:
        starting[mark.start].append(mark)
        edges |= {mark.start, mark.end}
    parts: list[Part] = []
    covering: list[Mark] = []
    shown: list[Mark] = []
    for start, end in pairwise(sorted(edges)):
        covering = [mark for mark in covering + starting[start] if mark.end > start]
        before, shown = shown, [mark for mark in covering if mark.role == "object"] or covering
        if parts and shown == before:
            parts[-1]["text"] += text[start:end]
        elif shown:
            signs = {mark.polarity for mark in shown}
            polarity = "mixed" if len(signs) > 1 else signs.pop()
            parts.append({"text": text[start:end], "role": shown[0].role, "polarity": polarity})
        else:
            parts.append({"text": text[start:end]})
    return parts
