"""The three classes: having enough of each, holding some out, and the neutral band."""

import numpy as np

from objsent.classifiers.terms import Array
from objsent.errors import InputError

# In this order, so that the second of two classes is positive.
CLASSES = ("negative", "positive", "neutral")
NEGATIVE, POSITIVE, NEUTRAL = range(3)
UNLABELLED = -1
MIN_POSTS = 10  # of each class
_HELD_OUT = 5  # one post in so many
_BANDS = np.arange(50, 100) / 100


def usable_classes(classes: Array, fingerprints: Array, notes: list[str], hint: str = "") -> Array:
    """`classes`, if there are enough posts of both signs. Too few neutral ones lose their label."""
    counts = [len(np.unique(fingerprints[classes == index])) for index in range(len(CLASSES))]
    if min(counts[NEGATIVE], counts[POSITIVE]) < MIN_POSTS:
        raise InputError(
            f"Too little to learn from: {counts[POSITIVE]:,} positive and {counts[NEGATIVE]:,} "
            f"negative posts, without repeats. At least {MIN_POSTS} of each are needed, and "
            f"hundreds are better. {hint}".strip()
        )
    if 0 < counts[NEUTRAL] < MIN_POSTS:
        notes.append(f"Neutral was not learned: it needs {MIN_POSTS} posts, not {counts[NEUTRAL]}.")
        classes = np.where(classes == NEUTRAL, UNLABELLED, classes)
    totals = np.bincount(classes[classes != UNLABELLED])
    shares = ", ".join(f"{total:,} {name}" for total, name in zip(totals, CLASSES, strict=False))
    notes.append(f"Learned from {totals.sum():,} posts: {shares}.")
    if NEUTRAL not in classes:
        notes.append(
            "With two classes, posts get a sign however faint, unless `neutral_below` is set."
        )
    return classes


def held_out(classes: Array, fingerprints: Array) -> Array:
    """A mask of a fifth of each class. A post's copies go with it."""
    held = np.zeros(len(classes), bool)
    for index in range(len(CLASSES)):
        members = classes == index
        held |= members & np.isin(fingerprints, np.unique(fingerprints[members])[::_HELD_OUT])
    return held


def odds_of(shares: Array, has_evidence: Array) -> Array:
    """Of shape (posts, 3), from shares of two classes or three. With no evidence, neutral."""
    odds = np.zeros((len(shares), len(CLASSES)))
    odds[:, : shares.shape[1]] = shares
    odds[~has_evidence] = np.arange(len(CLASSES)) == NEUTRAL
    return odds


def with_band(odds: Array, neutral_below: float) -> Array:
    """Neutral wins wherever the likelier sign has no more than that share of the two."""
    negative, positive, neutral = odds.T
    floor = np.sqrt(negative * positive * neutral_below / (1 - neutral_below))
    if neutral_below == 0.5:  # no band, so no share for neutral but on a tie
        floor = np.where(negative == positive, positive, 0)
    odds = np.column_stack([negative, positive, np.maximum(neutral, floor)])
    shares: Array = odds / odds.sum(axis=1, keepdims=True)
    return shares


def mean_recall(odds: Array, classes: Array) -> float:
    right = odds.argmax(axis=1) == classes
    return float(np.mean([right[classes == index].mean() for index in np.unique(classes)]))


def best_band(odds: Array, classes: Array) -> float:
    return float(max(_BANDS, key=lambda band: mean_recall(with_band(odds, band), classes)))
