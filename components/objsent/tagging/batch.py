"""The arrays that go into the network and come out of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from objsent.tagging.tags import Floats, Ints

SPECIAL = -1  # in `piece_words`: a start or end marker
PADDING = -2
VALUES_PER_COLUMN = 48  # of `features`
MAX_PIECES = 8  # of one token, so that a window always fits an encoder's 512 positions


class Inputs(NamedTuple):
    pieces: Ints  # (rows, pieces): word-piece ids
    piece_words: Ints  # (rows, pieces): the word that each piece belongs to
    features: Ints  # (rows, words, features): row numbers in one embedding table
    lengths: Ints  # (rows,): words


class Heads(NamedTuple):
    """Unnormalised scores. Polarities are in the order of `records.POLARITIES`."""

    tags: Floats  # (rows, words, tags)
    polarity: Floats  # (rows, words, 3): of each word, were it an object
    links: Floats  # (rows, words, words): from an object's word to an opinion's word
    post: Floats  # (rows, 3)
    transitions: Floats  # (tags, tags)


class Targets(NamedTuple):
    """What is known of one window or, stacked, of a batch. A target of all zeros is unknown."""

    allowed: NDArray[np.bool_]  # (words, tags): the tags that the labels leave open
    tags: Floats  # (words, tags): a teacher's marginals
    transitions: Floats  # (tags, tags): a teacher's expected counts
    polarity: Floats  # (words, 3): each row sums to the word's weight in the loss
    links: Floats  # (words, words): above 0 linked, below 0 not; the size is the weight
    post: Floats  # (3,)


def stack(arrays: Sequence[NDArray[Any]], fill: int = 0) -> NDArray[Any]:
    """Stack arrays, padding each axis to the longest."""
    shape = [max(sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
    stacked = np.full((len(arrays), *shape), fill, arrays[0].dtype)
    for row, array in zip(stacked, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return stacked
