"""Readers of the formats that only the Spanish sets come in."""

import csv
import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from corpus import reviews
from corpus.text import clean
from corpus.tweets import lines
from objsent.records import Polarity, PostRecord, opinion_record

_POLARITY: dict[str, Polarity] = {
    "P+": "positive",
    "P": "positive",
    "NEU": "neutral",
    "NONE": "neutral",
    "N": "negative",
    "N+": "negative",
}
_DETERMINER = re.compile(
    r"(?:el|las?|los|un[ao]?s?|est[ea]s?|estos|[sm][ui]s?|nuestr[ao]s?)\s+", re.I
)
_PRONOUNS = {"todo", "lo", "la", "le", "esto", "eso", "este", "él", "ella", "ellos", "que"}


def read_opener(path: Path) -> Iterator[PostRecord]:
    return reviews.read_opener(path, _DETERMINER, _PRONOUNS)


def read_tass(path: Path) -> Iterator[PostRecord]:
    for line in lines(path):
        _, text, label = line.split("\t")
        yield {"text": clean(text), "polarity": _POLARITY[label.strip()]}


def read_tass_general(path: Path) -> Iterator[PostRecord]:
    for tweet in ElementTree.parse(path).getroot():
        if text := clean(tweet.findtext("content", "")):
            label = tweet.findtext("sentiments/polarity/value", "")
            yield {"text": text, "polarity": _POLARITY[label]}


def read_tass_aspects(path: Path) -> Iterator[PostRecord]:
    """Its aspects come from a fixed list and include mere mentions, so they are targets."""
    for tweet in ElementTree.parse(path).getroot():
        text, position, targets = clean("".join(tweet.itertext())), 0, []
        for span in tweet:
            name = clean(span.text or "")
            start = text.index(name, position)
            position = start + len(name)
            if name and (polarity := _POLARITY.get(span.get("polarity", ""))):
                targets.append(opinion_record(text, start, position, polarity))
        yield {"text": text, "targets": targets}


def read_emoevent(path: Path) -> Iterator[PostRecord]:
    return ({"text": clean(line.split("\t")[2])} for line in lines(path)[1:])


def read_topics(path: Path) -> Iterator[PostRecord]:
    with path.open(encoding="utf-8", newline="") as file:
        for _, text in csv.reader(file, delimiter=";"):
            yield {"text": clean(text)}


def read_masked_emoji(path: Path) -> Iterator[PostRecord]:
    """Its emoji, mentions and links are masked. One emoji of each tweet is known."""
    for row in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
        text = row["text"].replace("_emo", row["klass"]).replace("_usr", "@user")
        yield {"text": clean(text.replace("_url", "http://t.co/x"))}


def read_review_texts(path: Path) -> Iterator[PostRecord]:
    return ({"text": clean(line.split("####")[0])} for line in lines(path))
