"""Finding the questions in a post."""

from collections.abc import Sequence

from spacy.tokens import Doc

from objsent.text.kinds import Kind
from objsent.text.reading import kind_at

_DELIMITERS = ".,;:!¡("
_DELIMITING_KINDS = (Kind.EMOJI, Kind.EMOTICON)


def question_words(doc: Doc, words: list[str], tokens: Sequence[int], opener: str) -> set[int]:
    """The places of the words from each `opener`, or else the last delimiter, to a question mark.

    A question that is opened and never closed ends with its sentence.
    """
    asked: set[int] = set()
    text = "".join(words)
    if "?" not in text and not (opener and opener in text):
        return asked
    free = 0  # the first word after the last question
    opened = None
    for place, word in enumerate(words):
        if opened is None and word == opener:
            opened = place
        elif "?" in word or (opened is not None and (word == "." or word[0] == "!")):
            start = _clause_start(doc, words, tokens, free, place) if opened is None else opened
            asked.update(range(start, place))
            free, opened = place + 1, None
    if opened is not None:
        asked.update(range(opened, len(words)))
    return asked


def _clause_start(doc: Doc, words: list[str], tokens: Sequence[int], first: int, end: int) -> int:
    for place in range(end - 1, first - 1, -1):
        token, following = tokens[place], tokens[place + 1]
        if (
            words[place][0] in _DELIMITERS
            or kind_at(doc, token) in _DELIMITING_KINDS
            or (following > token + 1 and "\n" in doc[token + 1 : following].text)
        ):
            return place + 1
    return first
