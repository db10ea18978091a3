"""A classifier's files: JSON, and plain arrays that numpy reads without pickle."""

import io
import json
import zlib
from typing import Any, NamedTuple, TypeVar
from zipfile import BadZipFile

import numpy as np

from objsent.classifiers.terms import Arrays
from objsent.errors import InputError

FORMAT = 1
_FACTS, _ARRAYS = "classifier.json", "arrays.npz"
Part = TypeVar("Part")


class Learned(NamedTuple):
    facts: dict[str, Any]
    parts: dict[str, Arrays]

    def part(self, name: str, kind: type[Part]) -> Part:
        return kind(**self.parts[name])


def dump_learned(learned: Learned) -> dict[str, bytes]:
    arrays: dict[str, Any] = {
        f"{part}.{name}": array
        for part, named in learned.parts.items()
        for name, array in named.items()
    }
    np.savez_compressed(archive := io.BytesIO(), **arrays)
    facts = json.dumps({"format": FORMAT, **learned.facts}, indent=2)
    return {_FACTS: facts.encode(), _ARRAYS: archive.getvalue()}


def read_learned(files: dict[str, bytes], component: str) -> Learned:
    parts: dict[str, Arrays] = {}
    try:
        facts = json.loads(files[_FACTS])
        if (found := facts.pop("format")) == FORMAT:
            for key, array in np.load(io.BytesIO(files[_ARRAYS]), allow_pickle=False).items():
                part, name = key.split(".")
                parts.setdefault(part, {})[name] = array
            return Learned(facts, parts)
    except (KeyError, ValueError, EOFError, BadZipFile, zlib.error) as error:
        raise InputError(f"The files of {component} are damaged ({error}).") from None
    raise InputError(
        f"{component} was saved in format {found}, and this objsent reads format {FORMAT}. "
        "Upgrade objsent."
    )
