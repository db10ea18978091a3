"""The files of posts in a folder or a zip file."""

import re
import zipfile
from collections.abc import Iterator

from objsent.errors import InputError
from objsent.sources.columns import Note
from objsent.sources.lines import File, suffix_of
from objsent.sources.text_files import JSON_SUFFIXES, TABLE_SUFFIXES

_SUFFIXES = (*JSON_SUFFIXES, *TABLE_SUFFIXES, ".txt", ".parquet", ".xlsx", ".xls", ".ods")
_X_ARCHIVE = re.compile(r"tweets?(?:-part\d+)?\.js")


def files_in(path: File, note: Note) -> list[File]:
    """The path itself if it is one file of posts. Of an X archive, only the posts are read."""
    if path.is_file():
        if suffix_of(path) != ".zip" or isinstance(path, zipfile.Path):
            return [path]
        path = _open_zip(path)
    elif not path.is_dir():
        return [path]
    files = sorted(_walk(path), key=_natural_order)
    if archived := [file for file in files if _X_ARCHIVE.fullmatch(file.name)]:
        return archived
    if others := [file for file in files if suffix_of(file) not in _SUFFIXES]:
        note(f"{path}: passed over {len(others):,} files of other kinds, such as {others[0].name}.")
    return [file for file in files if suffix_of(file) in _SUFFIXES]


def _open_zip(path: File) -> zipfile.Path:
    try:
        archive = zipfile.ZipFile(str(path))
    except zipfile.BadZipFile as error:
        raise InputError(f"{path} is damaged or cut short ({error}).") from None
    for member in archive.infolist():
        try:
            archive.open(member).close()
        except (RuntimeError, zipfile.BadZipFile) as error:
            raise InputError(f"{path} cannot be unpacked here ({error}).") from None
    return zipfile.Path(archive)


def _walk(folder: File) -> Iterator[File]:
    """Without hidden files, lock files, or marks such as Spark's _SUCCESS."""
    for child in folder.iterdir():
        if not child.name.startswith((".", "_", "~$")):
            yield from _walk(child) if child.is_dir() else [child]


def _natural_order(file: File) -> str:
    """Part 2 comes before part 10, and tweets.js before tweets-part1.js."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), str(file)).replace(".", " ")
