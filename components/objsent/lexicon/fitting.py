"""Fitting a lexicon's weights to the polarity of labelled posts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from spacy.language import Language

from objsent.errors import InputError
from objsent.extras import require_extra
from objsent.lexicon.formats import MAX_WEIGHT
from objsent.lexicon.forms import form_weights
from objsent.pipes.lexicon import MATCHES, Lexicon, matches_of
from objsent.records import PostRecord

# Sums of halves are exact, so no rounding error pushes a post off the neutral band.
_STEP = 0.5
_STEEPNESS = 0.7  # log-odds for each point of score
_PULL = 5.0  # towards the reviewed weights


def fit_weights(
    nlp: Language,
    weights: Mapping[str, float],
    forms: Mapping[str, str],
    posts: Sequence[PostRecord],
) -> dict[str, float]:
    """Ordinal logistic regression on the post's score, cut at the edges of the neutral band.

    The forms of an entry share its weight, which keeps its sign and stays within 3.
    """
    require_extra("lexicon", "Fitting weights", "scipy")
    from scipy.optimize import minimize
    from scipy.special import expit

    if len({post["polarity"] for post in posts}) < 2:
        raise InputError("Fitting needs labelled posts of at least two polarities.")
    lexicon = Lexicon.with_weights(nlp, form_weights(forms, weights))
    uses = count_uses(nlp, lexicon, posts, list(weights), forms)
    first = np.array(list(weights.values()))
    low, high = lexicon.neutral_band
    edges = np.array([low - _STEP, high + _STEP])
    above = np.array([[p["polarity"] != "negative", p["polarity"] == "positive"] for p in posts])

    def loss(fitted: Any) -> tuple[float, Any]:
        odds = _STEEPNESS * ((uses @ fitted)[:, None] - edges)
        drift = fitted - first
        value = (np.logaddexp(0, odds) - above * odds).sum() + _PULL / 2 * drift @ drift
        return value, _STEEPNESS * (uses.T @ (expit(odds) - above).sum(axis=1)) + _PULL * drift

    bounds = [sorted((sign * _STEP, sign * MAX_WEIGHT)) for sign in np.sign(first)]
    fitted = minimize(loss, first, jac=True, method="L-BFGS-B", bounds=bounds).x
    fitted = np.where(uses.getnnz(axis=0), np.round(fitted / _STEP) * _STEP, first)
    return dict(zip(weights, fitted.tolist(), strict=True))


def count_uses(
    nlp: Language,
    lexicon: Lexicon,
    posts: Sequence[PostRecord],
    entries: Sequence[str],
    forms: Mapping[str, str],
) -> Any:
    """A sparse (posts, entries) matrix of how often each weight counts, shifters included."""
    from scipy.sparse import dok_matrix

    columns = {entry: column for column, entry in enumerate(entries)}
    uses = dok_matrix((len(posts), len(entries)))
    for row, doc in enumerate(nlp.pipe((post["text"] for post in posts), disable=[MATCHES])):
        for match in matches_of(lexicon(doc)):
            if match.weight:
                uses[row, columns[forms[match.entry]]] += match.score / match.weight
    return uses.tocsr()
