"""The network's view of a Doc: windows of word pieces and features."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from spacy.attrs import NORM, ORTH
from spacy.tokens import Doc
from spacy.vocab import Vocab
from tokenizers import Tokenizer

from objsent.memo import Memo
from objsent.tagging.batch import PADDING, SPECIAL, Inputs, stack
from objsent.tagging.features import feature_rows, shape_value
from objsent.tagging.tags import Ints
from objsent.tagging.windows import Cut, Pause, cut_windows
from objsent.text.kinds import Kind, kind_of

_MAX_PIECES = 8  # of one token, so that a window always fits an encoder's 512 positions
_MARKS = {Kind.HASHTAG: "#", Kind.MENTION: "@"}
_UNREAD = (Kind.SPACE, Kind.URL, Kind.RETWEET)


class Window(NamedTuple):
    doc: int  # its place in the batch
    tokens: list[int]  # the Doc token of each word
    own: range  # the words that no other window answers for
    pieces: Ints
    piece_words: Ints
    features: Ints


class _WordType(NamedTuple):
    pieces: list[int]  # empty for a token that the network does not read
    shape: int
    pause: Pause
    is_line_break: bool = False


class Reader:
    def __init__(self, features: Sequence[str], pieces: bytes, idf: bytes) -> None:
        """`pieces` is a Hugging Face tokenizer.json, or empty if the encoder reads Docs itself."""
        self._features = features
        self._pieces_json = pieces
        self._idf = idf
        self._types: Memo[tuple[int, ...], _WordType] = Memo()

    def windows(self, docs: Sequence[Doc]) -> list[Window]:
        windows = []
        for number, doc in enumerate(docs):
            keys = list(map(tuple, doc.to_array([ORTH, NORM]).tolist()))
            types = self._types.map(partial(self._word_type, doc.vocab), keys)
            tokens = [
                token
                for token, word in enumerate(types)
                if word.pieces and (not word.is_line_break or _ends_sentence(doc, token))
            ]
            features = feature_rows(doc, self._features, [word.shape for word in types], self._idf)
            for cut in cut_windows([types[token].pause for token in tokens]):
                windows.append(self._window(number, cut, tokens, types, features))
        return windows

    def _window(
        self, doc: int, cut: Cut, tokens: list[int], types: list[_WordType], features: Ints
    ) -> Window:
        tokens = tokens[cut.start : cut.end]
        words = [types[token].pieces for token in tokens]
        opening, closing = self._markers
        owners = [word for word, pieces in enumerate(words) for _ in pieces]
        return Window(
            doc,
            tokens,
            range(cut.own_start - cut.start, cut.own_end - cut.start),
            np.array([opening, *chain.from_iterable(words), closing], np.int64),
            np.array([SPECIAL, *owners, SPECIAL], np.int64),
            features[tokens],
        )

    @cached_property
    def _tokenizer(self) -> Tokenizer | None:
        if not self._pieces_json:
            return None
        tokenizer = Tokenizer.from_buffer(self._pieces_json)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    @cached_property
    def _markers(self) -> list[int]:
        return list(self._tokenizer.encode("").ids) if self._tokenizer else [0, 0]

    def _word_type(self, vocab: Vocab, key: tuple[int, ...]) -> _WordType:
        text, norm = vocab.strings[key[0]], vocab.strings[key[1]]
        kind = kind_of(text)
        if kind is Kind.SPACE and ("\n" in text or "\r" in text):
            return self._read(".", ".", Kind.PUNCTUATION)._replace(is_line_break=True)
        return _WordType([], 0, Pause.NONE) if kind in _UNREAD else self._read(text, norm, kind)

    def _read(self, text: str, norm: str, kind: Kind) -> _WordType:
        pause = Pause.NONE
        if kind is Kind.PUNCTUATION:
            pause = Pause.SENTENCE if norm[0] in ".!?" else Pause.CLAUSE
        # A cased encoder keeps capitals, except for shouting, which it would cut to shreds.
        keeps_case = norm == text.lower() and not (text.isupper() and len(text) > 3)
        spelling = text if keeps_case else _MARKS.get(kind, "") + norm
        if norm[0] not in ".,;:!?)'":
            spelling = " " + spelling
        pieces = [0]
        if self._tokenizer:
            pieces = self._tokenizer.encode(spelling, add_special_tokens=False).ids[:_MAX_PIECES]
        return _WordType(pieces, shape_value(text, kind), pause)


def _ends_sentence(doc: Doc, line_break: int) -> bool:
    """A line break stands for a full stop, unless there is one or the sentence runs on."""
    if not 0 < line_break < len(doc) - 1:
        return False
    return doc[line_break - 1].text[-1].isalnum() and not doc[line_break + 1].text[0].islower()


def collate(windows: Sequence[Window]) -> Inputs:
    return Inputs(
        stack([window.pieces for window in windows]),
        stack([window.piece_words for window in windows], PADDING),
        stack([window.features for window in windows]),
        np.array([len(window.tokens) for window in windows], np.int64),
    )
