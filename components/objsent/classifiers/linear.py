"""A linear model as plain arrays: an SVM, naive Bayes or logistic regression, once fitted."""

from typing import Any, NamedTuple

import numpy as np

from objsent.classifiers.terms import Array, Terms, look_up

_MAX_TERMS = 300_000


class Linear(NamedTuple):
    """With two classes there is one score, for the second."""

    keys: Array  # sorted
    weights: Array  # (terms, scores)
    bias: Array  # (scores,)

    @classmethod
    def fit(cls, estimator: Any, terms: Terms, classes: Array, **options: Any) -> "Linear":
        """`estimator` is scikit-learn's: one with `coef_`, or MultinomialNB on two classes."""
        keys = terms.commonest(_MAX_TERMS)
        if not len(keys):
            return cls(keys, np.zeros((0, 1), np.float32), np.zeros(1))
        estimator.fit(terms.matrix(keys), classes, **options)
        if hasattr(estimator, "coef_"):
            weights, bias = estimator.coef_, estimator.intercept_
        else:
            weights = np.diff(estimator.feature_log_prob_, axis=0)
            bias = np.diff(estimator.class_log_prior_)
        return cls(keys, weights.T.astype(np.float32), bias)

    def scores(self, terms: Terms) -> Array:
        """Of shape (posts, scores)."""
        found, rows = look_up(self.keys, terms.keys)
        known = terms.where(found)
        sums = [known.sums(column * known.values) for column in self.weights[rows].T]
        scores: Array = np.column_stack(sums) + self.bias
        return scores

    def probability(self, terms: Terms) -> Array:
        """Of the second of two classes, where scores are log-odds."""
        return logistic(self.scores(terms)[:, 0])

    def knows(self, terms: Terms) -> Array:
        """Which posts hold any term of the model's."""
        return terms.sums(look_up(self.keys, terms.keys)[0]) > 0


def logistic(log_odds: Array) -> Array:
    probabilities: Array = (1 + np.tanh(log_odds / 2)) / 2  # overflows nowhere
    return probabilities
