"""`objsent_normalizer`: sets `token.norm_`, and leaves the text as it is."""

from functools import cached_property, partial
from typing import Any

from spacy.attrs import ORTH
from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from objsent.language import language_folder, language_section
from objsent.memo import Memo
from objsent.pipes.stored import StoredData
from objsent.text.kinds import Kind, kind_of
from objsent.text.norms import Norms


@Language.factory(
    "objsent_normalizer",
    assigns=["token.norm", "token._.objsent_kind"],
    default_config={"correct_spelling": True, "language_data": None},
)
class Normalizer(StoredData):
    def __init__(
        self, nlp: Language, name: str, correct_spelling: bool, language_data: str | None
    ) -> None:
        super().__init__(language_data)
        self._lang = nlp.vocab.lang
        self._language_data = language_data
        self._correct_spelling = correct_spelling

    def __call__(self, doc: Doc) -> Doc:
        changes = self._changes.map(partial(self._change, doc.vocab), doc.to_array(ORTH).tolist())
        for index, norm in enumerate(changes):
            if norm:
                doc[index].norm_ = norm
        return doc

    def read_source(self) -> dict[str, Any]:
        words = language_folder(self._lang, self._language_data) / "words.txt"
        section = language_section("normalizer", self._lang, self._language_data)
        return {**section, "words": words.read_text(encoding="utf-8").split()}

    @cached_property
    def _norms(self) -> Norms:
        return Norms(self._lang, **self.data)

    @cached_property
    def _changes(self) -> Memo[int, str | None]:
        return Memo()

    def _change(self, vocab: Vocab, orth: int) -> str | None:
        """The norm of a word type, or None where the tokenizer's own will do."""
        text = vocab.strings[orth]
        norm = self._norms.of(text, self._correct_spelling)
        return None if norm == text.lower() == vocab[orth].norm_ else norm


def _token_kind(token: Token) -> Kind:
    return kind_of(token.text)


Token.set_extension("objsent_kind", getter=_token_kind, force=True)
