"""The files that `--out` writes. They are made aside, and replace the earlier ones together."""

import csv
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from objsent.aggregation.groups import group_table
from objsent.aggregation.rows import Row
from objsent.aggregation.tally import Tally
from objsent.cli.polarities import polarity_table
from objsent.errors import InputError
from objsent.records import PostRecord
from objsent.report.page import write_report
from objsent.runs.chunks import to_lines

_POSTS, _OBJECTS, _TALLY = "posts.jsonl", "objects.csv", "tally.json"
_REPORT, _GROUPS, _POLARITY = "report.html", "groups.csv", "polarity.csv"
# Not every run writes these. One that is left over is known as ours by what is near its start.
_OCCASIONAL = {
    _GROUPS: b"object,group,positive,negative,",
    _POLARITY: b"group,posts,positive,negative,",
    _REPORT: b"objsent report</title>",
}
_NAMES = (_OBJECTS, *_OCCASIONAL, _TALLY, _POSTS)
_UNFINISHED = ".objsent-unfinished"
_REASONS = 10
_COLUMNS: dict[str, Callable[[Row], object]] = {
    "object": lambda row: row.object,
    "positive": lambda row: row.positive,
    "negative": lambda row: row.negative,
    "score": lambda row: round(row.score, 4),
    "level": lambda row: row.level,
    "net": lambda row: row.net,
    "low": lambda row: round(row.interval[0], 4),
    "high": lambda row: round(row.interval[1], 4),
    "uncertain": lambda row: str(row.uncertain).lower(),
    "kind": lambda row: row.kind,
    "key": lambda row: row.key,
    "neutral": lambda row: row.neutral,
    "mentions": lambda row: row.mentions,
    "reach": lambda row: row.reach,
    "authors": lambda row: row.authors or "",
    "positive_reasons": lambda row: _reasons(row, "positive"),
    "negative_reasons": lambda row: _reasons(row, "negative"),
    "positive_example": lambda row: _example(row, "positive"),
    "negative_example": lambda row: _example(row, "negative"),
}


class Outputs:
    def __init__(self, folder: Path, fingerprint: str) -> None:
        self._folder = folder
        self._aside = folder / _UNFINISHED / "new"
        self.draft = folder / _UNFINISHED / f"{fingerprint}.jsonl"
        shutil.rmtree(self._aside, ignore_errors=True)
        self._aside.mkdir()

    def write_tally(self, tally: Tally) -> None:
        rows = ([cell(row) for cell in _COLUMNS.values()] for row in tally)
        _write_csv(self._aside / _OBJECTS, [_COLUMNS], rows)
        tally.save(self._aside / _TALLY)

    def write_report(self, tally: Tally, title: str, by: str) -> None:
        write_report(self._aside / _REPORT, tally, title, by)
        if tally.groups:
            _write_csv(self._aside / _GROUPS, group_table(tally))

    def write_polarities(self, counts: Counter[tuple[str, str]]) -> None:
        _write_csv(self._aside / _POLARITY, polarity_table(counts))

    def publish(self) -> list[str]:
        """Returns the files' names."""
        made = {path.name: path for path in self._aside.iterdir()} | {_POSTS: self.draft}
        for path in made.values():
            with path.open("ab") as file:
                os.fsync(file.fileno())
        for name in _NAMES:
            if name in made:
                made[name].replace(self._folder / name)
            elif _is_ours(self._folder / name):
                (self._folder / name).unlink()
        return [name for name in _NAMES if name in made]


def check_outputs(folder: Path, inputs: Iterable[Path]) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out takes a folder, and {folder} is a file.")
    outputs = {(folder / name).resolve() for name in _NAMES}
    for path in inputs:
        if path.resolve() in outputs:
            raise InputError(f"--out {folder} would overwrite {path}. Choose another folder.")


@contextmanager
def open_outputs(folder: Path, fingerprint: str) -> Iterator[Outputs]:
    """If the block does not finish, the draft of posts.jsonl stays for the next run."""
    from filelock import FileLock, Timeout

    (folder / _UNFINISHED).mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / _UNFINISHED / "lock", timeout=2):
            yield Outputs(folder, fingerprint)
    except Timeout:
        raise InputError(f"Another run is writing to {folder}. Wait, or choose another.") from None
    shutil.rmtree(folder / _UNFINISHED, ignore_errors=True)


def json_line(post: PostRecord) -> str:
    return to_lines([post]).decode()


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _OCCASIONAL[path.name] in file.read(4096)


def _write_csv(path: Path, *parts: Iterable[Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(map(_as_text, row) for rows in parts for row in rows)


def _reasons(row: Row, sign: str) -> str:
    return ", ".join(f"{words} ({n})" for words, n in row.reasons[sign][:_REASONS])


def _example(row: Row, sign: str) -> str:
    examples = row.examples[sign]
    return " ".join(examples[0].text.split()) if examples else ""


def _as_text(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
