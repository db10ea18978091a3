"""`objsent_ensemble`: naive Bayes and a lexicon SVM, and a third model where they disagree."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from objsent.classifiers.classes import (
    NEGATIVE,
    NEUTRAL,
    POSITIVE,
    best_band,
    held_out,
    odds_of,
    usable_classes,
)
from objsent.classifiers.files import Learned
from objsent.classifiers.linear import Linear, logistic
from objsent.classifiers.terms import Array, Terms
from objsent.classifiers.views import Views
from objsent.classifiers.window import Window
from objsent.errors import InputError
from objsent.pipes.classifier import SETTINGS, PostClassifier, check_ngrams

_BAYES_VIEWS = ("text", "twitter", "pos")
Seen = dict[str, Terms]  # by model
Models = Mapping[str, Linear]


@Language.factory(
    "objsent_ensemble",
    requires=["token.norm", "doc.spans"],
    assigns=["doc.cats", "doc._.objsent_decided_by"],
    default_config={
        "window": 0,
        "ngrams": 2,
        "text_weight": 31.07,
        "twitter_weight": 11.95,
        "pos_weight": 30.95,
        **SETTINGS,
    },
)
class Ensemble(PostClassifier):
    """With a `window`, disagreements go to a model of that many of the last agreed posts."""

    needs_to_run = PostClassifier.needs_to_learn

    def __init__(
        self,
        nlp: Language,
        name: str,
        window: int,
        ngrams: int,
        text_weight: float,
        twitter_weight: float,
        pos_weight: float,
        neutral_below: float | None,
        balance: bool,
        seed: int,
    ) -> None:
        super().__init__(name, neutral_below, balance, seed)
        check_ngrams(ngrams)
        if not text_weight > 0 or min(window, twitter_weight, pos_weight) < 0:
            raise InputError(
                "`text_weight` must be above 0; the other weights and `window`, 0 or more."
            )
        self.depends_on_order = window > 0
        self._window_size = window
        self._ngrams = ngrams
        self._weights = {"text": text_weight, "twitter": twitter_weight, "pos": pos_weight}
        self.clear_window()

    def clear_window(self) -> None:
        """Forget the posts so far, as before a new stream. The window is never saved."""
        self._window = Window(self._window_size)

    def _learn(self, nlp: Language, batches: Iterable[Views], classes: Array) -> Learned:
        parts, is_tagged = [], False
        for views in batches:
            parts.append(_see(views, self._ngrams, with_pos=True))
            is_tagged |= views.is_tagged
        seen = {name: Terms.stacked([part[name] for part in parts]) for name in parts[0]}
        notes = ["Views: text, Twitter features, words with part of speech, and the lexicon."]
        if not (is_tagged and self._weights["pos"]):
            del seen["pos"]
            reason = "is off" if is_tagged else "needs a part-of-speech tagger in the pipeline"
            notes = [f"Views: text, Twitter features and the lexicon. The POS view {reason}."]
        fingerprints = seen["text"].fingerprints()
        classes = usable_classes(classes, fingerprints, notes)

        facts: dict[str, Any] = {"notes": notes, "ngrams": self._ngrams}
        signed, held = np.isin(classes, (NEGATIVE, POSITIVE)), held_out(classes, fingerprints)
        models, unseen = self._fit(seen, classes, signed & ~held), _of_posts(seen, held)
        positive, agreed = self._vote(models, unseen)
        trial = _odds(positive, _has_evidence(models, unseen))
        if NEUTRAL in classes:
            facts["neutral_below"] = best_band(trial, classes[held])
            notes.append(f"A post is neutral below a confidence of {self._band(facts):.2f}.")
        notes.append(self._check(trial, classes[held], facts))
        rate = agreed[signed[held]].mean()
        notes.append(f"Its two sides agreed on {rate:.0%} of the positive and negative ones.")
        models = self._fit(seen, classes, signed)
        return Learned(facts, {name: model._asdict() for name, model in models.items()})

    def _fit(self, seen: Seen, classes: Array, chosen: Array) -> Models:
        from sklearn.linear_model import LogisticRegression
        from sklearn.naive_bayes import MultinomialNB
        from sklearn.svm import LinearSVC
        from sklearn.utils.class_weight import compute_sample_weight

        seen, classes = _of_posts(seen, chosen), classes[chosen]
        weights = compute_sample_weight(self._class_weight, classes)
        estimators = dict.fromkeys(_BAYES_VIEWS, MultinomialNB()) | {
            "lexicon": LinearSVC(random_state=self._seed),
            "fallback": LogisticRegression(C=10, solver="liblinear", random_state=self._seed),
        }
        models = {
            name: Linear.fit(estimators[name], terms, classes, sample_weight=weights)
            for name, terms in seen.items()
        }
        # Platt scaling: the SVM's margins become log-odds.
        svm = models["lexicon"]
        platt = LogisticRegression().fit(svm.scores(seen["lexicon"]), classes, weights)
        slope, shift = platt.coef_.item(), platt.intercept_.item()
        models["lexicon"] = Linear(svm.keys, svm.weights * slope, svm.bias * slope + shift)
        return models

    def _use(self, learned: Learned) -> None:
        super()._use(learned)
        self.clear_window()

    def _odds(self, views: Views) -> Array:
        models = {name: self.learned.part(name, Linear) for name in self.learned.parts}
        if "pos" in models and not views.is_tagged and any(views.docs):
            raise InputError(f"{self.name} learned with a part-of-speech tagger, and needs it.")
        seen = _see(views, self.learned.facts["ngrams"], "pos" in models)
        positive, agreed = self._vote(models, seen)
        has_evidence = _has_evidence(models, seen)
        deciders = ["agreement" if agree else "fallback" for agree in agreed.tolist()]
        if self.depends_on_order:
            # The window deals in signs: a neutral post neither joins it nor asks it.
            confidence = np.maximum(positive, 1 - positive)
            is_signed = has_evidence & (confidence > self._band(self.learned.facts))
            self._slide(seen["text"], positive, is_signed, deciders)
        for doc, decider, is_decided in zip(views.docs, deciders, has_evidence, strict=True):
            doc._.objsent_decided_by = decider if is_decided else None
        return _odds(positive, has_evidence)

    def _vote(self, models: Models, seen: Seen) -> tuple[Array, Array]:
        """Each post's probability of being positive, and whether the two sides agreed on it."""
        odds = {name: model.probability(seen[name]) for name, model in models.items()}
        weights = {name: self._weights[name] for name in _BAYES_VIEWS if name in models}
        # With two classes, the article's (1 + positive - negative) / 2 is this weighted mean.
        bayes = sum(odds[name] * weight for name, weight in weights.items()) / sum(weights.values())
        agreed = (bayes - 0.5) * (odds["lexicon"] - 0.5) > 0
        return np.where(agreed, (bayes + odds["lexicon"]) / 2, odds["fallback"]), agreed

    def _slide(self, text: Terms, positive: Array, chosen: Array, deciders: list[str]) -> None:
        """Agreed posts join the window, which then overrules the fallback in place."""
        terms = text.by_post()
        for post in np.flatnonzero(chosen).tolist():
            if deciders[post] == "agreement":
                self._window.add(terms[post].tolist(), bool(positive[post] > 0.5))
            elif self._window.knows_both_signs:
                positive[post] = logistic(np.array(self._window.log_odds(terms[post].tolist())))
                deciders[post] = "window"


def _see(views: Views, ngrams: int, with_pos: bool) -> Seen:
    text, lexicon = views.text().ngrams(ngrams), views.lexicon()
    seen = {
        "text": text,
        "twitter": views.marks().distinct(),
        "lexicon": lexicon,
        "fallback": text.unit_length().beside(lexicon),
    }
    return seen | {"pos": views.tagged_words().ngrams(ngrams)} if with_pos else seen


def _of_posts(seen: Seen, chosen: Array) -> Seen:
    return {name: terms.of_posts(chosen) for name, terms in seen.items()}


def _has_evidence(models: Models, seen: Seen) -> Array:
    return models["fallback"].knows(seen["fallback"])


def _odds(positive: Array, has_evidence: Array) -> Array:
    return odds_of(np.column_stack([1 - positive, positive]), has_evidence)


Doc.set_extension("objsent_decided_by", default=None, force=True)
