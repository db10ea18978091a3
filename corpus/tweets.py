"""Readers of the public tweet sets."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

from corpus.text import clean
from objsent.records import POLARITIES, OpinionRecord, Polarity, PostRecord, opinion_record

_POLARITY: dict[str, Polarity] = {name: name for name in POLARITIES} | {
    "-2": "negative",
    "-1": "negative",
    "0": "neutral",
    "1": "positive",
    "2": "positive",
}
_TWEETEVAL_LABELS: tuple[Polarity, ...] = ("negative", "neutral", "positive")


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8", errors="replace").removesuffix("\n").split("\n")


def read_lines(path: Path) -> Iterator[PostRecord]:
    return ({"text": clean(line)} for line in lines(path))


def read_csv(path: Path, text_column: str, label_column: str = "") -> Iterator[PostRecord]:
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        for row in csv.DictReader(file):
            post: PostRecord = {"text": clean(row[text_column])}
            if label_column:
                post["polarity"] = _POLARITY[row[label_column]]
            yield post


def read_tweeteval(path: Path) -> Iterator[PostRecord]:
    labels = lines(path.with_name(path.name.replace("text", "labels")))
    for text, label in zip(lines(path), labels, strict=True):
        yield {"text": clean(text), "polarity": _TWEETEVAL_LABELS[int(label)]}


def read_semeval_posts(path: Path) -> Iterator[PostRecord]:
    for line in lines(path):
        _, label, text = line.split("\t")[:3]
        yield {"text": _clean_semeval(text), "polarity": _POLARITY[label]}


def read_semeval_topic_posts(path: Path) -> Iterator[PostRecord]:
    """The topic is the id, and the polarity is towards the topic."""
    for line in lines(path):
        _, topic, label, text = line.split("\t")[:4]
        if label in _POLARITY:
            yield {"id": topic, "text": _clean_semeval(text), "polarity": _POLARITY[label]}


def read_semeval_targets(path: Path) -> Iterator[PostRecord]:
    for post in read_semeval_topic_posts(path):
        text = post["text"]
        mentions = re.finditer(rf"\b{re.escape(str(post['id']))}\b", text, re.IGNORECASE)
        if targets := [opinion_record(text, *m.span(), post["polarity"]) for m in mentions]:
            yield {"text": text, "targets": targets}


def read_dong(path: Path) -> Iterator[PostRecord]:
    rows = [line.strip() for line in lines(path)]
    for template, name, label in zip(rows[::3], rows[1::3], rows[2::3], strict=True):
        text, *parts = template.replace("-LRB-", "(").replace("-RRB-", ")").split("$T$")
        targets = []
        for part in parts:
            start, text = len(text), text + name + part
            targets.append(opinion_record(text, start, start + len(name), _POLARITY[label]))
        yield {"text": text, "targets": targets}


def read_election(path: Path) -> Iterator[PostRecord]:
    """Only tokens were published, so each target goes to the occurrence nearest its old offset."""
    for row in map(json.loads, lines(path)):
        if "metadata" in row:
            continue
        text = " ".join(row["tokenized_text"]).replace("# ", "#")
        text = re.sub(r" (?=[,.!?:;)]|n['’]t\b|['’](?:s|m|d|re|ve|ll)\b)", "", text)
        targets: list[OpinionRecord] = []
        for name, (offset, _), label in zip(
            row["targets"], row["spans"], row["target_sentiments"], strict=True
        ):
            pattern = " ?".join(map(re.escape, name.replace(" ", "")))
            found = [(abs(m.start() - offset), m.span()) for m in re.finditer(pattern, text)]
            targets.append(opinion_record(text, *min(found)[1], _POLARITY[label]))
        yield {"text": text, "targets": targets}


def _clean_semeval(text: str) -> str:
    text = text.strip()
    if text.startswith('"') and text.endswith('"'):
        text = text[1:-1].replace('""', '"')
    return clean(text)
