"""The ways in which the classifiers see posts, from what earlier components left on them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import regex
from spacy.attrs import IDX, NORM, ORTH, POS
from spacy.parts_of_speech import ADJ
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.tokens import Doc

from objsent.classifiers.terms import Array, Terms, combine
from objsent.memo import Memo
from objsent.pipes.lexicon import matches_of
from objsent.pipes.shifters import shifters_of
from objsent.text.kinds import Kind, kind_of

Spelling = Callable[[str, str, Kind], list[str]]  # a token's terms, from its text, norm and kind

_NEGATED = np.uint64(hash_string("!"))
_NEGATOR = np.uint64(hash_string("<negator>"))
_OPENS_TAG = hash_string("<")
# After its name, a tag has only `name=value`: "waited <an hour >:(" holds none.
_TAG = regex.compile(r"</?[a-zA-Z][\w:-]*+(?:\s++[\w:-]++=[^<>]{0,500}+|\s*+/?)>")
_ELONGATED = regex.compile(r"(\p{L})\1\1")
_WORDS = (Kind.WORD, Kind.HASHTAG, Kind.EMOJI, Kind.EMOTICON)
_PLACEHOLDERS = (Kind.URL, Kind.MENTION, Kind.HASHTAG, Kind.RETWEET, Kind.NUMBER)


def _as_words(text: str, norm: str, kind: Kind) -> list[str]:
    return norm.split() if kind in _WORDS else []


def _as_text(text: str, norm: str, kind: Kind) -> list[str]:
    placeholder = [f"<{kind}>"] if kind in _PLACEHOLDERS else []
    return placeholder + (norm.split() if kind in (*_WORDS, Kind.PUNCTUATION) else [])


def _as_marks(text: str, norm: str, kind: Kind) -> list[str]:
    marks = [] if kind in (Kind.WORD, Kind.SPACE) else [f"<{kind}>"]
    if kind in (Kind.HASHTAG, Kind.EMOJI, Kind.EMOTICON, Kind.PUNCTUATION):
        marks.append(norm)
    if kind is Kind.WORD and text[1:].isupper():
        marks.append("<capitals>")
    if kind is Kind.WORD and _ELONGATED.search(text):
        marks.append("<elongated>")
    return marks


_SPELLED: dict[Spelling, Memo[int, list[int]]] = {
    spelling: Memo() for spelling in (_as_words, _as_text, _as_marks)
}


class Views:
    """Of a batch of at least one Doc. No view shows HTML tags."""

    def __init__(self, docs: Sequence[Doc]) -> None:
        self.docs = docs
        lengths = list(map(len, docs))
        self._starts = np.cumsum([0, *lengths]).tolist()
        self._posts = np.arange(len(docs)).repeat(lengths)
        table = np.concatenate([doc.to_array([ORTH, NORM, POS]) for doc in docs])
        self._orths, self._norms, self._tags = table.T

    @property
    def is_tagged(self) -> bool:
        return bool(self._tags.any())

    @property
    def have_adjective(self) -> Array:
        return np.bincount(self._posts[self._tags == ADJ], minlength=len(self.docs)) > 0

    def words(self) -> Terms:
        """Words, with those of hashtags and emoji. A negated word is another term: `!good`."""
        return self._terms(*self._negate(*self._spell(_as_words)))

    def text(self) -> Terms:
        """As `words`, with punctuation, and placeholders for links, mentions and the like."""
        return self._terms(*self._negate(*self._spell(_as_text)))

    def marks(self) -> Terms:
        """What is particular to posts: links, hashtags, emoji, punctuation, capitals."""
        return self._terms(*self._spell(_as_marks))

    def tagged_words(self) -> Terms:
        tokens, keys = self._negate(*self._spell(_as_words))
        return self._terms(tokens, combine(keys, self._tags[tokens]))

    def lexicon(self) -> Terms:
        """For each sign, the sum, number and peak of the matches; their total; the last one."""
        scores = [[match.score for match in matches_of(doc)] for doc in self.docs]
        posts = np.arange(len(scores)).repeat(list(map(len, scores)))
        flat = np.fromiter(chain.from_iterable(scores), float)
        columns: list[Any] = [
            np.bincount(posts, flat, len(scores)),
            [s[-1] if s else 0 for s in scores],
        ]
        for side in (flat.clip(min=0), (-flat).clip(min=0)):
            peak = np.zeros(len(scores))
            np.maximum.at(peak, posts, side)
            columns += [peak, *(np.bincount(posts, x, len(scores)) for x in (side, side > 0))]
        table = np.column_stack(columns)
        # On a log scale, so that a long review is no outlier.
        return Terms.of_table(np.sign(table) * np.log1p(np.abs(table)))

    def _terms(self, tokens: Array, keys: Array) -> Terms:
        return Terms.of(len(self.docs), self._posts[tokens], keys)

    def _spell(self, spelling: Spelling) -> tuple[Array, Array]:
        """Each term's token, and its key."""
        strings = self.docs[0].vocab.strings
        shown, examples, type_of = self._types

        def keys_of(word_type: int) -> list[int]:
            token = examples[word_type]
            text, norm = strings[int(self._orths[token])], strings[int(self._norms[token])]
            return list(map(hash_string, spelling(text, norm, kind_of(text))))

        groups = _SPELLED[spelling].map(keys_of, list(examples))
        keys = np.fromiter(chain.from_iterable(groups), np.uint64)
        sizes = np.fromiter(map(len, groups), int, len(groups))
        # Each token gets a copy of its type's run of keys.
        counts = sizes[type_of]
        offsets = (sizes.cumsum()[type_of] - counts.cumsum()).repeat(counts)
        return shown.repeat(counts), keys[offsets + np.arange(len(offsets))]

    def _negate(self, tokens: Array, keys: Array) -> tuple[Array, Array]:
        negators, negated = self._negation
        keys = np.where(negated[tokens], combine(keys, _NEGATED), keys)
        return tokens, np.where(negators[tokens], _NEGATOR, keys)

    @cached_property
    def _negation(self) -> Array:
        """Two masks of tokens: the negators, and their scopes."""
        masks = np.zeros((2, len(self._posts)), bool)
        for doc, start in zip(self.docs, self._starts, strict=False):
            for shifter in shifters_of(doc):
                if shifter.kind == "negator":
                    masks[0, start + shifter.start : start + shifter.end] = True
                    masks[1, start + shifter.scope_start : start + shifter.scope_end] = True
        return masks

    @cached_property
    def _types(self) -> tuple[Array, dict[int, int], Array]:
        """The tokens to read, one token of each type (text and norm), and each token's type."""
        shown = self._outside_html()
        pairs = combine(self._orths[shown], self._norms[shown])
        types, type_of = np.unique(pairs, return_inverse=True)
        examples = np.empty(len(types), int)
        examples[type_of] = shown
        return shown, dict(zip(types.tolist(), examples.tolist(), strict=True)), type_of

    def _outside_html(self) -> Array:
        shown = np.ones(len(self._posts), bool)
        for post in set(self._posts[self._orths == _OPENS_TAG].tolist()):
            doc = self.docs[post]
            edges = [edge for tag in _TAG.finditer(doc.text) for edge in tag.span()]
            edges_before = np.searchsorted(edges, doc.to_array(IDX), "right")
            shown[self._starts[post] : self._starts[post + 1]] = edges_before % 2 == 0
        return np.flatnonzero(shown)
