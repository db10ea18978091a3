"""CRF inference in numpy: the probability of every tag and span, for a whole batch at once.

The best path (Viterbi) gives no confidence and no way to trade precision for recall. The
forward-backward algorithm gives both for the same cost.
"""

from typing import NamedTuple

import numpy as np

from objsent.tagging.tags import BEGIN, INSIDE, LABELS, TAG_COUNT, Floats, Ints

_BEGINS, _INSIDES = np.array(list(BEGIN.values())), np.array(list(INSIDE.values()))
_RESCALE_EVERY = 4  # words: few enough that no product underflows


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
        self._moves = np.exp(transitions, dtype=np.float64)
        scores = np.ascontiguousarray(emissions.T, np.float64)  # numpy is slow along short axes
        evidence = np.exp(scores - scores.max(axis=0))
        words, rows = np.arange(evidence.shape[1])[:, None], np.arange(len(lengths))
        real = words < lengths
        mirror = np.where(real, lengths - 1 - words, words)
        # Both directions in one sweep: (words, direction, tags, rows).
        sweep = np.stack([evidence, evidence[:, mirror, rows]]).transpose(2, 0, 1, 3).copy()
        moves = np.stack([self._moves.T, self._moves])
        for word in range(1, len(sweep)):
            step = sweep[word]
            step *= moves @ sweep[word - 1]
            if not word % _RESCALE_EVERY:
                step /= step.sum(axis=1, keepdims=True)
        # The weight of all that follows, given a word's tag and given the tag before it.
        self._ahead = sweep[mirror, 1, :, rows].transpose(0, 2, 1) * real[:, None]
        self._ahead_from = self._moves @ self._ahead + ~real[:, None]
        joint = sweep[:, 0]
        joint[:-1] *= self._ahead_from[1:]
        self.marginals = (joint * (real / joint.sum(axis=1))[:, None]).transpose(2, 0, 1)

    def spans(self, floor: float) -> dict[int, list[TaggedSpan]]:
        """Spans of at least `floor` probability, by row. Of two that overlap, the likelier."""
        rows, starts, kinds = np.nonzero(self.marginals[:, :, _BEGINS] >= floor)
        tags, ends = _BEGINS[kinds], starts + 1
        reached = self.marginals[rows, starts, tags]
        found: dict[int, list[TaggedSpan]] = {}
        while len(rows):
            insides, word = _INSIDES[kinds], np.minimum(ends, len(self._ahead) - 1)
            goes_on = self._moves[tags, insides] * self._ahead[word, insides, rows] * (word == ends)
            goes_on *= reached / self._ahead_from[word, tags, rows]
            sure = reached - goes_on >= floor
            columns = (
                column[sure].tolist() for column in (rows, starts, ends, kinds, reached - goes_on)
            )
            for row, start, end, kind, probability in zip(*columns, strict=True):
                found.setdefault(row, []).append(TaggedSpan(start, end, LABELS[kind], probability))
            rows, starts, ends, kinds, tags, reached = (
                column[goes_on >= floor]
                for column in (rows, starts, ends + 1, kinds, insides, goes_on)
            )
        return {row: _without_overlaps(spans) for row, spans in found.items()}

    def transition_counts(self, row: int) -> Floats:
        """How often each tag is expected to follow each other one."""
        length = self._lengths[row]
        source = self.marginals[row, : length - 1] / self._ahead_from[1:length, :, row]
        counts = (source.T @ self._ahead[1:length, :, row]) * self._moves
        return np.asarray(counts, dtype=np.float32).reshape(TAG_COUNT, TAG_COUNT)


def _without_overlaps(spans: list[TaggedSpan]) -> list[TaggedSpan]:
    if len(spans) == 1:
        return spans
    kept: list[TaggedSpan] = []
    taken = 0  # a bit for each word
    for span in sorted(spans, key=lambda span: -span.probability):
        words = (1 << span.end) - (1 << span.start)
        if not taken & words:
            taken |= words
            kept.append(span)
    return sorted(kept)
