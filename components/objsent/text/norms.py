"""The normal form of one token."""

import html
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import regex

from objsent.text.kinds import EMOTICONS, PATTERNS, Kind, kind_of
from objsent.text.spelling import Speller

_CAMEL_PART = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{L}--\p{Lu}]+|\d+", regex.V1)
_EMOJI_MODIFIER = regex.compile(r"[\ufe0e\ufe0f\p{Emoji_Modifier}]")
_PART = regex.compile("|".join(PATTERNS.values()), regex.V1)
_REPEAT = regex.compile(r"(.)\1{3,}")
_STRAIGHT_QUOTES = str.maketrans("’‘`´“”", "''''\"\"")


@dataclass
class Norms:
    """The fields after `words` are the keys of language.toml's normalizer table."""

    lang: str
    words: Sequence[str]
    link: str = "link"
    emoticons: dict[str, str] = field(default_factory=dict)
    abbreviations: dict[str, str] = field(default_factory=dict)
    corrections: dict[str, str] = field(default_factory=dict)
    expressions: dict[str, str] = field(default_factory=dict)
    optional_accents: str = ""
    sounds: Sequence[Sequence[str]] = ()
    stretched_length: int = 2
    retokenize: bool = False

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.words, self.optional_accents, self.sounds, self.stretched_length)

    @cached_property
    def _expressions(self) -> dict[str, regex.Pattern[str]]:
        return {name: regex.compile(pattern) for name, pattern in self.expressions.items()}

    def of(self, token: str, correct_spelling: bool = True) -> str:
        """Lower-case words, separated by single spaces."""
        if token.isascii() and token.isalpha() and token[-1] != "D":  # plain, and not "xD"
            return self._word(token.lower(), correct_spelling and token.islower())
        if self.retokenize and token[0].isalnum() and len(parts := _PART.findall(token)) > 1:
            norms = (self._of_one(part, correct_spelling) for part in parts)
            return " ".join(" ".join(norms).split()) or " "
        return self._of_one(token, correct_spelling)

    def _of_one(self, token: str, correct_spelling: bool) -> str:
        kind = kind_of(token)
        if kind is Kind.SPACE:
            return " "
        if kind is Kind.URL:
            return self.link
        if kind is Kind.EMOJI:
            return self._describe(token)
        if kind is Kind.EMOTICON:
            name = next(n for n, pattern in EMOTICONS.items() if regex.fullmatch(pattern, token))
            return self.emoticons.get(name, token.lower())
        if token.lower() in self.abbreviations:  # before "nº" can become "no"
            return self.abbreviations[token.lower()]
        text = unicodedata.normalize("NFKC", html.unescape(token).translate(_STRAIGHT_QUOTES))
        if kind in (Kind.HASHTAG, Kind.MENTION):
            parts = [part.lower() for part in _CAMEL_PART.findall(text)]
            if kind is Kind.HASHTAG:
                shortened = map(self.speller.shorten, parts)
                words = [word for part in shortened for word in self.speller.split(part)]
                parts = [self.abbreviations.get(word, word) for word in words]
            return " ".join(parts) or text
        if kind is Kind.PUNCTUATION:
            return _REPEAT.sub(r"\1\1\1", text).strip() or token
        # A capital may mark a name, which no word list can vouch for.
        return self._word(text.lower(), correct_spelling and text.islower())

    def _word(self, word: str, correct_spelling: bool) -> str:
        for name, expression in self._expressions.items():
            if expression.fullmatch(word):
                return name
        word = self.speller.shorten(word)
        if word in self.abbreviations:
            return self.abbreviations[word]
        if correct_spelling:
            return self.corrections.get(word) or self.speller.correct(word)
        return word

    def _describe(self, token: str) -> str:
        import emoji  # loads its tables on import

        bare = _EMOJI_MODIFIER.sub("", token)
        language = self.lang if self.lang in emoji.LANGUAGES else "en"
        name = emoji.demojize(bare, delimiters=(" ", " "), language=language)
        return " ".join(regex.findall(r"[^\W_]+", name.lower())) or token
