"""Assembling the training, dev and test files, with no held-out post in any training file."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from corpus.reviews import sentences
from corpus.sets import BENCHMARK_TRAIN, DEV, POOLS, TEST, TRAIN, PublicSet
from corpus.standoff import LABELS, read_standoff
from corpus.text import leak_key, text_hash
from corpus.written import read_written
from objsent.records import PostRecord
from objsent.training.augmentation import flip_polarity, join_posts, swap_objects

Sets = dict[str, list[PostRecord]]
_REVIEW_OBJECTS = ("aste", "semeval14", "opener")
_OTHER_TARGETS = ("mams", "tsa-md", "dong", "election", "dmaste")


def build_corpus(assets: Path | None, own: Sequence[PostRecord] = ()) -> dict[str, Sets]:
    """Returns {split: {name: posts}}. Without `assets`, the sets that need them are empty."""
    pools, public, dev, test, benchmarks = (
        _read(sets, assets) for sets in (POOLS, TRAIN, DEV, TEST, BENCHMARK_TRAIN)
    )
    pool = {text_hash(post["text"]): post for posts in pools.values() for post in posts}
    texts = {hash: post["text"] for hash, post in pool.items()}
    ours = {
        path.stem: list(read_standoff(path, texts)) if assets else []
        for path in LABELS.glob("en/*.jsonl")
    }
    written = list(read_written(LABELS / "en" / "written.txt"))
    own_test, own_dev, own_train = _split(own if own or assets else written)
    dev |= {"posts": ours["dev"] + own_dev, "mixed": ours["mixed"]}
    test |= {"posts": ours["test"], "own": own_test}
    held_out = {leak_key(p["text"]) for posts in (*dev.values(), *test.values()) for p in posts}
    # DMASTE's pool is cut into sentences, and a few of its held-out reviews are also in train.
    reviews = dev["dmaste"] + test["dmaste"]
    held_out |= {leak_key(part["text"]) for post in reviews for part in sentences(post["text"])}

    # Where people labelled a text that we labelled too, one pass of the encoder learns from both.
    for post in public["topics"] + public["election"]:
        if same := pool.get(text_hash(post["text"])):
            same["targets"] = post["targets"]
    labelled = list(_unseen((p | pool[text_hash(p["text"])] for p in ours["train"]), held_out))
    rest = list(_unseen(pool.values(), held_out | {leak_key(p["text"]) for p in labelled}))
    review_texts = {post["text"] for post in pools["dmaste"] + pools["oats"]}
    rng = random.Random(0)
    train: dict[str, Iterable[PostRecord]] = {
        "posts": labelled,
        "written": written,
        "swapped": swap_objects(labelled + written, rng),
        "flipped": flip_polarity(labelled + written, rng),
        "joined": join_posts([p for p in labelled if p["text"] in review_texts], rng),
        "reviews": (post for name in _REVIEW_OBJECTS for post in public[name]),
        "targets": (post for name in _OTHER_TARGETS for post in public[name]),
        "polarity": (post for post in rest if "polarity" in post),
        "unlabelled": (post for post in rest if post.keys() == {"text"}),
    }
    filtered = {name: list(_unseen(posts, held_out)) for name, posts in train.items()}
    filtered["own"] = [post for post in own_train if leak_key(post["text"]) not in held_out]
    # For comparing with papers: a benchmark's own training file, taken as fully labelled.
    for name, posts in benchmarks.items():
        keys = {leak_key(post["text"]) for post in dev[name] + test[name]}
        filtered[f"only-{name}"] = [post | {"partial": False} for post in _unseen(posts, keys)]
    return {"train": filtered, "dev": dev, "test": test}


def _read(sets: Mapping[str, PublicSet], assets: Path | None) -> Sets:
    return {name: list(source.read(assets)) if assets else [] for name, source in sets.items()}


def _split(posts: Sequence[PostRecord]) -> list[list[PostRecord]]:
    """A tenth for test, a tenth for dev and the rest. A post stays put when others are added."""
    parts: list[list[PostRecord]] = [[], [], []]
    for post in posts:
        parts[min(int(leak_key(post["text"]), 16) % 10, 2)].append(post)
    return parts


def _unseen(posts: Iterable[PostRecord], keys: set[str]) -> Iterator[PostRecord]:
    """The first post of each key that is not among `keys`."""
    seen = set(keys)
    for post in posts:
        if (key := leak_key(post["text"])) not in seen:
            seen.add(key)
            yield post
