"""Corpus readers for `spacy train`."""

import gc
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from objsent.annotations import LABELS
from objsent.errors import InputError
from objsent.labels.files import read_labels
from objsent.records import PostRecord
from objsent.sources.lines import read_lines

Corpus = Callable[[Language], Iterable[Example]]
_SPELLING = re.compile(r" \w+|[^\w\s]")


def make_example(nlp: Language, post: PostRecord) -> Example:
    """Labels stay in characters, so they do not depend on the tokenizer that will be trained."""
    reference = nlp.make_doc(post["text"])
    reference.user_data[LABELS] = post
    return Example(nlp.make_doc(post["text"]), reference)


@registry.readers("objsent.Posts.v1")
def make_posts_reader(path: Path) -> Corpus:
    """One file of labels in any format, in order."""
    return lambda nlp: (make_example(nlp, post) for post in read_labels(Path(path)))


@registry.readers("objsent.Mixture.v1")
def make_mixture_reader(folder: Path, shares: dict[str, float], seed: int) -> Corpus:
    """An endless shuffled stream, which draws from `folder/NAME.jsonl` by NAME's share.

    An empty file's share goes to the others.
    """

    def read(nlp: Language) -> Iterator[Example]:
        rng = random.Random(seed)
        paths = {Path(folder) / f"{name}.jsonl": share for name, share in shares.items() if share}
        paths = {path: share for path, share in paths.items() if any(read_lines(path))}
        if not paths:
            raise InputError(f"{folder} has no posts in {', '.join(shares)}.")
        streams = [_shuffled(path, rng) for path in paths]
        while True:
            for stream in rng.choices(streams, list(paths.values()), k=1000):
                yield make_example(nlp, next(stream))

    return read


def spellings_in(folder: str | None) -> Counter[str]:
    """The words of a folder of training files, each after a space, and their punctuation."""
    files = sorted(Path(folder).glob("*.jsonl")) if folder else []
    texts = {post["text"] for path in files for post in read_labels(path)}
    return Counter(word for text in sorted(texts) for word in _SPELLING.findall(f" {text}"))


def _shuffled(path: Path, rng: random.Random) -> Iterator[PostRecord]:
    posts = list(read_labels(path))
    gc.freeze()  # or the collector walks them all, over and over, while training
    while True:
        rng.shuffle(posts)
        yield from posts
