"""A file of named targets."""

import json
from pathlib import Path

from objsent.errors import InputError
from objsent.sources.delimited import read_rows
from objsent.sources.lines import read_lines

_HEADERS = ("name", "target", "targets")


def read_targets(path: Path) -> dict[str, list[str]]:
    """JSON, `{"Apple": ["@apple", "AAPL"]}`, or a row for each target: `Apple, @apple, AAPL`."""
    content = "".join(read_lines(path))
    is_json = path.suffix.lower() == ".json" or content.lstrip().startswith("{")
    targets = _from_json(path, content) if is_json else _from_rows(path)
    if not targets:
        raise InputError(f"{path} names no targets.")
    return targets


def _from_rows(path: Path) -> dict[str, list[str]]:
    rows = [(line, [cell.strip() for cell in cells]) for line, cells in read_rows(path)]
    for index, (_, cells) in enumerate(rows):
        header = [cell.lower() for cell in cells]
        names = [i for i, cell in enumerate(header) if cell in _HEADERS]
        aliases = [i for i, cell in enumerate(header) if cell.startswith("alias")]
        # Without an alias column beside it, "Target" may be the shop.
        if names and (aliases or (index == 0 and header == ["name"])):
            wanted = [names[0], *aliases, *range(len(header), max(len(row) for _, row in rows))]
            rows = [(n, [row[i] for i in wanted if i < len(row)]) for n, row in rows[index + 1 :]]
            break
    targets: dict[str, list[str]] = {}
    for line, cells in rows:
        name = cells[0] if cells else ""
        if not name or name.endswith(":") or name.startswith("- ") or ": " in name:
            raise InputError(f"{path}, line {line}: write a target as Name, alias, alias.")
        parts = (part.strip() for cell in cells[1:] for part in cell.split(","))
        targets.setdefault(name, []).extend(filter(None, parts))
    return targets


def _from_json(path: Path, content: str) -> dict[str, list[str]]:
    try:
        data = json.loads(content)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from None
    if isinstance(data, list) and all(isinstance(name, str) for name in data):
        return {name: [] for name in data}
    if isinstance(data, dict) and all(
        isinstance(aliases, list) and all(isinstance(alias, str) for alias in aliases)
        for aliases in data.values()
    ):
        return data
    raise InputError(f'{path}: expected names with lists of aliases: {{"Apple": ["@apple"]}}.')
