"""Expanding the starred words of a lexicon's entries into their inflected forms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product

from objsent.errors import InputError
from objsent.extras import require_extra
from objsent.text.phrases import GAP

STAR = "*"
_STARRED = re.compile(r"(?<!\S)([^\W\d_]+)\*(?![^\s,])")
MAX_FORMS = 10_000  # of one entry


def lemma_dictionary(lang: str) -> Mapping[str, str]:
    """Each known form's lemma."""
    require_extra("lexicon", "Expanding inflections", "simplemma")
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory().get_dictionary(lang)
    except ValueError:
        raise InputError(
            f"simplemma has no dictionary for {lang!r}. List each form, without {STAR}."
        ) from None


def starred(entries: Iterable[str]) -> set[str]:
    return {word.lower() for entry in entries for word in _STARRED.findall(entry)}


def unstarred(entry: str) -> str:
    return _STARRED.sub(r"\1", entry)


def inflect(
    lemmas: set[str], lang: str, endings: Mapping[str, Sequence[str]], in_use: set[str]
) -> dict[str, list[str]]:
    """The forms of each lemma: the dictionary's, and those by `endings` that it or `in_use` has.

    The endings reach slang, diminutives and the forms that the dictionary files elsewhere.
    """
    if not lemmas:
        return {}
    dictionary = lemma_dictionary(lang)
    forms = defaultdict(set)
    for form, lemma in dictionary.items():
        if lemma in lemmas:
            forms[lemma].add(form.lower())
    for lemma in lemmas:
        ending = max(filter(lemma.endswith, endings), key=len, default="")
        guesses = (lemma.removesuffix(ending) + other for other in endings.get(ending, ()))
        forms[lemma].update(guess for guess in guesses if guess in in_use or guess in dictionary)
    return {lemma: sorted({lemma, *forms[lemma]}) for lemma in lemmas}


def expand(entry: str, forms: Mapping[str, Sequence[str]]) -> list[str]:
    """`valer* la pena` is `vale la pena`, `valió la pena` and so on."""
    if entry.startswith(f"{GAP} "):
        raise InputError(f"{entry!r} would never match. A pattern must start with a word.")
    parts = _STARRED.split(entry)  # every second one is a starred word
    choices = [forms[part.lower()] if at % 2 else [part] for at, part in enumerate(parts)]
    spellings = list(map("".join, islice(product(*choices), MAX_FORMS + 1)))
    if len(spellings) > MAX_FORMS:
        raise InputError(f"{entry!r} has over {MAX_FORMS:,} forms. Star fewer of its words.")
    return spellings
