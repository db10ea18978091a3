"""`objsent_shifters`: finds negators, intensifiers and diminishers, and their scopes."""

from functools import cached_property
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from objsent.language import language_section
from objsent.pipes.stored import StoredData
from objsent.span_rows import read_rows, write_rows
from objsent.text.phrases import Phrases, norm_words

SHIFTERS = "objsent_shifters"
KINDS = ("negator", "intensifier", "diminisher")


class Shifter(NamedTuple):
    """Positions count tokens."""

    start: int
    end: int
    kind: str
    phrase: str
    scope_start: int
    scope_end: int
    factor: float  # multiplies the weight of a sentiment word in the scope


def shifters_of(doc: Doc) -> list[Shifter]:
    return [Shifter(*row) for row in read_rows(doc, SHIFTERS)]


@Language.factory(
    "objsent_shifters",
    requires=["token.norm"],
    assigns=["doc.spans"],
    default_config={
        "scope": 3,
        "negator": -1.0,
        "intensifier": 2.0,
        "diminisher": 0.5,
        "language_data": None,
    },
)
class Shifters(StoredData):
    """A scope is the next `scope` words of the clause."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        scope: int,
        negator: float,
        intensifier: float,
        diminisher: float,
        language_data: str | None,
    ) -> None:
        super().__init__(language_data)
        self._lang = nlp.vocab.lang
        self._language_data = language_data
        self._scope = scope
        self._factors = dict(zip(KINDS, (negator, intensifier, diminisher), strict=True))

    def __call__(self, doc: Doc) -> Doc:
        words, tokens = norm_words(doc)
        shifters = []
        for phrase, start, end in self._phrases.find(words):
            if kind := self._kinds.get(phrase):
                stop = self._scope_end(words, end)
                after = tokens[end - 1] + 1
                scope = (tokens[end], tokens[stop - 1] + 1) if stop > end else (after, after)
                shifters.append(
                    Shifter(tokens[start], after, kind, phrase, *scope, self._factors[kind])
                )
        write_rows(doc, SHIFTERS, shifters)
        return doc

    def read_source(self) -> dict[str, Any]:
        return language_section("shifters", self._lang, self._language_data)

    def _scope_end(self, words: list[str], start: int) -> int:
        limit = min(start + self._scope, len(words))
        for index in range(start, limit):
            if words[index][0] in ".,;:!?()" or words[index] in self.data["clause_breaks"]:
                return index
        return limit

    @cached_property
    def _kinds(self) -> dict[str, str]:
        return {phrase: kind for kind in KINDS for phrase in self.data[f"{kind}s"]}

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases([*self._kinds, *self.data["exceptions"]])
