"""All the posts of one run, from its files or standard input."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from objsent.errors import InputError
from objsent.sources.columns import Columns, Note
from objsent.sources.folders import files_in
from objsent.sources.lines import File
from objsent.sources.posts import Post, read_posts

STANDARD_INPUT = Path("-")


class Inputs:
    """Can be read more than once, so that every row is checked before any time is spent."""

    def __init__(self, files: list[tuple[str, File]], columns: Columns, encoding: str) -> None:
        self.files = files  # each with the name that the user knows it by
        self._columns = columns
        self._encoding = encoding

    def read(self, note: Note) -> Iterator[Post]:
        """Among several files, a post without an id gets FILE:LINE."""
        for name, file in self.files:

            def renamed(message: object, name: str = name, file: File = file) -> str:
                return str(message).replace(str(file), name)

            posts = read_posts(file, self._columns, self._encoding, lambda m: note(renamed(m)))
            if self.files[1:]:
                posts = (p._replace(id=f"{name}:{p.line}") if p.id is None else p for p in posts)
            try:
                yield from posts
            except InputError as error:
                raise InputError(renamed(error)) from None


@contextmanager
def open_inputs(
    paths: Sequence[Path], columns: Columns, encoding: str, note: Note
) -> Iterator[Inputs]:
    """What can be read only once, such as a pipe, is first copied to a temporary file."""
    with tempfile.TemporaryDirectory(prefix="objsent-") as folder:
        files: list[tuple[str, File]] = []
        for path in paths:
            if path == STANDARD_INPUT or path.is_fifo():
                is_piped, copy = path == STANDARD_INPUT, Path(folder, f"{len(files)}{path.suffix}")
                source = nullcontext(sys.stdin.buffer) if is_piped else path.open("rb")
                with source as stream, copy.open("wb") as file:
                    shutil.copyfileobj(stream, file)
                files.append(("standard input" if is_piped else str(path), copy))
            else:
                files += [(_printable(file), file) for file in files_in(path, note)]
        yield Inputs(files, columns, encoding)


def _printable(file: File) -> str:
    """A file's name need not be valid text."""
    return str(file).encode(errors="surrogateescape").decode(errors="replace")
