"""Finding the questions in a post."""

from collections.abc import Sequence

from spacy.tokens import Doc

from objsent.text.kinds import Kind
from objsent.text.phrases import kind_at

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
    start, is_open = 0, False
    for place, word in enumerate(words):
        if word == opener and not is_open:
            start, is_open = place, True
        elif "?" in word or (is_open and (word == "." or word[0] == "!")):
            asked.update(range(start, place))
            start, is_open = place + 1, False
        elif not is_open:
            if word[0] in _DELIMITERS or kind_at(doc, tokens[place]) in _DELIMITING_KINDS:
                start = place + 1
            elif place and _follows_line_break(doc, tokens[place - 1], tokens[place]):
                start = place
    if is_open:
        asked.update(range(start, len(words)))
    return asked


def _follows_line_break(doc: Doc, previous: int, token: int) -> bool:
    return token > previous + 1 and "\n" in doc[previous + 1 : token].text
