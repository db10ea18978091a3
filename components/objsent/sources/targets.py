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
    targets: dict[str, list[str]] = {}
    if path.suffix.lower() == ".json" or content.lstrip().startswith("{"):
        targets = _from_json(path, content)
    else:
        for index, (line, cells) in enumerate(read_rows(path)):
            name, *aliases = filter(None, map(str.strip, cells))
            if name.endswith(":") or name.startswith("- ") or ": " in name or " = " in name:
                raise InputError(f"{path}, line {line}: write a target as Name, alias, alias.")
            if (
                index
                or name.lower() not in _HEADERS
                or not all("alias" in a.lower() for a in aliases)
            ):
                names = (part.strip() for alias in aliases for part in alias.split(","))
                targets.setdefault(name, []).extend(filter(None, names))
    if not targets:
        raise InputError(f"{path} names no targets.")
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
