"""A file's text, unpacked and decoded, with an error that says where it is not text."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast

from objsent.errors import InputError

File = Path | zipfile.Path
MAX_POST_LENGTH = 1_000_000  # characters; spaCy's own limit
MAX_RECORD_LENGTH = 100_000_000  # characters in a line or a JSON value
_BLOCK = 200_000  # bytes that the detector looks at
_UTF_8 = "utf-8-sig"  # with or without a byte order mark
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WESTERN = ("cp1252", "iso8859-1")
# The detector confuses these with the Western ones, so they are only suggested.
_DOUBTFUL = ("mac-roman", "cp1251", "cp932", "cp949", "gb18030")
_UTF_8_BYTES = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]|\xf0\x9f[\x80-\xbf]{2}")


class CodePage(str):
    """An encoding that was guessed, and in which any bytes would pass for text."""


@contextmanager
def open_bytes(path: File) -> Iterator[IO[bytes]]:
    if not path.is_file():
        problem = "is not a regular file" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}.")
    try:
        with path.open("rb") as file:
            is_gzip = file.read(2) == b"\x1f\x8b"
            file.seek(0)
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if is_gzip else file
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is damaged or cut short ({error}).") from None


def suffix_of(path: File) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def find_encoding(path: File) -> str:
    """Judged by the first stretch that is not ASCII."""
    with open_bytes(path) as file:
        blocks = iter(partial(file.read, _BLOCK), b"")
        sample = next((block for block in blocks if not block.isascii() or 0 in block), b"")
    if not sample:
        return _UTF_8
    import chardet

    choices = (*_UNICODE, *_WESTERN, *_DOUBTFUL)
    guess = chardet.detect(
        sample, include_encodings=choices, prefer_superset=True, compat_names=False
    )["encoding"]
    if guess in (None, "utf-8") or (guess not in _UNICODE and _UTF_8_BYTES.search(sample)):
        return _UTF_8  # a stray byte is then reported, and the rest is not garbled
    if guess in _DOUBTFUL:
        raise InputError(
            f"{path} is not UTF-8, and its encoding is unclear. Save it as UTF-8 or name the "
            f"encoding: perhaps --encoding {guess}, or --encoding cp1252 for Excel's CSV."
        )
    return CodePage(guess) if guess in _WESTERN else str(guess)


def read_lines(path: File, encoding: str = "") -> Iterator[str]:
    """Lines keep their endings."""
    for number, line in enumerate(read_pieces(path, encoding, MAX_RECORD_LENGTH), 1):
        if len(line) >= MAX_RECORD_LENGTH - 1:
            raise InputError(f"{path}, line {number}: over {MAX_RECORD_LENGTH:,} characters.")
        yield line


def read_pieces(path: File, encoding: str, size: int) -> Iterator[str]:
    """Lines, with those longer than `size` in several pieces."""
    encoding = encoding or find_encoding(path)
    is_guess = isinstance(encoding, CodePage)
    line, starts_line = 1, True
    with open_bytes(path) as file:
        try:
            text = io.TextIOWrapper(file, encoding, "surrogateescape", newline="")
        except LookupError:
            raise InputError(f"Unknown encoding {encoding!r}. Try utf-8 or cp1252.") from None
        try:
            while piece := text.readline(size):
                if "\0" in piece:
                    raise InputError(f"{path}, line {line}: not text: it holds a NUL character.")
                if not piece.isascii():
                    piece.encode()  # fails on a byte that was not decoded
                    if is_guess and _UTF_8_BYTES.search(piece.encode(encoding)):
                        raise UnicodeError
                # Files that were joined end to end each bring their byte order mark.
                yield piece.removeprefix("\ufeff") if starts_line else piece
                starts_line = len(piece) < size
                line += starts_line
        except UnicodeError:
            raise InputError(
                f"{path}, line {line}: not {encoding.removesuffix('-sig').upper()} text. The file "
                "may mix encodings: save it as UTF-8, or name its encoding with --encoding."
            ) from None
