"""From the network's scores to calibrated candidates and post polarity."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from spacy.tokens import Doc

from objsent.records import POLARITIES
from objsent.tagging.batch import Heads
from objsent.tagging.candidates import Candidate, Link
from objsent.tagging.lattice import Lattice, TaggedSpan
from objsent.tagging.reader import Window
from objsent.tagging.spec import Calibration
from objsent.tagging.tags import Floats

_FLOOR = 0.1  # less likely spans are not worth the linker's time
_NEUTRAL = POLARITIES.index("neutral")


@dataclass
class Reading:
    """All that the network found in one Doc."""

    polarity: Floats
    candidates: list[Candidate] = field(default_factory=list)
    window_odds: dict[int, Floats] = field(default_factory=dict)  # by first token

    def cats(self) -> dict[str, float]:
        """The windows' mean, in which neutral filler counts for little. No words is neutral."""
        if not self.window_odds:
            return {label: float(label == "neutral") for label in POLARITIES}
        odds = [self.window_odds[token] for token in sorted(self.window_odds)]
        if len(odds) > 1:
            odds = [np.average(odds, axis=0, weights=[1.01 - row[_NEUTRAL] for row in odds])]
        return dict(zip(POLARITIES, odds[0].tolist(), strict=True))


def decode(
    docs: Sequence[Doc], outputs: Iterable[tuple[list[Window], Heads]], calibration: Calibration
) -> list[Reading]:
    readings = [Reading(np.zeros((len(doc), len(POLARITIES)), np.float32)) for doc in docs]
    for windows, heads in outputs:
        lengths = np.array([len(window.tokens) for window in windows])
        spans = Lattice(heads.tags, heads.transitions, lengths).spans(_FLOOR)
        polarity = heads.polarity * calibration.polarity_scale + calibration.polarity_shifts
        post_odds = softmax(heads.post * calibration.post_scale + calibration.post_shifts)
        for row, window in enumerate(windows):
            reading, own = readings[window.doc], slice(window.own.start, window.own.stop)
            reading.polarity[window.tokens[own]] = polarity[row, own]
            reading.window_odds[window.tokens[own.start]] = post_odds[row]
            reading.candidates += [
                _candidate(span, spans[row], window.tokens, heads.links[row], calibration)
                for span in spans[row]
                if span.label == "object" and span.start in window.own
            ]
    for reading in readings:
        reading.candidates.sort()
    return readings


def _candidate(
    span: TaggedSpan,
    others: list[TaggedSpan],
    tokens: list[int],
    link_scores: Floats,
    calibration: Calibration,
) -> Candidate:
    scores = (link_scores[span.start : span.end].sum(axis=0) / (span.end - span.start)).tolist()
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
