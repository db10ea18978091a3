"""CRF inference in numpy: the probability of every tag and span, for a whole batch at once.

The best path (Viterbi) gives no confidence and no way to trade precision for recall. The
forward-backward algorithm gives both for the same cost.
"""

from typing import NamedTuple

import numpy as np

from objsent.tagging.tags import BEGIN, INSIDE, LABELS, TAG_COUNT, Floats, Ints

_BEGINS = list(BEGIN.values())


class TaggedSpan(NamedTuple):
    start: int
    end: int
    label: str
    probability: float


class Lattice:
    def __init__(self, emissions: Floats, transitions: Floats, lengths: Ints) -> None:
        """
        emissions: (rows, words, tags), with the start and end scores already added.
        transitions: (tags, tags), from the row's tag to the column's.
        """
        self._lengths = lengths
        self._moves = np.exp(transitions.astype(np.float64))
        scores = emissions.astype(np.float64)
        evidence = np.exp(scores - scores.max(axis=2, keepdims=True))
        before, after = evidence.copy(), np.ones_like(evidence)
        width = emissions.shape[1]
        for word in range(1, width):
            step = (before[:, word - 1] @ self._moves) * evidence[:, word]
            before[:, word] = step / step.sum(axis=1, keepdims=True)
        for word in range(width - 1, 0, -1):
            step = (after[:, word] * evidence[:, word]) @ self._moves.T
            step /= step.sum(axis=1, keepdims=True)
            after[:, word - 1] = np.where((word < lengths)[:, None], step, 1.0)
        joint = before * after
        inside = np.arange(width) < lengths[:, None]
        self.marginals = joint / joint.sum(axis=2, keepdims=True) * inside[:, :, None]
        self._ahead = after * evidence
        self._ahead_from = self._ahead @ self._moves.T

    def spans(self, floor: float) -> list[list[TaggedSpan]]:
        """Each row's spans of at least `floor` probability. Of two that overlap, the likelier."""
        found: list[list[TaggedSpan]] = [[] for _ in self._lengths]
        for row, start, kind in np.argwhere(self.marginals[:, :, _BEGINS] >= floor).tolist():
            label = LABELS[kind]
            tag, inside = BEGIN[label], INSIDE[label]
            reached, end = float(self.marginals[row, start, tag]), start + 1
            while reached >= floor:
                goes_on = self._next(row, end, tag, inside) if end < self._lengths[row] else 0.0
                if (probability := reached * (1 - goes_on)) >= floor:
                    found[row].append(TaggedSpan(start, end, label, probability))
                reached, tag, end = reached * goes_on, inside, end + 1
        return [_without_overlaps(spans) for spans in found]

    def transition_counts(self, row: int) -> Floats:
        """How often each tag is expected to follow each other one."""
        length = self._lengths[row]
        source = self.marginals[row, : length - 1] / self._ahead_from[row, 1:length]
        counts = (source.T @ self._ahead[row, 1:length]) * self._moves
        return np.asarray(counts, dtype=np.float32).reshape(TAG_COUNT, TAG_COUNT)

    def _next(self, row: int, word: int, previous: int, tag: int) -> float:
        """The probability of `tag` at `word`, given the tag before it."""
        joint = self._moves[previous, tag] * self._ahead[row, word, tag]
        return float(joint / self._ahead_from[row, word, previous])


def _without_overlaps(spans: list[TaggedSpan]) -> list[TaggedSpan]:
    kept: list[TaggedSpan] = []
    for span in sorted(spans, key=lambda span: -span.probability):
        if all(span.end <= other.start or other.end <= span.start for other in kept):
            kept.append(span)
    return sorted(kept)
