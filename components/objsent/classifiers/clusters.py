"""Clusters of words that are used alike: word2vec, then k-means."""

import warnings
from typing import NamedTuple

import numpy as np

from objsent.classifiers.forest import MAX_COUNT
from objsent.classifiers.terms import Array, Terms, look_up

_WORDS_TO_SEE = 6_000_000  # over all passes: a small corpus needs more of them
_EPOCHS = (5, 50)


class Clusters(NamedTuple):
    keys: Array  # of the words, sorted
    cluster: Array  # of each word

    @classmethod
    def fit(cls, keys: Array, vectors: Array, count: int, seed: int) -> "Clusters":
        from sklearn.cluster import KMeans
        from sklearn.exceptions import ConvergenceWarning

        # With thousands of centres, k-means++ would take longer than all the rest.
        means = KMeans(count, init="random", n_init=1, max_iter=10, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return cls(keys, means.fit_predict(vectors).astype(np.int32))

    @property
    def size(self) -> int:
        return int(self.cluster.max()) + 1

    def of(self, words: Terms) -> Terms:
        """The clusters of the known words."""
        found, places = look_up(self.keys, words.keys)
        return words.where(found)._replace(keys=self.cluster[places])

    def counts(self, words: Terms) -> Array:
        """Of shape (posts, clusters)."""
        clusters = self.of(words)
        counts = np.zeros((words.size, self.size), np.uint8)
        cells, times = np.unique(clusters.posts * self.size + clusters.keys, return_counts=True)
        counts.put(cells, times.clip(max=MAX_COUNT))
        return counts


def word_vectors(words: Terms, keys: Array, size: int, seed: int) -> Array:
    """A vector of unit length for each of `keys`."""
    from gensim.models.word2vec import MAX_WORDS_IN_BATCH, Word2Vec

    found, places = look_up(keys, words.keys)
    names = np.array([str(place) for place in range(len(keys))], object)
    sentences = [  # gensim would cut a longer one short
        post[start : start + MAX_WORDS_IN_BATCH].tolist()
        for post in words.where(found)._replace(keys=names[places]).by_post()
        for start in range(0, len(post), MAX_WORDS_IN_BATCH)
    ]
    epochs = int(np.clip(_WORDS_TO_SEE // len(places), *_EPOCHS))
    # One worker, since more would give another result each time.
    model = Word2Vec(
        sentences, vector_size=size, window=10, min_count=1, epochs=epochs, seed=seed, workers=1
    )
    vectors = model.wv[names.tolist()]
    vectors -= vectors.mean(axis=0)
    unit: Array = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit
