"""Saving and loading, written once for every component."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import srsly

Files = dict[str, bytes]


class Stored:
    """A component whose state is a few named files."""

    def dump(self) -> Files:
        raise NotImplementedError

    def restore(self, files: Files) -> None:
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        data: bytes = srsly.msgpack_dumps(self.dump())
        return data

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.restore(srsly.msgpack_loads(data))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, data in self.dump().items():
            (Path(path) / name).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.restore(read_files(Path(path)))
        return self


class StoredData(Stored):
    """A component whose state is JSON data, read on first use from the source in its config."""

    def __init__(self, *source: str | None) -> None:
        self._source = list(source)
        self._data: dict[str, Any] | None = None

    def read_source(self) -> dict[str, Any]:
        raise NotImplementedError

    @property
    def data(self) -> dict[str, Any]:
        if self._data is None:
            self._data = self.read_source()
        return self._data

    def dump(self) -> Files:
        return {"data.json": srsly.json_dumps({"source": self._source, **self.data}).encode()}

    def restore(self, files: Files) -> None:
        data = srsly.json_loads(files["data.json"])
        # `spacy.load(..., config=...)` may name another source than the one that was saved.
        if data.pop("source") == self._source:
            self._data = data
            for name, member in vars(type(self)).items():
                if isinstance(member, cached_property):  # derived from the old data
                    vars(self).pop(name, None)


def read_files(folder: Path) -> Files:
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
