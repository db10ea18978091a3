"""Word features. Each gives every token a small whole number, and 0 means nothing to say."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike
from spacy.attrs import NORM, POS
from spacy.parts_of_speech import IDS as PARTS_OF_SPEECH
from spacy.tokens import Doc

from objsent.errors import InputError
from objsent.pipes import shifters
from objsent.pipes.lexicon import matches_of
from objsent.tagging.batch import VALUES_PER_COLUMN
from objsent.tagging.tags import Ints
from objsent.text.kinds import Kind

# The number of columns that each feature fills.
COLUMNS = {"shape": 1, "shifters": 2, "lexicon": 1, "pos": 1, "tfidf": 3}
NGRAM_BUCKETS = 2**20
_POS_VALUES = {int(pos): value for value, pos in enumerate(sorted(PARTS_OF_SPEECH.values()))}
_KIND_VALUES = {kind: value for value, kind in enumerate(Kind)}


def column_count(features: Sequence[str]) -> int:
    if "shape" not in features or not set(features) <= set(COLUMNS):
        raise InputError(f"`features` takes 'shape' and any of {list(COLUMNS)[1:]}: {features}.")
    return sum(COLUMNS[name] for name in features)


def shape_value(text: str, kind: Kind) -> int:
    """The token's kind and letter case, which an uncased encoder cannot see."""
    cases = (text.islower(), text.istitle(), text.isupper(), True)
    return 4 * _KIND_VALUES[kind] + cases.index(True)


def feature_rows(
    docs: Sequence[Doc], features: Sequence[str], shapes: ArrayLike, idf: bytes
) -> Ints:
    """(all tokens, columns) of row numbers in the network's feature table."""
    firsts = list(accumulate(map(len, docs), initial=0))
    rows = np.zeros((firsts.pop(), column_count(features)), np.int64)
    column = 0
    for name in features:
        columns = rows[:, column : (column := column + COLUMNS[name])]
        if name == "shape":
            columns[:, 0] = shapes
        elif name == "shifters":
            _mark_shifters(docs, firsts, columns)
        elif name == "lexicon":
            for first, doc in zip(firsts, docs, strict=True):
                for match in matches_of(doc):
                    value = 1 + 2 * min(int(2 * abs(match.score)), 6) + (match.score > 0)
                    columns[first + match.start : first + match.end] = value
        elif name == "pos":
            columns[:, 0] = [_POS_VALUES[pos] for doc in docs for pos in doc.to_array(POS).tolist()]
        else:
            columns[:] = np.concatenate([_tfidf(doc, idf) for doc in docs])
    return rows + VALUES_PER_COLUMN * np.arange(column)


def _mark_shifters(docs: Sequence[Doc], firsts: list[int], columns: Ints) -> None:
    """The kind of shifter that a token is, and a bit for each kind whose scope it is in."""
    kinds, scopes = bytearray(len(columns)), bytearray(len(columns))
    for first, doc in zip(firsts, docs, strict=True):
        for shifter in shifters.shifters_of(doc):
            kind = shifters.KINDS.index(shifter.kind)
            for token in range(first + shifter.start, first + shifter.end):
                kinds[token] = 1 + kind
            for token in range(first + shifter.scope_start, first + shifter.scope_end):
                scopes[token] |= 1 << kind
    columns[:, 0], columns[:, 1] = kinds, scopes


def fit_idf(docs: Iterable[Doc]) -> bytes:
    """The rounded inverse document frequency of each hashed n-gram."""
    counts, total = np.zeros(NGRAM_BUCKETS), 0
    for doc in docs:
        counts[np.unique(_ngrams(doc))] += 1
        total += 1
    # An n-gram seen once counts as unseen, as it would be in any other post.
    return bytes(np.log((1 + total) / np.maximum(counts, 2)).round().clip(0).astype(np.uint8))


def _tfidf(doc: Doc, idf: bytes) -> Ints:
    ngrams = _ngrams(doc)
    _, inverse, counts = np.unique(ngrams, return_inverse=True, return_counts=True)
    scores = counts[inverse].reshape(ngrams.shape) * np.frombuffer(idf, np.uint8)[ngrams]
    return np.asarray(np.minimum(scores, VALUES_PER_COLUMN - 1))


def _ngrams(doc: Doc) -> Ints:
    """The buckets of the 1, 2 and 3-gram that end at each token."""
    words = np.concatenate([np.zeros(2, np.uint64), doc.to_array(NORM)]) % NGRAM_BUCKETS
    bigrams = 31 * words[1:-1] + words[2:] + 1
    trigrams = 1009 * words[:-2] + bigrams + 1
    return np.asarray(np.stack([words[2:], bigrams, trigrams], axis=1) % NGRAM_BUCKETS, np.int64)
