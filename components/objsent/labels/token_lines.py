"""The paper's training file: `token<TAB>label` lines, with a blank line between posts.

It does not pair objects with sentiment words, so each object takes the nearest.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, cast

from objsent.errors import InputError
from objsent.records import Polarity, PostRecord, opinion_record, words_record
from objsent.sources.lines import read_lines

_LINE = re.compile(
    r"(?P<token>\S.*?)\s+(?P<mark>[BI]-)?(?P<label>object|positive|negative|other|o)",
    re.IGNORECASE,
)
_PAUSE_COST = 4  # punctuation between two words is worth this many words of distance


class _Run(NamedTuple):
    start: int
    end: int
    label: str


def read_token_lines(path: Path) -> Iterator[PostRecord]:
    lines = ((number, line.strip()) for number, line in enumerate(read_lines(path), 1))
    for is_post, block in groupby(lines, key=lambda numbered: bool(numbered[1])):
        if is_post:
            yield _post(*_runs(path, list(block)))


def _runs(path: Path, lines: list[tuple[int, str]]) -> tuple[str, list[_Run]]:
    text = ""
    runs: list[_Run] = []
    for number, line in lines:
        if number == 1 and line.lower().split() in (["token", "label"], ["word", "label"]):
            continue
        if not (match := _LINE.fullmatch(line)):
            raise InputError(
                f"{path}, line {number}: expected a token, a tab, and Object, Positive, Negative "
                "or Other. Labels in other formats go in a .jsonl, .xml or .spacy file."
            )
        start, label = len(text), match["label"].lower()
        text += match["token"] + " "
        if runs and runs[-1].label == label and (match["mark"] or "").upper() != "B-":
            start = runs.pop().start
        runs.append(_Run(start, len(text) - 1, label))
    return text.removesuffix(" "), runs


def _post(text: str, runs: list[_Run]) -> PostRecord:
    def distance(one: _Run, other: _Run) -> int:
        between = text[min(one.end, other.end) : max(one.start, other.start)].split()
        return sum(1 if word.isalnum() else _PAUSE_COST for word in between)

    objects = [run for run in runs if run.label == "object"]
    sentiments = [run for run in runs if run.label in ("positive", "negative")]
    opinions = []
    for found in objects:
        nearest = min(sentiments, key=lambda run: distance(run, found), default=None)
        polarity = cast(Polarity, nearest.label if nearest else "neutral")
        opinion = opinion_record(text, found.start, found.end, polarity)
        opinion["words"] = [
            words_record(text, run.start, run.end)
            for run in sentiments
            if run.label == polarity
            and (run == nearest or found == min(objects, key=lambda other: distance(run, other)))
        ]
        opinions.append(opinion)
    return {"text": text, "opinions": opinions}
