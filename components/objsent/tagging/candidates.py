"""What a tagger hands to the linker: possible objects, each with possible opinion words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from objsent.records import POLARITIES
from objsent.span_rows import read_attr, read_rows, write_rows
from objsent.tagging.tags import Floats

CANDIDATES = "objsent_candidates"


class Link(NamedTuple):
    """Opinion words. Positions count tokens."""

    start: int
    end: int
    polarity: str
    probability: float  # that these are opinion words
    strength: float  # that, if so, they are about this object


class Candidate(NamedTuple):
    start: int
    end: int
    label: str
    probability: float
    links: Sequence[Link]


def write_candidates(doc: Doc, candidates: Sequence[Candidate], polarity: Floats | None) -> None:
    """polarity: (tokens, 3), each token's scores as an object, if the tagger has them."""
    rows = [(*candidate[:4], [list(link) for link in candidate.links]) for candidate in candidates]
    write_rows(doc, CANDIDATES, rows, polarity=None if polarity is None else polarity.tobytes())


def candidates_of(doc: Doc, key: str) -> list[Candidate]:
    """Another tagger's plain spans become sure candidates without opinion words."""
    if read_attr(doc, key, "rows") is None:
        return [Candidate(span.start, span.end, span.label_, 1.0, ()) for span in doc.spans[key]]
    return [
        Candidate(start, end, label, probability, [Link(*link) for link in links])
        for start, end, label, probability, links in read_rows(doc, key)
    ]


def polarity_scores_of(doc: Doc, key: str) -> Floats | None:
    data = read_attr(doc, key, "polarity")
    return None if data is None else np.frombuffer(data, np.float32).reshape(-1, len(POLARITIES))


def mean_row(scores: Floats, start: int, end: int) -> list[float]:
    """The mean of a span's scores. Most spans are one word, which needs no arithmetic."""
    row = scores[start] if end == start + 1 else scores[start:end].sum(axis=0) / (end - start)
    means: list[float] = row.tolist()
    return means
