"""`objsent_linker`: pairs objects with opinion words, and settles polarity and confidence."""

import json
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from objsent.annotations import Analysis, Verdict, labels_of, write_opinions
from objsent.errors import InputError
from objsent.language import language_section
from objsent.linking.judging import judge_by_heads, judge_by_words, judge_target
from objsent.linking.nearby import NearbyWords
from objsent.linking.targets import TargetFinder
from objsent.pipes.stored import Files, StoredData
from objsent.scoring import score_posts
from objsent.tagging.candidates import CANDIDATES, Candidate, candidates_of, polarity_scores_of


@Language.factory(
    "objsent_linker",
    requires=["doc.spans"],
    assigns=["doc.spans", "doc._.objsent"],
    default_config={
        "candidates": CANDIDATES,
        "threshold": 0.35,
        "neutral_objects": False,
        "language_data": None,
    },
    default_score_weights={"object_f": 0.8, "triplet_f": 0.1, "post_recall": 0.1},
)
class Linker(StoredData):
    """Reads the span group `candidates`, and keeps opinions of at least `threshold` confidence."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        candidates: str,
        threshold: float,
        neutral_objects: bool,
        language_data: str | None,
    ) -> None:
        super().__init__(language_data)
        self.threshold = threshold
        self._lang = nlp.vocab.lang
        self._language_data = language_data
        self._neutral_objects = neutral_objects
        self._key = candidates
        self._stop_words = nlp.Defaults.stop_words
        self.targets = {}

    @property
    def targets(self) -> Mapping[str, Sequence[str]]:
        """Names and their aliases. Not a config setting: there `@`, `$` and `.` are syntax."""
        return MappingProxyType(self._targets)

    @targets.setter
    def targets(self, targets: Mapping[str, Sequence[str]] | Sequence[str]) -> None:
        if not isinstance(targets, Mapping):
            targets = dict.fromkeys([targets] if isinstance(targets, str) else targets, ())
        self._finder = TargetFinder(targets, self._stop_words)
        self._targets = {name: list(aliases) for name, aliases in targets.items()}

    def __call__(self, doc: Doc) -> Doc:
        if self._key not in doc.spans and not self._targets:
            raise InputError(
                f"The linker found no span group {self._key!r}. Put a tagger before it, name "
                "another group in its `candidates`, or set its `targets`."
            )
        candidates = candidates_of(doc, self._key) if self._key in doc.spans else []
        scores = polarity_scores_of(doc, self._key)
        nearby = NearbyWords(doc, self.data["contrasts"]) if scores is None else None

        verdicts: dict[tuple[int, int], list[Verdict]] = {}
        for candidate in candidates:
            start, end = candidate.start, candidate.end
            if scores is not None:
                judged = judge_by_heads(candidate, scores, self._neutral_objects)
            elif nearby and not candidate.links:
                judged = judge_by_words(candidate._replace(links=nearby.links(start, end)))
            else:
                judged = judge_by_words(candidate)
            verdicts[start, end] = [v for v in judged if v.confidence >= self.threshold]

        covering = {token: c for c in candidates for token in range(c.start, c.end)}
        for start, end, name in self._finder.find(doc):
            overlaps = [covering[token] for token in range(start, end) if token in covering]
            links = nearby.links(start, end) if nearby else overlaps[0].links if overlaps else ()
            judged = verdicts.get((start, end)) or judge_target(
                Candidate(start, end, name, 1.0, links), scores
            )
            for overlap in overlaps:  # a part of the name is no object of its own
                if start <= overlap.start and overlap.end <= end:
                    verdicts.pop((overlap.start, overlap.end), None)
            verdicts[start, end] = [verdict._replace(target=name) for verdict in judged]

        write_opinions(doc, [verdict for judged in verdicts.values() for verdict in judged])
        return doc

    def read_source(self) -> dict[str, Any]:
        return language_section("linker", self._lang, self._language_data)

    def dump(self) -> Files:
        return {**super().dump(), "targets.json": json.dumps(self._targets).encode()}

    def restore(self, files: Files) -> None:
        super().restore(files)
        self.targets = json.loads(files["targets.json"])

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
        pairs = ((labels_of(e.reference), Analysis(e.predicted).record) for e in examples)
        return score_posts(pairs, self._neutral_objects)
