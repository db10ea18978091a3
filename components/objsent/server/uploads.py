"""An uploaded file: checked whole before any of its posts is stored."""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from starlette.exceptions import HTTPException

from objsent.errors import InputError
from objsent.server import limits
from objsent.sources.columns import Columns, ignore_note
from objsent.sources.folders import files_in
from objsent.sources.lines import open_bytes
from objsent.sources.posts import Post, read_posts

_OPTION = re.compile(r"(?<!\S)--(\w+-column|encoding|sheet|date-order|newer)\b")


def with_api_names(message: str) -> str:
    """Messages are written for the command line: `--text-column` is `text_column` here."""
    return _OPTION.sub(lambda option: option[1].replace("-", "_"), message)


class Upload:
    def __init__(self, folder: Path, name: str, columns: Columns, encoding: str) -> None:
        self._name, self._columns, self._encoding = name, columns, encoding
        folder.mkdir(exist_ok=True)
        # Of the client's name, only the endings that tell the format are trusted.
        endings = re.search(r"(\.[A-Za-z0-9]{1,8}){0,2}\Z", name)
        self.path = Path(tempfile.mkdtemp(dir=folder)) / f"upload{endings[0] if endings else ''}"
        self.notes: list[str] = []

    def check(self) -> int:
        """Returns the number of posts."""
        posts = characters = 0
        try:
            self._check_unpacked_size()
            for post in read_posts(self.path, self._columns, self._encoding, self._note):
                posts, characters = posts + 1, characters + len(post.text)
                _check_size(characters)  # Parquet and workbooks store a repeated text once
                if posts > limits.FILE_POSTS:
                    raise HTTPException(413, f"The file has over {limits.FILE_POSTS:,} posts.")
        except InputError as error:
            raise InputError(self._reworded(str(error))) from None
        if not posts:
            raise InputError(f"No posts in {self._name}.")
        return posts

    def posts(self) -> Iterator[Post]:
        return read_posts(self.path, self._columns, self._encoding, ignore_note)

    def discard(self) -> None:
        shutil.rmtree(self.path.parent, ignore_errors=True)

    def _check_unpacked_size(self) -> None:
        size = 0
        for path in files_in(self.path, ignore_note):
            with open_bytes(path) as file:
                while piece := file.read(limits.MEGABYTE):
                    _check_size(size := size + len(piece))
                with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as workbook:
                    _check_size(size + sum(part.file_size for part in workbook.infolist()))

    def _note(self, note: str) -> None:
        self.notes.append(self._reworded(note))

    def _reworded(self, message: str) -> str:
        return with_api_names(message).replace(str(self.path), self._name)


def _check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        limit = f"{limits.FILE_BYTES / limits.MEGABYTE:g} MB"
        raise HTTPException(413, f"Unpacked, the file is over {limit}. Use objsent analyze.")
