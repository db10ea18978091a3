"""`objsent_rules`: the paper's rules r1 to r4, in place of the tagger. Needs tags and a parse.

Rules r5 to r8, on polarity, are those of the shifters and the lexicon.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from objsent.errors import InputError
from objsent.language import language_section
from objsent.linking.nearby import lexicon_link
from objsent.pipes.lexicon import MATCHES, matches_of
from objsent.pipes.stored import StoredData
from objsent.tagging.candidates import Candidate, Link, write_candidates

_NOUNS = ("NOUN", "PROPN")
# Dependency labels: those of spaCy's English pipelines, and Universal Dependencies.
_SUBJECTS = ("nsubj", "nsubjpass", "nsubj:pass")
_DIRECT_OBJECTS = ("dobj", "obj")
_PREDICATES = ("acomp", "attr", "oprd")
_NAME_PARTS = ("compound", "flat")


@Language.factory(
    "objsent_rules",
    requires=["token.pos", "token.dep", "token.head", "doc.spans"],
    assigns=["doc.spans"],
    default_config={"language_data": None},
)
class Rules(StoredData):
    def __init__(self, nlp: Language, name: str, language_data: str | None) -> None:
        super().__init__(language_data)
        self._lang = nlp.vocab.lang
        self._language_data = language_data

    def __call__(self, doc: Doc) -> Doc:
        if not (doc.has_annotation("POS") and doc.has_annotation("DEP") and MATCHES in doc.spans):
            raise InputError(
                "objsent_rules goes after a tagger, a parser and objsent_lexicon: add the "
                "components to a pipeline such as en_core_web_sm."
            )
        matches = [match for match in matches_of(doc) if match.score]
        polar = {token for match in matches for token in range(match.start, match.end)}
        links: dict[tuple[int, int], list[Link]] = defaultdict(list)
        for match in matches:
            for noun in self._objects(_head(doc[match.start : match.end]), polar):
                links[_name_bounds(noun, polar)].append(lexicon_link(match))
        candidates = [Candidate(*span, "object", 1.0, links[span]) for span in sorted(links)]
        write_candidates(doc, candidates, None)
        return doc

    def read_source(self) -> dict[str, Any]:
        return language_section("rules", self._lang, self._language_data)

    def _objects(self, word: Token, polar: set[int]) -> list[Token]:
        """The nouns of the first rule that gives any, with those coordinated to them."""
        for rule in (_modified, _after_preposition, _after_verb, _before_be):
            nouns = [
                noun
                for found in rule(word)
                for noun in (found, *found.conjuncts)
                if noun.pos_ in _NOUNS
                and noun.i not in polar
                and noun.norm_ not in self.data.get("empty_nouns", ())
                and (noun == found or not any(child.i in polar for child in noun.children))
            ]
            if nouns:
                return nouns
        return []


def _head(words: Span) -> Token:
    """The highest word. Of two as high, as in "is not good", the later."""
    return min(reversed(words), key=lambda token: len(list(token.ancestors)))


def _modified(word: Token) -> Iterator[Token]:
    """r1: "a nice bag"."""
    for sibling in (word, *word.conjuncts):
        if sibling.dep_ in ("amod", "compound"):
            yield sibling.head


def _after_preposition(word: Token) -> Iterator[Token]:
    """r2: "good at sound"."""
    for child in word.rights:
        if child.dep_ == "prep":
            yield from (noun for noun in child.rights if noun.dep_ == "pobj")
        elif child.dep_ in ("obl", "nmod"):
            yield child


def _after_verb(word: Token) -> Iterator[Token]:
    """r3: "I like sunshine"."""
    return (child for child in word.rights if child.dep_ in _DIRECT_OBJECTS)


def _before_be(word: Token) -> Iterator[Token]:
    """r4: "the flower is nice", and likewise "the flower stinks"."""
    while not (subjects := [child for child in word.children if child.dep_ in _SUBJECTS]):
        if word.dep_ not in (*_PREDICATES, "conj", "amod"):
            return
        word = word.head
    yield from subjects


def _name_bounds(noun: Token, polar: set[int]) -> tuple[int, int]:
    """The noun with the nouns compounded to it."""
    doc, start, end = noun.doc, noun.i, noun.i + 1

    def belongs(index: int) -> bool:
        token = doc[index]
        return token.dep_ in _NAME_PARTS and start <= token.head.i < end and index not in polar

    while start > 0 and belongs(start - 1):
        start -= 1
    while end < len(doc) and belongs(end):
        end += 1
    return start, end
