"""`objsent_lexicon`: scores a post from weighted words, phrases and gapped patterns."""

import math
from collections import defaultdict
from collections.abc import Container, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from spacy.language import Language
from spacy.tokens import Doc

from objsent.errors import InputError
from objsent.language import language_folder, language_section, settings
from objsent.lexicon.formats import read_lexicon
from objsent.lexicon.inflection import unstarred
from objsent.pipes.normalizer import Normalizer
from objsent.pipes.shifters import Cancelling, Shifter, cancelling_of, shifters_of
from objsent.pipes.stored import StoredData
from objsent.span_rows import read_rows, write_rows
from objsent.text.phrases import GAP, Phrases
from objsent.text.questions import question_words
from objsent.text.reading import WordReader, norm_words, word_reader

MATCHES = "objsent_lexicon"
QUESTION = "?"  # stands as the shifter of a match in a dropped question
_GENERAL = {"negative_below": -0.5, "positive_above": 0.5, "drop_questions": False}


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
    return list(map(Match._make, read_rows(doc, MATCHES)))


@Language.factory(
    "objsent_lexicon",
    requires=["token.norm", "doc.spans"],
    assigns=["doc.spans", "doc.cats"],
    default_config={
        "path": None,
        "format": "csv",
        "phrases": True,
        "patterns": True,
        "drop_questions": None,
        "negative_below": None,
        "positive_above": None,
        "language_data": None,
    },
)
class Lexicon(StoredData):
    """Without `path`, uses the language's own lexicon. A setting left at None is the language's."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        path: str | None,
        format: str,
        phrases: bool,
        patterns: bool,
        drop_questions: bool | None,
        negative_below: float | None,
        positive_above: float | None,
        language_data: str | None,
    ) -> None:
        super().__init__(path, format, language_data)
        self._nlp = nlp
        self._path = path
        self._format = format
        self._with_phrases = phrases
        self._with_patterns = patterns
        self._given = {
            "drop_questions": drop_questions,
            "negative_below": negative_below,
            "positive_above": positive_above,
        }
        self._language_data = language_data

    @classmethod
    def with_weights(cls, nlp: Language, weights: dict[str, float]) -> "Lexicon":
        """A scorer for entries in normal form, set like the lexicon of `nlp`, but not in it."""
        config = dict(nlp.get_pipe_config(MATCHES)) if MATCHES in nlp.component_names else {}
        config.pop("factory", None)
        lexicon = cast(Lexicon, nlp.create_pipe(MATCHES, config=config))
        lexicon._data = {**lexicon._language_rules(), "weights": weights}
        return lexicon

    def __call__(self, doc: Doc) -> Doc:
        matches = self._match(doc)
        write_rows(doc, MATCHES, matches)
        doc.cats.update(_odds(sum([match.score for match in matches]), *self.neutral_band))
        return doc

    @cached_property
    def neutral_band(self) -> tuple[float, float]:
        low, high = self._settings["negative_below"], self._settings["positive_above"]
        if low > high:
            raise InputError(f"`negative_below` ({low}) is above `positive_above` ({high}).")
        return low, high

    def read_source(self) -> dict[str, Any]:
        rules = self._language_rules()
        if self._path is None:  # already in normal form
            built_in = language_folder(self._nlp.vocab.lang, self._language_data) / "lexicon.csv"
            return {**rules, "weights": read_lexicon(built_in, self._format)}
        merged = defaultdict(list)
        for entry, weight in read_lexicon(Path(self._path), self._format).items():
            merged[normal_form(self._nlp, unstarred(entry))].append(weight)
        weights = {entry: sum(found) / len(found) for entry, found in merged.items() if entry}
        return {**rules, "weights": weights}

    def _language_rules(self) -> dict[str, Any]:
        return language_section("lexicon", self._nlp.vocab.lang, self._language_data)

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return settings(self.data, _GENERAL, **self._given)

    @cached_property
    def _read(self) -> WordReader:
        return word_reader(self.data.get("optional_accents", ""))

    @cached_property
    def _weights(self) -> dict[str, float]:
        """The entries in use. An exception weighs nothing."""
        weights = dict.fromkeys(self.data.get("exceptions", ()), 0.0) | self.data["weights"]
        if self._with_phrases and self._with_patterns:
            return cast(dict[str, float], weights)
        return {
            entry: weight
            for entry, weight in weights.items()
            if " " not in entry
            or (self._with_patterns if GAP in entry.split() else self._with_phrases)
        }

    @cached_property
    def _entries(self) -> dict[str, str]:
        """By their spelling without optional accents. Of several, the one with the fewest."""
        entries = sorted(self._weights, reverse=True)
        bare = self._read.accents.strip("\n".join(entries)).split("\n")
        return dict(zip(bare, entries, strict=False))

    @cached_property
    def _homographs(self) -> set[str]:
        """The spellings that several entries share."""
        return set(map(self._read.accents.strip, self._weights.keys() - self._entries.values()))

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases(self._entries)

    def _match(self, doc: Doc) -> list[Match]:
        words, tokens = self._read(doc)
        found = self._phrases.find(words)
        shifters = shifters_of(doc)
        matches = self._weigh(doc, words, tokens, found, shifters) if found else []
        if shifters and (alone := self.data.get("positive_alone")):
            matches += [
                Match(shifter.start, shifter.end, "positive", shifter.phrase, 0.0, 1.0, [])
                for shifter in shifters
                if shifter.scope_start == shifter.scope_end and shifter.phrase in alone
            ]
        return sorted(matches)

    def _weigh(
        self,
        doc: Doc,
        words: list[str],
        tokens: Sequence[int],
        found: list[tuple[str, int, int]],
        shifters: list[Shifter],
    ) -> list[Match]:
        governing: dict[int, list[Shifter]] = {}
        for shifter in shifters:
            for token in range(shifter.scope_start, shifter.scope_end):
                governing.setdefault(token, []).append(shifter)
        cancelling = cancelling_of(doc) if shifters else None
        asked: Container[int] = ()
        if self._settings["drop_questions"]:
            asked = question_words(doc, words, tokens, self.data.get("question_opener", ""))
        written: list[str] = []
        matches: list[Match] = []
        entries, homographs, weights = self._entries, self._homographs, self._weights
        for spelling, first, last in found:
            entry = entries[spelling]
            if spelling in homographs:
                written = written or norm_words(doc)[0]
                exact = " ".join(written[first:last])
                entry = exact if exact in weights else entry
            if not (weight := weights[entry]):
                continue
            start, end = tokens[first], tokens[last - 1] + 1
            if first in asked:
                matches.append(Match(start, end, "neutral", entry, weight, 0.0, [QUESTION]))
            elif start in governing or end - 1 in governing:
                around = governing.get(start, [])
                around = around + [
                    s for s in governing.get(end - 1, ()) if s.start >= end and s not in around
                ]
                # A shifter inside an entry ("can not wait") does not shift it, nor flip the next.
                near = not cancelling and matches and matches[-1].end >= start - 3
                taken = f" {matches[-1].entry if near else ''} {entry} "
                free = [shifter for shifter in around if f" {shifter.phrase} " not in taken]
                matches.append(self._shift(entry, start, end, free, cancelling))
            else:
                matches.append(Match(start, end, _polarity(weight), entry, weight, weight, []))
        return matches

    def _shift(
        self,
        entry: str,
        start: int,
        end: int,
        shifters: list[Shifter],
        cancelling: Cancelling | None,
    ) -> Match:
        """Rules r5 to r7. Negation comes first: "not very good" is no worse than "not good"."""
        weight = self._weights[entry]
        negators = [shifter for shifter in shifters if shifter.kind == "negator"]
        applied = negators[-1:] or shifters
        score = weight * math.prod([shifter.factor for shifter in applied])
        if negators:
            start = applied[0].start
            if cancelling:
                score = weight + cancelling.relief if weight <= cancelling.very_negative else 0.0
        elif entry in self.data.get("positive_when_diminished", ()) and any(
            shifter.kind == "diminisher" for shifter in applied
        ):
            score = abs(score)
        phrases = [shifter.phrase for shifter in applied]
        return Match(start, end, _polarity(score), entry, weight, score, phrases)


def normal_form(nlp: Language, entry: str) -> str:
    """`entry` as this pipeline would spell it in a text."""
    doc = nlp.make_doc(entry)
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, Normalizer):
            pipe(doc)
    return " ".join(norm_words(doc)[0])


def _polarity(score: float) -> str:
    return "positive" if score > 0 else "negative" if score < 0 else "neutral"


@lru_cache(maxsize=4096)
def _odds(score: float, low: float, high: float) -> dict[str, float]:
    """Shares that sum to 1 and peak on the side of the neutral band that the score lies on."""
    margins = {"neutral": 0.0, "positive": score - high, "negative": low - score}
    top = max(margins.values())
    weights = {label: math.exp(margin - top) for label, margin in margins.items()}
    total = sum(weights.values())
    return {label: weight / total for label, weight in weights.items()}
