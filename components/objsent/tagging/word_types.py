"""What the network needs to know of each kind of word, worked out once."""

import unicodedata
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.strings import StringStore
from tokenizers import Tokenizer

from objsent.tagging.batch import MAX_PIECES
from objsent.tagging.cutting import Pause
from objsent.tagging.features import shape_value
from objsent.text.kinds import Kind, kind_of

# The columns of a word type's row. A token that the network does not read has no pieces.
SHAPE, PAUSE, IS_LINE_BREAK, PIECES = 0, 1, 2, slice(3, None)
_CAPACITY = 100_000
_MARKS = {Kind.HASHTAG: "#", Kind.MENTION: "@"}
_UNREAD = (Kind.SPACE, Kind.URL, Kind.RETWEET)
_NO_PIECES = [-1] * MAX_PIECES


class WordTypes:
    def __init__(self, pieces: bytes) -> None:
        """`pieces` is a Hugging Face tokenizer.json, or empty if the encoder reads Docs itself."""
        self._pieces_json = pieces
        self._rows: dict[int, bytes] = {}

    def rows(self, strings: StringStore, tokens: NDArray[np.uint64]) -> NDArray[np.int32]:
        """`tokens` holds the hashes of each token's text and norm."""
        keys = (tokens[:, 0] + 2 * tokens[:, 1]).tolist()
        known = self._rows = self._rows if len(self._rows) < _CAPACITY else {}
        rows: list[Any] = list(map(known.get, keys))
        if None in rows:
            new = {keys[place]: place for place, row in enumerate(rows) if row is None}
            pairs = [(strings[a], strings[b]) for a, b in tokens[list(new.values())].tolist()]
            known.update(zip(new, self._describe(pairs), strict=True))
            rows = list(map(known.__getitem__, keys))
        return np.frombuffer(b"".join(rows), np.int32).reshape(-1, PIECES.start + MAX_PIECES)

    @cached_property
    def markers(self) -> list[int]:
        return list(self._tokenizer.encode("").ids) if self._tokenizer else [0, 0]

    def cut(self, spelling: str) -> list[int]:
        if not self._tokenizer:
            return [0]
        pieces: list[int] = self._tokenizer.encode(spelling, add_special_tokens=False).ids
        return pieces

    @cached_property
    def _tokenizer(self) -> Tokenizer | None:
        if not self._pieces_json:
            return None
        tokenizer = Tokenizer.from_buffer(self._pieces_json)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    def _describe(self, pairs: list[tuple[str, str]]) -> list[bytes]:
        return list(map(bytes, np.array([self._row(*pair) for pair in pairs], np.int32)))

    def _row(self, text: str, norm: str) -> list[int]:
        kind = kind_of(text)
        is_line_break = kind is Kind.SPACE and ("\n" in text or "\r" in text)
        if is_line_break:
            text, norm, kind = ".", ".", Kind.PUNCTUATION
        elif kind in _UNREAD:
            return [0, Pause.NONE, False, *_NO_PIECES]
        text, pause = unicodedata.normalize("NFC", text), Pause.NONE
        if kind is Kind.PUNCTUATION:
            pause = Pause.SENTENCE if norm[0] in ".!?" else Pause.CLAUSE
        # A cased encoder keeps capitals, except for shouting, which it would cut to shreds.
        keeps_case = norm == text.lower() and not (text.isupper() and len(text) > 3)
        spelling = text if keeps_case else _MARKS.get(kind, "") + norm
        pieces = self.cut(spelling if norm[0] in ".,;:!?)'" else " " + spelling)
        return [shape_value(text, kind), pause, is_line_break, *(pieces + _NO_PIECES)[:MAX_PIECES]]
