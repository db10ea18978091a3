"""`objsent_cluster_forest`: a random forest on how often a post uses each cluster of words."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.strings import hash_string  # type: ignore[attr-defined]

from objsent.classifiers.classes import UNLABELLED, held_out, odds_of, usable_classes
from objsent.classifiers.clusters import Clusters, word_vectors
from objsent.classifiers.files import Learned
from objsent.classifiers.forest import Forest
from objsent.classifiers.terms import Array, Terms
from objsent.classifiers.views import Views
from objsent.errors import InputError
from objsent.pipes.classifier import SETTINGS, PostClassifier
from objsent.pipes.lexicon import Lexicon

# The paper's minimum count of 60 is for 100,000 reviews: one use in about so many words.
_WORDS_PER_USE = 200_000
_MAX_WORDS = 20_000  # about the paper's vocabulary; k-means takes the square of it
_MIN_WORDS = 10


@Language.factory(
    "objsent_cluster_forest",
    requires=["token.norm", "doc.spans"],
    assigns=["doc.cats"],
    default_config={
        "vector_size": 300,
        "min_count": None,
        "words_per_cluster": 5,
        "trees": 100,
        **SETTINGS,
    },
)
class ClusterForest(PostClassifier):
    libraries = ("sklearn", "gensim")

    def __init__(
        self,
        nlp: Language,
        name: str,
        vector_size: int,
        min_count: int | None,
        words_per_cluster: int,
        trees: int,
        neutral_below: float | None,
        balance: bool,
        seed: int,
    ) -> None:
        super().__init__(name, neutral_below, balance, seed)
        if min(vector_size, words_per_cluster, trees) < 1:
            raise InputError("`vector_size`, `words_per_cluster` and `trees` must be above 0.")
        self._vector_size = vector_size
        self._min_count = min_count
        self._words_per_cluster = words_per_cluster
        self._trees = trees

    def _learn(self, nlp: Language, batches: Iterable[Views], classes: Array) -> Learned:
        from sklearn.ensemble import RandomForestClassifier

        words = Terms.stacked([views.words() for views in batches])
        notes: list[str] = []
        fingerprints = words.fingerprints()
        classes = usable_classes(classes, fingerprints, notes)
        clusters = self._cluster(words.where(~np.isin(words.keys, _stop_words(nlp))), notes)
        counts = clusters.of(words).matrix(np.arange(clusters.size))

        def fit(chosen: Array) -> Forest:
            forest = RandomForestClassifier(
                self._trees,
                min_samples_leaf=2,
                class_weight=self._class_weight,
                random_state=self._seed,
            )
            return Forest.fit(forest, counts[chosen], classes[chosen])

        facts: dict[str, Any] = {"notes": notes}
        taught, held = classes != UNLABELLED, held_out(classes, fingerprints)
        trial = _odds(clusters, fit(taught & ~held), words.of_posts(held))
        notes.append(self._check(trial, classes[held], facts))
        return Learned(facts, {"clusters": clusters._asdict(), "forest": fit(taught)._asdict()})

    def _cluster(self, words: Terms, notes: list[str]) -> Clusters:
        min_count = self._min_count or max(2, len(words.keys) // _WORDS_PER_USE)
        keys = words.commonest(_MAX_WORDS, min_count)
        if len(keys) < _MIN_WORDS:
            raise InputError(
                f"Too little text: {len(keys)} words, stop words aside, occur {min_count} times or "
                f"more. At least {_MIN_WORDS} are needed, and thousands are better."
            )
        vectors = word_vectors(words, keys, self._vector_size, self._seed)
        count = max(2, len(keys) // self._words_per_cluster)
        notes.append(f"Put {len(keys):,} words of {words.size:,} posts in {count:,} clusters.")
        return Clusters.fit(keys, vectors, count, self._seed)

    def _use(self, learned: Learned) -> None:
        if not learned.part("forest", Forest).is_sound():
            raise InputError(f"The files of {self.name} are damaged (a tree has a loop).")
        super()._use(learned)

    def _odds(self, views: Views) -> Array:
        part = self.learned.part
        return _odds(part("clusters", Clusters), part("forest", Forest), views.words())


def _stop_words(nlp: Language) -> Array:
    """spaCy's, but for those that a lexicon weighs: its lists hold "bueno" and "well"."""
    words = set(nlp.Defaults.stop_words)
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, Lexicon):
            words -= pipe.data["weights"].keys()
    return np.array(list(map(hash_string, words)), np.uint64)


def _odds(clusters: Clusters, forest: Forest, words: Terms) -> Array:
    counts = clusters.counts(words)
    return odds_of(forest.votes(counts), np.asarray(counts.any(axis=1)))
