"""Lexicon files. Each reader yields (entry, weight), with weights from -3 to 3."""

import csv
import math
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from objsent.atomic import replacing
from objsent.errors import InputError

Entries = Iterator[tuple[str, float]]
MAX_WEIGHT = 3.0
_TITLE_ROWS = 20  # how far down a header may be


def read_lexicon(path: Path, format: str = "csv", keep_zeros: bool = False) -> dict[str, float]:
    if format not in _READERS:
        raise InputError(f"Unknown lexicon format {format!r}. Choose from {', '.join(_READERS)}.")
    try:
        entries = {
            entry: weight for entry, weight in _READERS[format](path) if weight or keep_zeros
        }
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read the lexicon {error.filename}: {error.strerror}.") from None
    except (KeyError, ValueError) as error:
        raise InputError(f"{path} is not a lexicon in the {format} format ({error}).") from None
    if not any(entries.values()):
        raise InputError(f"{path} holds no weighted entries in the {format} format.")
    return entries


def write_lexicon(path: Path, weights: Mapping[str, float]) -> None:
    write_entries(path, ("entry", "weight"), ((e, f"{weight:g}") for e, weight in weights.items()))


def write_entries(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as file:
        file.write("\N{BYTE ORDER MARK}")  # or a spreadsheet would garble the accents
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def _read_csv(path: Path) -> Entries:
    """Rows of entry and weight. Under a header with those two names, they may be any columns."""
    from objsent.sources.delimited import read_rows

    rows = list(read_rows(path))
    entry_column, weight_column, first = 0, 1, 0
    for index, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        names = [cell.strip().lower() for cell in cells]
        if "entry" in names and "weight" in names:
            entry_column, weight_column, first = (
                names.index("entry"),
                names.index("weight"),
                index + 1,
            )
    for index, (line, cells) in enumerate(rows[first:], first):
        try:
            entry = " ".join(unicodedata.normalize("NFC", cells[entry_column]).split())
            weight = float(cells[weight_column].replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except (IndexError, ValueError):
            if index == 0:  # a header with other names
                continue
            entry, weight = "", math.nan
        if not math.isfinite(weight) or not entry:
            raise InputError(f"{path}, line {line}: expected a word or phrase, then its weight.")
        yield entry, weight


def _read_hu_liu(folder: Path) -> Entries:
    for name, weight in (("positive", 2.0), ("negative", -2.0)):
        for line in _lines(folder / f"{name}-words.txt", ";", "latin-1"):
            yield line, weight


def _read_mpqa(path: Path) -> Entries:
    for line in _lines(path, "#"):
        fields = dict(field.split("=", 1) for field in line.split() if "=" in field)
        sign = {"positive": 1, "negative": -1}.get(fields["priorpolarity"], 0)
        yield fields["word1"], sign * (2.0 if fields["type"] == "strongsubj" else 1.0)


def _read_sentiwordnet(path: Path) -> Entries:
    """A word's senses are averaged, each weighted by the inverse of its rank."""
    senses = defaultdict(list)
    for line in _lines(path, "#"):
        _, _, positive, negative, terms = line.split("\t")[:5]
        for term in terms.split():
            word, rank = term.rsplit("#", 1)
            senses[word].append((float(positive) - float(negative), 1 / int(rank)))
    for word, scores in senses.items():
        mean = sum(score * share for score, share in scores) / sum(share for _, share in scores)
        yield word.replace("_", " "), round(MAX_WEIGHT * mean, 2)


def _read_vader(path: Path) -> Entries:
    for line in _lines(path):
        entry, valence = line.split("\t")[:2]
        yield entry, round(float(valence) * MAX_WEIGHT / 4, 2)


def _lines(path: Path, comment: str | tuple[()] = (), encoding: str = "utf-8-sig") -> Iterator[str]:
    lines = map(str.strip, path.read_text(encoding=encoding).splitlines())
    return (line for line in lines if line and not line.startswith(comment))


_READERS: dict[str, Callable[[Path], Entries]] = {
    "csv": _read_csv,
    "hu-liu": _read_hu_liu,
    "mpqa": _read_mpqa,
    "sentiwordnet": _read_sentiwordnet,
    "vader": _read_vader,
}
