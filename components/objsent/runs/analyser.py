"""From posts to the records of posts.jsonl, in memory that does not grow."""

import gc
import hashlib
import re
from collections.abc import Callable, Generator, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language

from objsent.annotations import Analysis
from objsent.records import PostRecord
from objsent.runs.chunks import Job, to_lines

_MAX_STRINGS = 250_000  # spaCy keeps every word that it has met


class Analyser:
    """`load` makes the pipeline: in each process, and anew when its vocabulary has grown large."""

    def __init__(self, load: Callable[[], Language]) -> None:
        self._load = load
        self._nlp: Language | None = None
        self._max_strings = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Analyser, (self._load,)

    @property
    def nlp(self) -> Language:
        if self._nlp is None:
            self._nlp = self._load()
            self._max_strings = len(self._nlp.vocab.strings) + _MAX_STRINGS
        return self._nlp

    @property
    def depends_on_order(self) -> bool:
        """Whether a post's result depends on those before it, as with a sliding window."""
        return any(getattr(pipe, "depends_on_order", False) for _, pipe in self.nlp.pipeline)

    @property
    def runs_on_torch(self) -> bool:
        return bool(re.search(r"@architectures.*(Torch|Transformer)", self.nlp.config.to_str()))

    def fingerprint(self) -> str:
        """Changes with anything that could change a record: code, data, weights or targets."""
        settings = [getattr(pipe, "targets", None) for _, pipe in self.nlp.pipeline]
        digest = hashlib.sha256(f"{self.nlp.config.to_str()}{settings}".encode())
        for folder in filter(None, (Path(__file__).parents[1], self.nlp.path)):
            for path in sorted(folder.rglob("[!.]*")):
                if path.is_file() and path.parent.name != "__pycache__":
                    with path.open("rb") as file:
                        digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:16]

    def scores(self, lang: str) -> bool:
        """spaCy's "xx" stands for any language."""
        return not lang or self.nlp.vocab.lang in (lang, "xx")

    def records(self, job: Job) -> list[PostRecord]:
        """A post in another language is not scored: it has `lang`, and no polarity."""
        if len(self.nlp.vocab.strings) > self._max_strings and not self.depends_on_order:
            self._nlp = None
            gc.collect()
        scored = {lang for lang in {lang for _, _, lang in job} if self.scores(lang)}
        docs = iter(self.nlp.pipe([text for _, text, lang in job if lang in scored]))
        records: list[Any] = [
            {"id": id_, **Analysis(next(docs)).record_of(text)}
            if lang in scored
            else {"id": id_, "text": text, "polarity": None, "opinions": [], "lang": lang}
            for id_, text, lang in job
        ]
        return records

    def lines(self, job: Job) -> bytes:
        return to_lines(self.records(job))

    def run(self, jobs: Iterable[Job]) -> Generator[bytes, None, None]:
        yield from map(self.lines, jobs)
