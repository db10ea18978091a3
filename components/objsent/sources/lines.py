"""A text file's lines, with an error that says where it is not text."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from objsent.errors import InputError

DEFAULT_ENCODING = "utf-8-sig"  # UTF-8, with or without a byte order mark
MAX_POST_LENGTH = 1_000_000  # characters; spaCy's own limit
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def read_lines(path: Path, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    """Lines keep their endings."""
    if not path.is_file():
        problem = "is not a regular file" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}.")
    number = 0
    try:
        with path.open(encoding=encoding, errors="surrogateescape", newline="") as file:
            for number, line in enumerate(file, 1):
                if _NOT_TEXT.search(line):
                    raise _not_text(path, number, encoding)
                yield line
    except UnicodeError:
        raise _not_text(path, number + 1, encoding) from None
    except LookupError:
        raise InputError(f"Unknown encoding {encoding!r}. Try utf-8, cp1252 or utf-16.") from None


def read_json_lines(path: Path, encoding: str = DEFAULT_ENCODING) -> Iterator[tuple[int, Any]]:
    """Yield (line number, value) for each line that is not blank."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip():
            try:
                yield number, json.loads(line.removeprefix("\ufeff"), strict=False)
            except (ValueError, RecursionError) as error:
                raise InputError(
                    f"{path}, line {number}: not valid JSON ({getattr(error, 'msg', error)}). "
                    "Each line must hold one whole JSON object."
                ) from None


def _not_text(path: Path, line: int, encoding: str) -> InputError:
    return InputError(
        f"{path}, line {line}: not {encoding.removesuffix('-sig').upper()} text, or it holds a NUL "
        "character. Save it as UTF-8 CSV, JSONL or text. For posts you can instead name the "
        "encoding: --encoding cp1252 for Excel's CSV, --encoding utf-16 for its Unicode text."
    )
