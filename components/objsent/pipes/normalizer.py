"""`objsent_normalizer`: sets `token.norm_`, and leaves the text as it is."""

from functools import cached_property, partial
from itertools import compress, count
from typing import Any, cast

from spacy.attrs import ORTH
from spacy.language import Language
from spacy.strings import get_string_id
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from objsent.errors import InputError
from objsent.language import language_section, language_words
from objsent.memo import Memo
from objsent.pipes.stored import StoredData
from objsent.text.kinds import Kind, kind_of
from objsent.text.norms import Norms

_HASH = get_string_id("#")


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
        orths = doc.to_array(ORTH).tolist()
        changes = self._changes.map(partial(self._change, doc.vocab), orths)
        for index in compress(count(), changes):
            doc[index].norm_ = changes[index]
        if self.norms.retokenize and _HASH in orths:
            self._mend_hashtags(doc, orths)
        return doc

    def read_source(self) -> dict[str, Any]:
        section = language_section("normalizer", self._lang, self._language_data)
        return {**section, "words": language_words(self._lang, self._language_data)}

    @cached_property
    def norms(self) -> Norms:
        try:
            return Norms(self._lang, **self.data)
        except TypeError as error:
            raise InputError(
                f"language.toml has an unknown key for the normalizer: {error}."
            ) from None

    @cached_property
    def _changes(self) -> Memo[int, str]:
        return Memo()

    def _mend_hashtags(self, doc: Doc, orths: list[int]) -> None:
        """spaCy's own tokenizers part a hashtag from its mark."""
        for index in compress(range(len(doc) - 1), map(_HASH.__eq__, orths)):
            if kind_of(hashtag := doc[index : index + 2].text) is Kind.HASHTAG:
                doc[index + 1].norm_ = self.norms.of(hashtag)

    def _change(self, vocab: Vocab, orth: int) -> str:
        """The norm of a word type, or "" where the tokenizer's own will do."""
        text = vocab.strings[orth]
        norm = self.norms.of(text, self._correct_spelling)
        return "" if norm == text.lower() == vocab[orth].norm_ else norm


def norms_of(nlp: Language) -> Norms:
    return cast(Normalizer, nlp.get_pipe("objsent_normalizer")).norms


def _token_kind(token: Token) -> Kind:
    return kind_of(token.text)


Token.set_extension("objsent_kind", getter=_token_kind, force=True)
