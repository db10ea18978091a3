"""The files that `--out` writes."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from objsent.aggregation.rows import Row
from objsent.aggregation.tally import Tally
from objsent.atomic import replacing
from objsent.errors import InputError
from objsent.records import PostRecord

_POSTS, _OBJECTS, _TALLY = "posts.jsonl", "objects.csv", "tally.json"
_REASONS = 10
_COLUMNS: dict[str, Callable[[Row], object]] = {
    "object": lambda row: _as_text(row.object),
    "positive": lambda row: row.positive,
    "negative": lambda row: row.negative,
    "score": lambda row: round(row.score, 4),
    "level": lambda row: row.level,
    "net": lambda row: row.net,
    "low": lambda row: round(row.interval[0], 4),
    "high": lambda row: round(row.interval[1], 4),
    "uncertain": lambda row: str(row.uncertain).lower(),
    "kind": lambda row: row.kind,
    "key": lambda row: _as_text(row.key),
    "neutral": lambda row: row.neutral,
    "mentions": lambda row: row.mentions,
    "reach": lambda row: row.reach,
    "authors": lambda row: row.authors or "",
    "positive_reasons": lambda row: _reasons(row, "positive"),
    "negative_reasons": lambda row: _reasons(row, "negative"),
    "positive_example": lambda row: _example(row, "positive"),
    "negative_example": lambda row: _example(row, "negative"),
}
# JSON allows these raw, but `str.splitlines` and some editors end a line at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def check_outputs(folder: Path, inputs: Iterable[Path]) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out takes a folder, and {folder} is a file.")
    outputs = {(folder / name).resolve() for name in (_POSTS, _OBJECTS, _TALLY)}
    for path in inputs:
        if path.resolve() in outputs:
            raise InputError(f"--out {folder} would overwrite {path}. Choose another folder.")


@contextmanager
def posts_writer(folder: Path | None) -> Iterator[Callable[[PostRecord], object]]:
    if folder is None:
        yield lambda post: None
        return
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / _POSTS) as file:
        yield lambda post: file.write(json_line(post))


def json_line(post: PostRecord) -> str:
    return json.dumps(post, ensure_ascii=False).translate(_LINE_BREAKS) + "\n"


def write_tally(folder: Path, tally: Tally) -> None:
    with replacing(folder / _OBJECTS) as file:
        writer = csv.writer(file)
        writer.writerow(_COLUMNS)
        writer.writerows([cell(row) for cell in _COLUMNS.values()] for row in tally)
    tally.save(folder / _TALLY)


def _reasons(row: Row, sign: str) -> str:
    return _as_text(", ".join(f"{words} ({n})" for words, n in row.reasons[sign][:_REASONS]))


def _example(row: Row, sign: str) -> str:
    return _as_text(" ".join(row.examples[sign][0].text.split()) if row.examples[sign] else "")


def _as_text(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
