"""What the three post classifiers share: learning from texts, setting `doc.cats`, and saving."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from objsent.classifiers.classes import CLASSES, UNLABELLED, mean_recall, with_band
from objsent.classifiers.files import Learned, dump_learned, read_learned
from objsent.classifiers.terms import Array
from objsent.classifiers.views import Views
from objsent.errors import InputError
from objsent.extras import require_extra
from objsent.pipes.stored import Files, Stored

NORMALIZER, SHIFTERS, LEXICON = "objsent_normalizer", "objsent_shifters", "objsent_lexicon"
SETTINGS = {"neutral_below": None, "balance": True, "seed": 0}
_NO_USE_IN_LEARNING = ("ner", "lemmatizer", "objsent_rules", "objsent_linker")
_BATCH = 128
_LONGEST_NGRAM = 5


def check_ngrams(ngrams: int) -> None:
    if not 1 <= ngrams <= _LONGEST_NGRAM:
        raise InputError(f"`ngrams` is from 1 to {_LONGEST_NGRAM}, not {ngrams}.")


class PostClassifier(Stored):
    needs_to_run: ClassVar[tuple[str, ...]] = (NORMALIZER, SHIFTERS)
    needs_to_learn: ClassVar[tuple[str, ...]] = (NORMALIZER, SHIFTERS, LEXICON)
    needs_labels: ClassVar[bool] = True
    libraries: ClassVar[tuple[str, ...]] = ("sklearn",)

    def __init__(self, name: str, neutral_below: float | None, balance: bool, seed: int) -> None:
        if neutral_below is not None and not 0.5 <= neutral_below < 1:
            raise InputError(f"`neutral_below` is from 0.5 to below 1, not {neutral_below}.")
        if not 0 <= seed < 2**32:
            raise InputError(f"`seed` is from 0 to {2**32 - 1}, not {seed}.")
        self.name = name
        self._neutral_below = neutral_below
        self._class_weight = "balanced" if balance else None
        self._seed = seed
        self._learned: Learned | None = None

    @property
    def learned(self) -> Learned:
        if self._learned is None:
            raise InputError(
                f"{self.name} has learned nothing yet. Call its `fit(nlp, texts, labels)`, or run "
                "`objsent train`."
            )
        return self._learned

    @property
    def notes(self) -> list[str]:
        """What it learned from, which of its parts ran, and how it did on held-out posts."""
        return list(self.learned.facts["notes"])

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, size=batch_size):
            self._annotate(batch)
            yield from batch

    def fit(
        self, nlp: Language, texts: Iterable[str], labels: Iterable[str | None] | None = None
    ) -> None:
        """Learn from `texts` as `nlp`, which holds this component, reads them.

        A label is "positive", "negative", "neutral", or None for a post without one.
        """
        require_extra("classifiers", f"Training {self.name}", *self.libraries)
        texts = list(texts)
        if labels is None and self.needs_labels:
            raise InputError(f"{self.name} needs labels. objsent_hybrid_svm needs none.")
        labels = [None] * len(texts) if labels is None else list(labels)
        if len(labels) != len(texts) or not texts:
            raise InputError(f"Cannot learn from {len(texts):,} texts and {len(labels):,} labels.")
        if unknown := set(labels) - {*CLASSES, None}:
            raise InputError(f"A label is one of {CLASSES} or None, not {unknown.pop()!r}.")
        classes = np.array([CLASSES.index(label) if label else UNLABELLED for label in labels])
        docs = nlp.pipe(texts, disable=self._idle(nlp), batch_size=_BATCH)
        self._use(self._learn(nlp, map(Views, minibatch(docs, _BATCH)), classes))

    def dump(self) -> Files:
        return dump_learned(self._learned) if self._learned else {}

    def restore(self, files: Files) -> None:
        if files:
            self._use(read_learned(files, self.name))

    def _learn(self, nlp: Language, batches: Iterable[Views], classes: Array) -> Learned:
        raise NotImplementedError

    def _odds(self, views: Views) -> Array:
        """Of shape (posts, 3), before the neutral band."""
        raise NotImplementedError

    def _use(self, learned: Learned) -> None:
        self._learned = learned

    def _band(self, facts: dict[str, Any]) -> float:
        band: float = self._neutral_below or facts.get("neutral_below", 0.5)
        return band

    def _check(self, odds: Array, classes: Array, facts: dict[str, Any]) -> str:
        """A note on how a trial did on the posts that were held out of it."""
        recall = mean_recall(with_band(odds, self._band(facts)), classes)
        labels = "your" if self.needs_labels else "the lexicon's"
        return (
            f"On {len(classes):,} posts held out of a trial, it matched {recall:.0%} of {labels} "
            f"labels (mean over classes; chance is {1 / len(set(classes)):.0%})."
        )

    def _annotate(self, docs: Sequence[Doc]) -> None:
        band = self._band(self.learned.facts)
        for needed in self.needs_to_run[1:]:  # the normalizer leaves no span group
            if needed not in docs[0].spans:
                raise InputError(f"{self.name} needs {needed} before it in the pipeline.")
        for doc, odds in zip(docs, with_band(self._odds(Views(docs)), band).tolist(), strict=True):
            doc.cats.update(zip(CLASSES, odds, strict=True))

    def _idle(self, nlp: Language) -> list[str]:
        """The components that learning does without. Only the lexicon may set `doc.cats`."""
        pipes = [pipe for _, pipe in nlp.pipeline]
        earlier = nlp.pipe_names[: pipes.index(self)] if self in pipes else []
        metas = {name: nlp.get_pipe_meta(name) for name in earlier}
        if not {meta.factory for meta in metas.values()}.issuperset(self.needs_to_learn):
            raise InputError(
                f"To learn, {self.name} must come after {', '.join(self.needs_to_learn)} in `nlp`."
            )
        used = [
            name
            for name, meta in metas.items()
            if meta.factory == LEXICON
            or not (meta.factory in _NO_USE_IN_LEARNING or "doc.cats" in meta.assigns)
        ]
        return [name for name in nlp.pipe_names if name not in used]
