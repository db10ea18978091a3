"""Word features. Each gives every token a small whole number, and 0 means nothing to say."""

from collections.abc import Iterable, Sequence

import numpy as np
from spacy.attrs import NORM, POS
from spacy.parts_of_speech import IDS as PARTS_OF_SPEECH
from spacy.tokens import Doc

from objsent.errors import InputError
from objsent.pipes import shifters
from objsent.pipes.lexicon import matches_of
from objsent.tagging.tags import Ints
from objsent.text.kinds import Kind

# The number of columns that each feature fills.
COLUMNS = {"shape": 1, "shifters": 2, "lexicon": 1, "pos": 1, "tfidf": 3}
VALUES_PER_COLUMN = 48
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


def feature_rows(doc: Doc, features: Sequence[str], shapes: Sequence[int], idf: bytes) -> Ints:
    """(tokens, columns) of row numbers in the network's feature table."""
    rows = np.zeros((len(doc), column_count(features)), np.int64)
    column = 0
    for name in features:
        if name == "shape":
            rows[:, column] = shapes
        elif name == "shifters":
            for shifter in shifters.shifters_of(doc):
                value = 1 + shifters.KINDS.index(shifter.kind)
                rows[shifter.start : shifter.end, column] = value
                rows[shifter.scope_start : shifter.scope_end, column + 1] |= 1 << (value - 1)
        elif name == "lexicon":
            for match in matches_of(doc):
                strength = min(int(2 * abs(match.score)), 6)
                rows[match.start : match.end, column] = 1 + 2 * strength + (match.score > 0)
        elif name == "pos":
            rows[:, column] = [_POS_VALUES[pos] for pos in doc.to_array(POS).tolist()]
        else:
            rows[:, column : column + 3] = _tfidf(doc, idf)
        column += COLUMNS[name]
    return rows + VALUES_PER_COLUMN * np.arange(column)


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
