"""`objsent_lexicon`: scores a post from weighted words, phrases and gapped patterns."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, cast

from spacy.language import Language
from spacy.tokens import Doc

from objsent.language import language_folder, language_section
from objsent.lexicon.formats import read_lexicon
from objsent.pipes.normalizer import Normalizer
from objsent.pipes.shifters import Shifter, shifters_of
from objsent.pipes.stored import StoredData
from objsent.span_rows import read_rows, write_rows
from objsent.text.phrases import Phrases, norm_words

MATCHES = "objsent_lexicon"


class Match(NamedTuple):
    """One term of a post's score. Positions count tokens, and take in the negator."""

    start: int
    end: int
    polarity: str
    entry: str
    weight: float
    score: float  # the weight after shifting
    shifters: Sequence[str]


def matches_of(doc: Doc) -> list[Match]:
    return [Match(*row) for row in read_rows(doc, MATCHES)]


@Language.factory(
    "objsent_lexicon",
    requires=["token.norm", "doc.spans"],
    assigns=["doc.spans", "doc.cats"],
    default_config={
        "path": None,
        "format": "csv",
        "negative_below": -0.5,
        "positive_above": 0.5,
        "language_data": None,
    },
)
class Lexicon(StoredData):
    """Without `path`, uses the language's own lexicon."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        path: str | None,
        format: str,
        negative_below: float,
        positive_above: float,
        language_data: str | None,
    ) -> None:
        super().__init__(path, format, language_data)
        self._nlp = nlp
        self._path = path
        self._format = format
        self._neutral_band = (negative_below, positive_above)
        self._language_data = language_data

    @classmethod
    def with_weights(cls, nlp: Language, weights: dict[str, float]) -> "Lexicon":
        """A scorer for entries in normal form. It is not added to `nlp`."""
        lexicon = cast(Lexicon, nlp.create_pipe("objsent_lexicon"))
        lexicon._data = {**language_section("lexicon", nlp.vocab.lang), "weights": weights}
        return lexicon

    def __call__(self, doc: Doc) -> Doc:
        matches = self._match(doc)
        write_rows(doc, MATCHES, matches)
        doc.cats.update(self._odds(sum(match.score for match in matches)))
        return doc

    def read_source(self) -> dict[str, Any]:
        lang = self._nlp.vocab.lang
        rules = language_section("lexicon", lang, self._language_data)
        if self._path is None:  # already in normal form
            built_in = language_folder(lang, self._language_data) / "lexicon.csv"
            return {**rules, "weights": read_lexicon(built_in, self._format)}
        weights = read_lexicon(Path(self._path), self._format)
        return {**rules, "weights": self._normalise(weights)}

    def _normalise(self, weights: dict[str, float]) -> dict[str, float]:
        """Spell entries as this pipeline will spell the text; average those that then coincide."""
        normalizers = [pipe for _, pipe in self._nlp.pipeline if isinstance(pipe, Normalizer)]
        merged = defaultdict(list)
        for entry, weight in weights.items():
            doc = self._nlp.make_doc(entry)
            for normalizer in normalizers:
                normalizer(doc)
            merged[" ".join(norm_words(doc)[0])].append(weight)
        return {entry: sum(found) / len(found) for entry, found in merged.items() if entry}

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases(self.data["weights"])

    def _match(self, doc: Doc) -> list[Match]:
        words, tokens = norm_words(doc)
        shifters = shifters_of(doc)
        governing = defaultdict(list)
        for shifter in shifters:
            for token in range(shifter.scope_start, shifter.scope_end):
                governing[token].append(shifter)
        matches: list[Match] = []
        for entry, first, last in self._phrases.find(words):
            start, end = tokens[first], tokens[last - 1] + 1
            # A shifter inside an entry ("can not wait") is part of that entry and shifts nothing.
            taken = matches[-1].entry if matches and matches[-1].end >= start - 3 else ""
            free = [s for s in governing[start] if f" {s.phrase} " not in f" {taken} {entry} "]
            matches.append(self._shift(entry, start, end, free))
        matches += [
            Match(shifter.start, shifter.end, "positive", shifter.phrase, 0.0, 1.0, [])
            for shifter in shifters
            if shifter.scope_start == shifter.scope_end
            and shifter.phrase in self.data.get("positive_alone", ())
        ]
        return sorted(matches)

    def _shift(self, entry: str, start: int, end: int, shifters: list[Shifter]) -> Match:
        """Rules r5 to r7. Negation comes first: "not very good" is no worse than "not good"."""
        weight = self.data["weights"][entry]
        applied = [shifter for shifter in shifters if shifter.kind == "negator"][-1:]
        if applied:
            start = applied[0].start
        else:
            applied = shifters
        score = weight * math.prod(shifter.factor for shifter in applied)
        if entry in self.data.get("positive_when_diminished", ()) and any(
            shifter.kind == "diminisher" for shifter in applied
        ):
            score = abs(score)
        polarity = "positive" if score > 0 else "negative" if score < 0 else "neutral"
        return Match(start, end, polarity, entry, weight, score, [s.phrase for s in applied])

    def _odds(self, score: float) -> dict[str, float]:
        """Shares that sum to 1 and peak on the side of the neutral band that the score lies on."""
        low, high = self._neutral_band
        margins = {"neutral": 0.0, "positive": score - high, "negative": low - score}
        top = max(margins.values())
        weights = {label: math.exp(margin - top) for label, margin in margins.items()}
        total = sum(weights.values())
        return {label: weight / total for label, weight in weights.items()}
