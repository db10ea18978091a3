"""A JSONL file of collected posts that survives being interrupted at any moment."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from objsent.atomic import replacing
from objsent.collectors.pages import CollectedPost
from objsent.collectors.search import Bookmark, Search
from objsent.errors import InputError

_FORMAT_VERSION = 1


def json_lines(posts: Iterable[CollectedPost]) -> bytes:
    return "".join(json.dumps(post, ensure_ascii=False) + "\n" for post in posts).encode()


class Journal:
    """Posts reach the disk before their bookmark, so at worst one page is fetched again."""

    def __init__(self, path: Path, search: Search) -> None:
        self._path, self._state_path = path, path.with_name(f"{path.name}.resume")
        self._search = {"network": search.network, "query": search.query, "lang": search.lang}
        self.bookmark = Bookmark()
        self.ids: set[str] = set()
        if path.exists() and path.stat().st_size:
            self.bookmark = self._read_bookmark()
            self._read_ids()
        else:
            self.save([], self.bookmark)

    def save(self, posts: list[CollectedPost], bookmark: Bookmark) -> None:
        with self._path.open("ab") as file:
            file.write(json_lines(posts))
            file.flush()
            os.fsync(file.fileno())
        state = {"version": _FORMAT_VERSION, "search": self._search, "bookmark": asdict(bookmark)}
        with replacing(self._state_path) as state_file:
            json.dump(state, state_file)
        self.bookmark = bookmark

    def _read_bookmark(self) -> Bookmark:
        try:
            state = json.loads(self._state_path.read_bytes())
            search, bookmark = state["search"], Bookmark(**state["bookmark"])
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            raise InputError(
                f"{self._path} exists, with no readable {self._state_path.name} to continue it "
                "from. Choose another --out."
            ) from None
        if search != self._search:
            lang = f"--lang {search['lang']}" if search["lang"] else "any language"
            raise InputError(
                f"{self._path} holds another search ({search['network']} {search['query']}, "
                f"{lang}). Choose another --out."
            )
        return bookmark

    def _read_ids(self) -> None:
        with self._path.open("r+b") as file:
            for number, line in enumerate(file, 1):
                try:
                    if line.strip():
                        self.ids.add(json.loads(line)["id"])
                except (ValueError, LookupError, TypeError):
                    if line.endswith(b"\n"):
                        raise InputError(f"{self._path}, line {number}: not a post.") from None
                    file.truncate(file.tell() - len(line))  # torn by a kill; it comes again
                    return
            if not line.endswith(b"\n"):
                file.write(b"\n")


@contextmanager
def open_journal(path: Path, search: Search) -> Iterator[Journal]:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file. Name one, such as posts.jsonl.")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(path.with_name(f".{path.name}.lock"), blocking=False):
            yield Journal(path, search)
    except Timeout:
        raise InputError(f"Another run is writing to {path}.") from None
