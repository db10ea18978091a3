"""`objsent_tagger`: one pass of the network gives objects, opinion words and post polarity."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model, Optimizer

from objsent.errors import InputError
from objsent.locations import pipeline_folder
from objsent.pipes.stored import Files, Stored, read_files
from objsent.records import POLARITIES

if TYPE_CHECKING:
    from objsent.tagging.batch import Heads
    from objsent.tagging.reader import Reader
    from objsent.tagging.runner import Runner
    from objsent.tagging.spec import Spec
    from objsent.tagging.windows import Windows

FACTORY = "objsent_tagger"


@Language.factory(
    FACTORY,
    requires=["token.norm", "doc.spans"],
    assigns=["doc.spans", "doc.cats"],
    default_config={"model": {"@architectures": "objsent.OnnxTagger.v1"}, "neutral_objects": False},
)
class Tagger(Stored):
    """With the default model and no weights of its own, it takes the language's shipped ones."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,  # type: ignore[type-arg]
        neutral_objects: bool,
    ) -> None:
        self._neutral_objects = neutral_objects
        self.name = name
        self.model = model
        self._lang = nlp.vocab.lang
        self._reader: Reader | None = None

    @property
    def runner(self) -> Any:
        runner: Runner = self.model.shims[0]  # type: ignore[assignment]
        return runner

    @property
    def is_trainable(self) -> bool:
        return hasattr(self.runner, "learn")

    @property
    def spec(self) -> "Spec":
        if self.runner.spec is None:
            if self.is_trainable:
                raise InputError(f"{self.name} has no weights yet: call `nlp.initialize()`.")
            self._start_from(f"objsent_{self._lang}")
        spec: Spec = self.runner.spec
        return spec

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, size=batch_size):
            self.set_annotations(batch, self.predict(batch))
            yield from batch

    def windows(self, docs: Sequence[Doc]) -> "Windows":
        from objsent.tagging.reader import Reader
        from objsent.tagging.word_types import WordTypes

        if self._reader is None:
            self._reader = Reader(
                self.spec.features, WordTypes(self.runner.pieces), self.runner.idf
            )
        return self._reader.windows(docs)

    def predict(self, docs: Sequence[Doc]) -> Iterator[tuple["Windows", "Heads"]]:
        windows = self.windows(docs)
        outputs: Iterator[tuple[Windows, Heads]] = self.model.predict((docs, windows))
        return outputs

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from: str | None = None,
    ) -> None:
        """`start_from` names a pipeline, trained or exported, whose weights to go on from."""
        from objsent.tagging.features import fit_idf

        self._reader = None
        if start_from:
            self._start_from(start_from)
        elif self.is_trainable:
            self.runner.start_afresh([example.predicted for example in islice(get_examples(), 10)])
            if "tfidf" in self.spec.features and nlp is not None:
                later = nlp.pipe_names[nlp.pipe_names.index(self.name) :]
                docs = (example.predicted for example in get_examples())
                self.runner.idf = fit_idf(nlp.pipe(docs, disable=later))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        from objsent.annotations import labels_of
        from objsent.training.targets import window_targets

        losses = {} if losses is None else losses
        examples = list(examples)
        if not self.is_trainable or not examples:
            return losses
        docs = [example.predicted for example in examples]
        posts = [labels_of(example.reference) for example in examples]
        windows = self.windows(docs)
        owners = windows.docs.tolist()
        known = [
            window_targets(
                posts[w.doc], docs[w.doc], w, owners.count(w.doc) == 1, self._neutral_objects
            )
            for w in windows
        ]
        loss = self.runner.learn(docs, windows, known, drop) if windows else 0.0
        losses[self.name] = losses.get(self.name, 0.0) + loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.model.finish_update(sgd)

    def dump(self) -> Files:
        files: Files = self.runner.dump() if self.spec else {}
        return files

    def restore(self, files: Files) -> None:
        self.runner.restore(files)
        self._reader = None

    def _start_from(self, pipeline: str) -> None:
        self.restore(read_files(pipeline_folder(pipeline) / FACTORY))

    def set_annotations(
        self, docs: Sequence[Doc], outputs: Iterable[tuple["Windows", "Heads"]]
    ) -> None:
        from objsent.tagging.candidates import write_candidates
        from objsent.tagging.decoding import decode

        readings = decode(docs, outputs, self.spec.calibration)
        for doc, reading in zip(docs, readings, strict=True):
            write_candidates(doc, reading.candidates, reading.polarity)
            doc.cats.update(zip(POLARITIES, reading.post_odds, strict=True))
