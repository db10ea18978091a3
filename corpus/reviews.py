"""Readers of the public review sets.

Each set labels some objects and not others (SemEval's laptop set leaves out the laptop itself),
so their posts are `partial`.
"""

import ast
import json
import re
from collections.abc import Iterator, Sequence, Set
from itertools import groupby
from pathlib import Path

from corpus.sets import SetReader
from corpus.text import clean
from corpus.tweets import lines
from objsent.labels.semeval_xml import read_semeval_xml
from objsent.records import OpinionRecord, Polarity, PostRecord, opinion_record, words_record

_POLARITY: dict[str, Polarity] = {"pos": "positive", "neg": "negative", "neu": "neutral"}
_NO_SPACE_BEFORE = re.compile(r"[,.!?:;)%]+|n't|'(?:s|t|m|d|re|ve|ll)")
_DETERMINER = re.compile(r"(?:the|an?|this|that|these|our|my|their|its)\s+", re.IGNORECASE)
_PRONOUNS = {"it", "they", "this", "that", "we", "i", "he", "she", "them", "everything"}


def read_triplets(path: Path, with_words: bool = True) -> Iterator[PostRecord]:
    """Read ASTE-V2 or DMASTE. Implicit aspects, at index -1, have no span and are left out."""
    for line in lines(path):
        sentence, triplets = line.split("####")[:2]
        text, offsets = _join(sentence.split())
        opinions: dict[tuple[int, int, Polarity], OpinionRecord] = {}
        for aspect, words, label in ast.literal_eval(triplets):
            if aspect[0] < 0:
                continue
            key = (offsets[aspect[0]][0], offsets[aspect[-1]][1], _polarity(label))
            opinion = opinions.setdefault(key, opinion_record(text, *key))
            if with_words:
                stretch = words_record(text, offsets[words[0]][0], offsets[words[-1]][1])
                opinion.setdefault("words", []).append(stretch)
        yield {"text": text, "opinions": list(opinions.values()), "partial": True}


def read_dmaste_targets(path: Path) -> Iterator[PostRecord]:
    """Many of its aspects are verbs ("works", "fits"), so only their polarity is learnt."""
    for post in read_triplets(path, with_words=False):
        if post["opinions"]:
            yield {"text": post["text"], "targets": post["opinions"]}


def read_tagged(path: Path) -> Iterator[PostRecord]:
    """Read `sentence####word=TAG ...`, the form of the end-to-end SemEval sets."""
    for line in lines(path):
        pairs = [item.rsplit("=", 1) for item in line.split("####")[1].split()]
        text, offsets = _join([word for word, _ in pairs])
        opinions = []
        for tag, run in groupby(zip(pairs, offsets, strict=True), key=lambda item: item[0][1]):
            if tag != "O":
                spans = [span for _, span in run]
                opinions.append(opinion_record(text, spans[0][0], spans[-1][1], _polarity(tag[2:])))
        yield {"text": text, "opinions": opinions, "partial": True}


def read_semeval16(path: Path) -> Iterator[PostRecord]:
    return (post | {"partial": True} for post in read_semeval_xml(path))


def read_as_targets(path: Path) -> Iterator[PostRecord]:
    """SemEval XML, with the aspects as given targets. MAMS gives polarity to mere mentions."""
    for post in read_semeval_xml(path):
        yield {"text": post["text"], "targets": post["opinions"]}


def read_opener(
    path: Path, determiners: re.Pattern[str] = _DETERMINER, pronouns: Set[str] = _PRONOUNS
) -> Iterator[PostRecord]:
    for row in json.loads(path.read_bytes()):
        text, spans = row["text"], set()
        for opinion in row["opinions"]:
            for location in opinion["Target"][1]:
                start, end = map(int, location.split(":"))
                if determiner := determiners.match(text, start, end):
                    start = determiner.end()
                if text[start:end].lower() not in pronouns:
                    spans.add((start, end, _polarity(opinion["Polarity"])))
        opinions = [opinion_record(text, *span) for span in sorted(spans)]
        yield {"text": text, "opinions": opinions, "partial": True}


def read_tsa(path: Path) -> Iterator[PostRecord]:
    for row in json.loads(path.read_bytes()):
        text = row["text"]
        targets = [
            opinion_record(text, t["location"]["begin"], t["location"]["end"], t["sentiment"])
            for t in row["targets"]
            if t["sentiment"] in ("positive", "negative")
        ]
        yield {"text": text, "targets": targets}


def read_arts(path: Path) -> Iterator[PostRecord]:
    """The variants of one sentence share an id."""
    for row in json.loads(path.read_bytes()).values():
        target = opinion_record(row["sentence"], row["from"], row["to"], row["polarity"])
        yield {"id": row["id"], "text": row["sentence"], "targets": [target]}


def read_sentences(path: Path) -> Iterator[PostRecord]:
    """Read only the text of a `tokens####labels` file, sentence by sentence."""
    for line in lines(path):
        yield from sentences(clean(_join(line.split("####")[0].split())[0]))


def texts(reader: SetReader, path: Path) -> Iterator[PostRecord]:
    return ({"text": post["text"]} for post in reader(path))


def sentences(text: str) -> list[PostRecord]:
    return [{"text": sentence} for sentence in re.split(r"(?<=[.!?]) (?=[A-Z])", text)]


def _polarity(label: str) -> Polarity:
    return _POLARITY[label[:3].lower()]


def _join(tokens: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """Turn tokens back into natural text; also return each token's offsets."""
    text, offsets = "", []
    for token in tokens:
        if text and not _NO_SPACE_BEFORE.fullmatch(token) and not text.endswith(("(", "$")):
            text += " "
        offsets.append((len(text), len(text) + len(token)))
        text += token
    return text, offsets
