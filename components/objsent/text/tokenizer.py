"""A tokenizer for posts: hashtags, mentions, links, emoji and emoticons stay whole."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import regex
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab

from objsent.text.kinds import PATTERNS, WORD_CHARACTER

# Most tokens are plain letters before a space: try that first.
_PLAIN_WORD = r"[A-Za-z]++(?= )"
_BEFORE_LINK = rf"(?!http|www)[#@]?{WORD_CHARACTER}{{1,50}}?(?=https?://)"  # "newshttps://..."
_TOKEN = regex.compile(
    f"({'|'.join([_PLAIN_WORD, _BEFORE_LINK, *PATTERNS.values()])})( ?)", regex.V1
)


class PostTokenizer:
    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        tokens = _TOKEN.findall(text)
        return Doc(self.vocab, [word for word, _ in tokens], [bool(gap) for _, gap in tokens])

    # It has no state to save.
    def to_bytes(self, **_: Any) -> bytes:
        return b""

    def from_bytes(self, data: bytes, **_: Any) -> Self:
        return self

    def to_disk(self, path: Path, **_: Any) -> None:
        return None

    def from_disk(self, path: Path, **_: Any) -> Self:
        return self


@registry.tokenizers("objsent.PostTokenizer.v1")
def make_post_tokenizer() -> Callable[[Language], PostTokenizer]:
    return lambda nlp: PostTokenizer(nlp.vocab)
