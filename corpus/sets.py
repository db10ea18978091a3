"""Which public files make up a set, and what each set may be used for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from objsent.records import PostRecord

SetReader = Callable[[Path], Iterator[PostRecord]]


@dataclass(frozen=True)
class PublicSet:
    reader: SetReader
    patterns: tuple[str, ...]

    def read(self, assets: Path) -> Iterator[PostRecord]:
        for pattern in self.patterns:
            paths = sorted(assets.glob(pattern))
            if not paths:
                raise SystemExit(f"{assets / pattern} is missing. Run `spacy project run fetch`.")
            for path in paths:
                yield from self.reader(path)


@dataclass(frozen=True)
class Sources:
    """One language's public sets, by name."""

    # Texts for our own labels and for distillation, with the post polarity that people gave them.
    pools: Mapping[str, PublicSet] = field(default_factory=dict)
    review_pools: tuple[str, ...] = ()  # those of them that are sentences of reviews
    objects: Mapping[str, PublicSet] = field(default_factory=dict)  # marked by people
    targets: Mapping[str, PublicSet] = field(default_factory=dict)  # judged by people
    dev: Mapping[str, PublicSet] = field(default_factory=dict)
    test: Mapping[str, PublicSet] = field(default_factory=dict)
    # A benchmark's own training file, for comparing with papers.
    benchmarks: Mapping[str, PublicSet] = field(default_factory=dict)


def public_set(lang: str, reader: SetReader, *patterns: str) -> PublicSet:
    return PublicSet(reader, tuple(f"{lang}/{pattern}" for pattern in patterns))


def sources_of(lang: str) -> Sources:
    """Those of `sets_LANG.py`. A language without that file trains on the user's labels alone."""
    module = f"corpus.sets_{lang}"
    sources: Sources = import_module(module).SOURCES if find_spec(module) else Sources()
    return sources
