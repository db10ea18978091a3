"""Assembling the training, dev and test files, with no held-out post in any training file."""

import random
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from corpus.leaks import HeldOut, distinct
from corpus.reviews import sentences
from corpus.sets import PublicSet, sources_of
from corpus.standoff import LABELS, read_standoff
from corpus.text import leak_key, text_hash
from corpus.written import read_written
from objsent.records import PostRecord
from objsent.training.augmentation import flip_polarity, join_posts, swap_objects

Sets = dict[str, list[PostRecord]]


def build_corpus(
    assets: Path | None, own: Sequence[PostRecord] = (), lang: str = "en"
) -> dict[str, Sets]:
    """Returns {split: {name: posts}}. Without `assets`, the sets that need them are empty."""
    sources = sources_of(lang)
    pools, objects, targets, dev, test, benchmarks = (
        _read(getattr(sources, use), assets)
        for use in ("pools", "objects", "targets", "dev", "test", "benchmarks")
    )
    pool = {text_hash(post["text"]): post for posts in pools.values() for post in posts}
    texts = {hash: post["text"] for hash, post in pool.items()}
    ours: Sets = {name: [] for name in ("train", "dev", "mixed", "test")}
    for path in LABELS.glob(f"{lang}/*.jsonl") if assets else ():
        ours[path.stem] = list(read_standoff(path, texts))
    written = [post for path in LABELS.glob(f"{lang}/written.txt") for post in read_written(path)]
    for post in ours["dev"]:  # people's label of the whole post overrules ours
        post |= pool[text_hash(post["text"])]
    own_test, own_dev, own_train = _split(own if own or assets else written)
    dev |= {"posts": ours["dev"] + own_dev, "mixed": ours["mixed"]}
    test |= {"posts": ours["test"], "own": own_test}
    # DMASTE's pool is cut into sentences, and a few of its held-out reviews are also in train.
    reviews = dev.get("dmaste", []) + test.get("dmaste", [])
    parts = (sentences(post["text"]) for post in reviews)
    held_out = HeldOut(chain(*dev.values(), *test.values(), *parts))

    # Where people labelled a text that we labelled too, one pass of the encoder learns from both.
    for post in chain.from_iterable(targets.values()):
        if same := pool.get(text_hash(post["text"])):
            same["targets"] = post["targets"]
    labelled = distinct(held_out.remove_from(p | pool[text_hash(p["text"])] for p in ours["train"]))
    rest = distinct(pool.values(), labelled)
    review_texts = {post["text"] for name in sources.review_pools for post in pools[name]}
    rng = random.Random(0)
    train: dict[str, Iterable[PostRecord]] = {
        "posts": labelled,
        "written": written,
        "swapped": swap_objects(labelled + written, rng),
        "flipped": flip_polarity(labelled + written, rng),
        "joined": join_posts([p for p in labelled if p["text"] in review_texts], rng),
        "reviews": chain.from_iterable(objects.values()),
        "targets": chain.from_iterable(targets.values()),
        "polarity": (post for post in rest if "polarity" in post),
        "unlabelled": (post for post in rest if post.keys() == {"text"}),
    }
    filtered = {name: distinct(held_out.remove_from(posts)) for name, posts in train.items()}
    filtered["own"] = list(held_out.remove_from(own_train))
    # For comparing with papers: a benchmark's own training file, taken as fully labelled.
    for name, posts in benchmarks.items():
        unseen = distinct(posts, dev[name] + test[name])
        filtered[f"only-{name}"] = [post | {"partial": False} for post in unseen]
    return {"train": filtered, "dev": dev, "test": test}


def _read(sets: Mapping[str, PublicSet], assets: Path | None) -> Sets:
    return {name: list(source.read(assets)) if assets else [] for name, source in sets.items()}


def _split(posts: Sequence[PostRecord]) -> list[list[PostRecord]]:
    """A tenth for test, a tenth for dev and the rest. A post stays put when others are added."""
    parts: list[list[PostRecord]] = [[], [], []]
    for post in posts:
        parts[min(int(leak_key(post["text"]), 16) % 10, 2)].append(post)
    return parts
