"""`objsent_hybrid_svm`: a linear SVM on n-grams, taught by the lexicon in place of labels."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from objsent.annotations import Analysis
from objsent.classifiers.classes import CLASSES, UNLABELLED, held_out, odds_of, usable_classes
from objsent.classifiers.files import Learned
from objsent.classifiers.linear import Linear
from objsent.classifiers.terms import Array, Terms
from objsent.classifiers.views import Views
from objsent.errors import InputError
from objsent.pipes.classifier import SETTINGS, PostClassifier, check_ngrams
from objsent.pipes.lexicon import matches_of
from objsent.text.kinds import Kind, kind_of

_SHARPNESS = 2.0  # turns margins into shares, which are not calibrated
_ENOUGH = 20_000


@Language.factory(
    "objsent_hybrid_svm",
    requires=["token.norm", "doc.spans"],
    assigns=["doc.cats"],
    default_config={
        "ngrams": 1,
        "cost": 1.0,
        "adjective_filter": True,
        "clue_filter": False,
        **SETTINGS,
    },
)
class HybridSvm(PostClassifier):
    needs_labels = False

    def __init__(
        self,
        nlp: Language,
        name: str,
        ngrams: int,
        cost: float,
        adjective_filter: bool,
        clue_filter: bool,
        neutral_below: float | None,
        balance: bool,
        seed: int,
    ) -> None:
        super().__init__(name, neutral_below, balance, seed)
        check_ngrams(ngrams)
        if not cost > 0:
            raise InputError(f"`cost` must be above 0, not {cost}.")
        self._ngrams = ngrams
        self._cost = cost
        self._adjective_filter = adjective_filter
        self._clue_filter = clue_filter

    def _learn(self, nlp: Language, batches: Iterable[Views], classes: Array) -> Learned:
        from sklearn.svm import LinearSVC

        words, classes, notes = self._lessons(batches)
        fingerprints = words.fingerprints()
        hint = f"The lexicon gave these labels. {notes[0]}"
        classes = usable_classes(classes, fingerprints, notes, hint)
        terms = _terms(words, self._ngrams)

        def fit(chosen: Array) -> Linear:
            svm = LinearSVC(C=self._cost, class_weight=self._class_weight, random_state=self._seed)
            return Linear.fit(svm, terms.of_posts(chosen), classes[chosen])

        facts: dict[str, Any] = {"notes": notes, "ngrams": self._ngrams}
        taught, held = classes != UNLABELLED, held_out(classes, fingerprints)
        trial = _odds(fit(taught & ~held), terms.of_posts(held))
        notes.append(self._check(trial, classes[held], facts))
        if np.count_nonzero(taught) < _ENOUGH:
            notes.append(
                f"With under {_ENOUGH:,} posts, the lexicon itself is likely to do better: "
                "objsent analyze FILE --method lexicon"
            )
        return Learned(facts, {"svm": fit(taught)._asdict()})

    def _lessons(self, batches: Iterable[Views]) -> tuple[Terms, Array, list[str]]:
        """The posts' words, the lexicon's class for those worth learning from, and notes."""
        parts, rows, adjectives, is_tagged = [], [], [], False
        for views in batches:
            parts.append(views.words())
            adjectives.append(views.have_adjective)
            is_tagged |= views.is_tagged
            rows += [
                (CLASSES.index(Analysis(doc).polarity), _is_retweet(doc), not matches_of(doc))
                for doc in views.docs
            ]
        words = Terms.stacked(parts)
        classes, retweets, no_clue = np.array(rows).T
        repeats = np.ones(words.size, bool)
        originals = np.flatnonzero(retweets == 0)
        repeats[originals[np.unique(words.fingerprints()[originals], return_index=True)[1]]] = False
        filters = {"retweets or repeats": repeats}
        if self._clue_filter:
            filters["without a lexicon word"] = no_clue == 1
        if self._adjective_filter and is_tagged:
            filters["without an adjective"] = ~np.concatenate(adjectives)
        dropped = []
        for reason, mask in filters.items():
            dropped.append(f"{np.count_nonzero(classes[mask] != UNLABELLED):,} {reason}")
            classes[mask] = UNLABELLED
        state = "ran" if is_tagged else "did not run: the pipeline has no part-of-speech tagger"
        notes = [
            f"Of {words.size:,} posts, left out {', '.join(dropped)}.",
            f"The adjective filter {state if self._adjective_filter else 'is off'}.",
        ]
        return words, classes, notes

    def _odds(self, views: Views) -> Array:
        terms = _terms(views.words(), self.learned.facts["ngrams"])
        return _odds(self.learned.part("svm", Linear), terms)


def _is_retweet(doc: Doc) -> bool:
    return [kind_of(token.text) for token in doc[:2]] == [Kind.RETWEET, Kind.MENTION]


def _terms(words: Terms, ngrams: int) -> Terms:
    return words.ngrams(ngrams).unit_length()


def _odds(svm: Linear, terms: Terms) -> Array:
    margins = svm.scores(terms)
    if margins.shape[1] == 1:
        margins = np.hstack([-margins, margins])
    shares = np.exp(_SHARPNESS * (margins - margins.max(axis=1, keepdims=True)))
    return odds_of(shares, svm.knows(terms))
