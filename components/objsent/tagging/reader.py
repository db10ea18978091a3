"""The network's view of a batch of Docs: windows of word pieces and features."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from spacy.attrs import NORM, ORTH
from spacy.tokens import Doc

from objsent.tagging.cutting import MAX_WORDS, cut_windows
from objsent.tagging.features import feature_rows
from objsent.tagging.windows import Windows
from objsent.tagging.word_types import IS_LINE_BREAK, PAUSE, PIECES, SHAPE, WordTypes


class Reader:
    def __init__(self, features: Sequence[str], types: WordTypes, idf: bytes) -> None:
        self._features = features
        self._types = types
        self._idf = idf

    def windows(self, docs: Sequence[Doc]) -> Windows:
        """`docs` must not be empty."""
        types = np.concatenate(
            [
                self._types.rows(
                    vocab.strings, np.concatenate([d.to_array([ORTH, NORM]) for d in run])
                )
                for vocab, run in groupby(docs, key=lambda doc: doc.vocab)
            ]
        )
        sizes = np.array([len(doc) for doc in docs])
        firsts, owners = sizes.cumsum() - sizes, np.repeat(np.arange(len(docs)), sizes)
        tokens = np.arange(len(types)) - firsts[owners]
        read = types[:, PIECES.start] >= 0
        for place in np.flatnonzero(types[:, IS_LINE_BREAK]).tolist():
            read[place] = _ends_sentence(docs[owners[place]], int(tokens[place]))
        features = feature_rows(docs, self._features, types[:, SHAPE], self._idf)[read]
        types = types[read]

        counts = np.bincount(owners[read], minlength=len(docs))
        ends = counts.cumsum()
        whole = np.flatnonzero((counts > 0) & (counts <= MAX_WORDS))
        numbers, cuts = [whole], [np.array([ends - counts, ends] * 2).T[whole]]
        for long in np.flatnonzero(counts > MAX_WORDS).tolist():
            first = ends[long] - counts[long]
            cuts.append(first + np.array([*cut_windows(types[first : ends[long], PAUSE].tolist())]))
            numbers.append(np.full(len(cuts[-1]), long))
        return Windows(
            np.concatenate(numbers),
            np.concatenate(cuts),
            tokens[read],
            types[:, PIECES],
            features,
            self._types.markers,
        )


def _ends_sentence(doc: Doc, line_break: int) -> bool:
    """A line break stands for a full stop, unless there is one or the sentence runs on."""
    if not 0 < line_break < len(doc) - 1:
        return False
    return doc[line_break - 1].text[-1].isalnum() and not doc[line_break + 1].text[0].islower()
