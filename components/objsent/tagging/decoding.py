"""From the network's scores to calibrated candidates and post polarity."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from objsent.pipes.lexicon import matches_of
from objsent.records import POLARITIES
from objsent.tagging.batch import Heads
from objsent.tagging.candidates import Candidate, Link, mean_row
from objsent.tagging.lattice import Lattice, TaggedSpan
from objsent.tagging.spec import Calibration
from objsent.tagging.tags import Floats
from objsent.tagging.windows import Windows

_FLOOR = 0.1  # less likely spans are not worth the linker's time
_STRONG_SCORE = 3
_NEUTRAL = POLARITIES.index("neutral")


class Reading(NamedTuple):
    """All that the network found in one Doc."""

    candidates: Sequence[Candidate]
    polarity: Floats  # (tokens, 3): each token's scores as an object
    post_odds: list[float]


def decode(
    docs: Sequence[Doc], outputs: Iterable[tuple[Windows, Heads]], calibration: Calibration
) -> Iterator[Reading]:
    """A post's odds are its windows' mean, in which neutral filler counts for little."""
    firsts = np.cumsum([0, *map(len, docs)])
    post_shifts = np.tile(calibration.post_shifts, (len(docs), 1))
    if calibration.post_lexicon:
        post_shifts += calibration.post_lexicon * lexicon_leanings(docs)
    polarity = np.zeros((firsts[-1], len(POLARITIES)), np.float32)
    post_odds = np.zeros((len(docs), len(POLARITIES)))
    candidates: dict[int, list[Candidate]] = defaultdict(list)
    for windows, heads in outputs:
        own = windows.own()
        tokens = windows.tokens[windows.words]
        scores = heads.polarity[own] * calibration.polarity_scale + calibration.polarity_shifts
        polarity[(firsts[windows.docs, None] + tokens)[own]] = scores
        odds = softmax(heads.post * calibration.post_scale + post_shifts[windows.docs])
        np.add.at(post_odds, windows.docs, odds * (1.01 - odds[:, _NEUTRAL, None]))
        owners = windows.docs.tolist()
        for row, spans in (
            Lattice(heads.tags, heads.transitions, windows.lengths).spans(_FLOOR).items()
        ):
            for span in spans:
                if span.label == "object" and own[row, span.start]:
                    found = _candidate(
                        span, spans, tokens[row].tolist(), heads.links[row], calibration
                    )
                    candidates[owners[row]].append(found)
    post_odds[~post_odds.any(axis=1), _NEUTRAL] = 1  # a post without words
    post_odds /= post_odds.sum(axis=1, keepdims=True)
    bounds = pairwise(firsts.tolist())
    for doc, ((start, end), shares) in enumerate(zip(bounds, post_odds.tolist(), strict=True)):
        yield Reading(sorted(candidates.get(doc, ())), polarity[start:end], shares)


def lexicon_leanings(docs: Sequence[Doc]) -> Floats:
    """(docs, 3): how far each post's lexicon score leans towards each polarity, from -1 to 1."""
    scores = np.array([sum(match.score for match in matches_of(doc)) for doc in docs])
    return np.asarray(np.tanh(scores / _STRONG_SCORE)[:, None] * [1, -1, 0], np.float32)


def _candidate(
    span: TaggedSpan,
    others: list[TaggedSpan],
    tokens: list[int],
    link_scores: Floats,
    calibration: Calibration,
) -> Candidate:
    scores = mean_row(link_scores, span.start, span.end)
    links = [
        Link(
            tokens[start],
            tokens[end - 1] + 1,
            label,
            probability,
            sigmoid(sum(scores[start:end]) / (end - start)),
        )
        for start, end, label, probability in others
        if label != "object"
    ]
    score = calibration.object_scale * logit(span.probability) + calibration.object_shift
    return Candidate(tokens[span.start], tokens[span.end - 1] + 1, "object", sigmoid(score), links)


def softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def sigmoid(score: float) -> float:
    return 0.5 + 0.5 * math.tanh(score / 2)


def logit(probability: float) -> float:
    clipped = min(max(probability, 1e-6), 1 - 1e-6)
    return math.log(clipped / (1 - clipped))
