"""`objsent_shifters`: finds negators, intensifiers and diminishers, and their scopes."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from objsent.errors import InputError
from objsent.language import language_section, settings
from objsent.pipes.stored import StoredData
from objsent.span_rows import read_attr, read_rows, write_rows
from objsent.text.phrases import Phrases
from objsent.text.reading import WordReader, kind_at, word_reader

SHIFTERS = "objsent_shifters"
KINDS = ("negator", "intensifier", "diminisher")
_GENERAL = {"negation": "flip", "degree_scope": None}


class Shifter(NamedTuple):
    """Positions count tokens. A scope that reaches both ways takes in the shifter."""

    start: int
    end: int
    kind: str
    phrase: str
    scope_start: int
    scope_end: int
    factor: float  # multiplies the weight of a sentiment word in the scope


class Cancelling(NamedTuple):
    """Negation that cancels leaves a weight of `very_negative` or less, and adds `relief`."""

    very_negative: float
    relief: float


class _Rule(NamedTuple):
    kind: str
    phrase: str
    left: int  # words in the scope
    right: int
    factor: float


def shifters_of(doc: Doc) -> list[Shifter]:
    return list(map(Shifter._make, read_rows(doc, SHIFTERS)))


def cancelling_of(doc: Doc) -> Cancelling | None:
    """None where negation flips."""
    found = read_attr(doc, SHIFTERS, "cancelling")
    return Cancelling(*found) if found else None


@Language.factory(
    "objsent_shifters",
    requires=["token.norm"],
    assigns=["doc.spans"],
    default_config={
        "kinds": list(KINDS),
        "scope": 3,
        "degree_scope": None,
        "negation": None,
        "negator": -1.0,
        "very_negative": -2.0,
        "relief": 1.0,
        "intensifier": 2.0,
        "diminisher": 0.5,
        "language_data": None,
    },
)
class Shifters(StoredData):
    """A scope is the nearest words of the clause. A setting left at None is the language's."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        kinds: list[str],
        scope: int,
        degree_scope: int | None,
        negation: Literal["flip", "cancel"] | None,
        negator: float,
        very_negative: float,
        relief: float,
        intensifier: float,
        diminisher: float,
        language_data: str | None,
    ) -> None:
        super().__init__(language_data)
        if not set(kinds) <= set(KINDS):
            raise InputError(f"`kinds` takes any of {list(KINDS)}, not {kinds}.")
        self._lang = nlp.vocab.lang
        self._language_data = language_data
        self._kinds = kinds
        self._scope = scope
        self._given = {"negation": negation, "degree_scope": degree_scope}
        self._cancelling = Cancelling(very_negative, relief)
        self._factors = dict(zip(KINDS, (negator, intensifier, diminisher), strict=True))

    def __call__(self, doc: Doc) -> Doc:
        words, tokens = self._read(doc)
        shifters = []
        for phrase, first, last in self._phrases.find(words):
            rule = self._rules.get(phrase)
            start, end = tokens[first], tokens[last - 1] + 1
            if rule and not (self._break_kinds and kind_at(doc, start) in self._break_kinds):
                scope = self._reach(doc, words, tokens, range(last, len(words))[: rule.right])
                if rule.left:
                    scope += self._reach(doc, words, tokens, range(first)[::-1][: rule.left])
                bounds = (min(scope), max(scope) + 1) if scope else (end, end)
                shifters.append((start, end, rule.kind, rule.phrase, *bounds, rule.factor))
        if self._settings["negation"] == "cancel":
            write_rows(doc, SHIFTERS, shifters, cancelling=list(self._cancelling))
        else:
            write_rows(doc, SHIFTERS, shifters)
        return doc

    def read_source(self) -> dict[str, Any]:
        return language_section("shifters", self._lang, self._language_data)

    def _reach(self, doc: Doc, words: list[str], tokens: Sequence[int], places: range) -> list[int]:
        """The tokens of the words at `places`, up to the edge of the clause."""
        reached, breaks, kinds = [], self._breaks, self._break_kinds
        for place in places:
            word, token = words[place], tokens[place]
            if word[0] in ".,;:!?()" or word in breaks or (kinds and kind_at(doc, token) in kinds):
                break
            reached.append(token)
        return reached

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return settings(self.data, _GENERAL, **self._given)

    @cached_property
    def _read(self) -> WordReader:
        return word_reader(self.data.get("optional_accents", ""))

    @cached_property
    def _breaks(self) -> set[str]:
        return set(map(self._read.accents.strip, self.data.get("clause_breaks", ())))

    @cached_property
    def _break_kinds(self) -> set[str]:
        return set(self.data.get("break_kinds", ()))

    @cached_property
    def _rules(self) -> dict[str, _Rule | None]:
        """None for a phrase that shifts nothing."""
        rules = dict.fromkeys(self.data.get("exceptions", ()))
        for kind in KINDS:
            for phrase in self.data.get(f"{kind}s", ()):
                rules[phrase] = self._rule(kind, phrase) if kind in self._kinds else None
        return {self._read.accents.strip(phrase): rule for phrase, rule in rules.items()}

    def _rule(self, kind: str, phrase: str) -> _Rule:
        scope, factor = self._scope, self._factors[kind]
        if kind == "negator" and self._settings["negation"] == "cancel":
            factor = 0.0
        if kind != "negator" and self._settings["degree_scope"] is not None:
            scope = self._settings["degree_scope"]
        only_left = phrase in self.data.get("shift_left", ())
        left = only_left or phrase in self.data.get("shift_both", ())
        return _Rule(kind, phrase, scope if left else 0, 0 if only_left else scope, factor)

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases(self._rules)
