"""Posts written for the project, with their labels inline.

A line is the post's polarity (p, n or u), a space and the text. `[screen|+1]` is positive object
number 1, and `{love|1,2}` are the opinion words of objects 1 and 2.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from corpus.standoff import SIGNS
from objsent.records import Polarity, PostRecord, opinion_record, words_record

_MARK = re.compile(r"\[([^][{}|]+)\|([+-])(\d+)\]|\{([^][{}|]+)\|([\d,]+)\}")
_POLARITY: dict[str, Polarity] = {"p": "positive", "n": "negative", "u": "neutral"}


def read_written(path: Path) -> Iterator[PostRecord]:
    return map(parse_written, path.read_text(encoding="utf-8").splitlines())


def parse_written(line: str) -> PostRecord:
    polarity, marked = line.split(" ", 1)
    text, position = "", 0
    objects, words = [], defaultdict(list)
    for match in _MARK.finditer(marked):
        name, sign, number, stretch, owners = match.groups()
        start = len(text := text + marked[position : match.start()])
        text, position = text + (name or stretch), match.end()
        if name:
            objects.append((number, opinion_record(text, start, len(text), SIGNS[sign])))
        else:
            for owner in owners.split(","):
                words[owner].append(words_record(text, start, len(text)))
    for number, opinion in objects:
        opinion["words"] = words[number]
    opinions = [opinion for _, opinion in objects]
    return {"text": text + marked[position:], "polarity": _POLARITY[polarity], "opinions": opinions}
