"""Polarities from labels as people write them."""

import math
import re
from collections.abc import Iterable, Mapping

from objsent.errors import InputError
from objsent.records import POLARITIES, Polarity

# The stems are Latin, so they also cover "positivo", "negativa" and "neutre".
_WORDS: dict[Polarity, re.Pattern[str]] = {
    "positive": re.compile(r"pos\.?|positi[vf]\w*|\+"),
    "negative": re.compile(r"neg\.?|n[eé]gati[vf]\w*|-"),
    "neutral": re.compile(r"neut?\.?|neutr\w*"),
}
# The scales that have one meaning, by their ends: below the middle is negative. Not 0 to 2, where
# 0 is negative in some corpora and neutral in others, nor 1 to 2 or 3, which may be a scale's part.
_SCALES = {(0, 1), (-1, 1), (-2, 2), (0, 4), (1, 5)}
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null"}  # as R, pandas and spreadsheets write a blank
_SHOWN = 8


def label_meanings(
    labels: Iterable[str], given: Mapping[Polarity, Iterable[str]]
) -> dict[str, Polarity]:
    """The polarity of each label but the blank ones. `given` holds those the user explained."""
    explained: dict[str | float, Polarity] = {}
    for polarity, names in given.items():
        for name in names:
            if explained.setdefault(_plain(name), polarity) != polarity:
                raise InputError(f"The label {name!r} was given two meanings.")
    plain = {label: _plain(label) for label in sorted(set(labels))}
    missing = _MISSING if "+" in plain.values() else _MISSING | {"-"}  # a lone dash is a blank
    plain = {label: v for label, v in plain.items() if v in explained or v not in missing}
    numbers = {value for value in plain.values() if isinstance(value, float)}
    # One explained number says that the scale may not be the usual one.
    usual = {} if numbers & explained.keys() else _scale(numbers)
    known = usual | explained
    meanings = {label: known.get(value) or _word(value) for label, value in plain.items()}
    if unknown := [repr(label[:30]) for label, meaning in meanings.items() if not meaning]:
        more = f" and {len(unknown) - _SHOWN:,} more" if unknown[_SHOWN:] else ""
        raise InputError(
            f"Cannot tell what these labels mean: {', '.join(unknown[:_SHOWN])}{more}. Explain "
            "each with --positive, --negative or --neutral, as in: --negative 0 --neutral 1 "
            "--positive 2. Leave a label blank for a post that has none."
        )
    return {label: meaning for label, meaning in meanings.items() if meaning}


def _plain(label: str) -> str | float:
    text = label.strip().casefold().replace("\N{MINUS SIGN}", "-")
    try:
        return number if math.isfinite(number := float(text.replace(",", "."))) else text
    except ValueError:
        return text


def _word(value: str | float) -> Polarity | None:
    return next((name for name in POLARITIES if _WORDS[name].fullmatch(str(value))), None)


def _scale(numbers: set[float]) -> dict[str | float, Polarity]:
    if not numbers or (min(numbers), max(numbers)) not in _SCALES:
        return {}
    middle = (min(numbers) + max(numbers)) / 2
    # A lopsided set such as 0, 1 and 4 may be two scales mixed.
    if not all(number.is_integer() and 2 * middle - number in numbers for number in numbers):
        return {}
    return {
        number: "positive" if number > middle else "negative" if number < middle else "neutral"
        for number in numbers
    }
