"""The posts that the classifiers are trained and tested on. People gave all their labels."""

import random
import tarfile
from collections.abc import Iterable
from pathlib import Path

import pooch
import srsly

from corpus.assets import assets_folder
from corpus.sets import sources_of
from corpus.text import leak_key
from objsent.records import Polarity, PostRecord

_IMDB_URL = "https://ai.stanford.edu/~amaas/data/sentiment/aclImdb_v1.tar.gz"
_IMDB_SHA256 = "c40f74a18d3b61f90feba1e17730e0d38e8b97c05fde7008942e91923d1658fe"
_IMDB_SAMPLE = 5000


def held_out_set(corpus: Path, split: str, name: str) -> list[PostRecord]:
    return list(srsly.read_jsonl(corpus / split / f"{name}.jsonl"))


def training_tweets(corpus: Path, lang: str = "en") -> list[PostRecord]:
    """Shuffled. In English those of SemEval, on which TweetEval is built."""
    pools = sources_of(lang).pools
    chosen = [pools["semeval17-a"]] if lang == "en" else pools.values()
    posts = (post for pool in chosen for post in pool.read(assets_folder()) if "polarity" in post)
    files = [*corpus.glob("dev/*.jsonl"), *corpus.glob("test/*.jsonl")]
    return _unseen(posts, (post for path in files for post in srsly.read_jsonl(path)))


def imdb() -> tuple[list[PostRecord], list[PostRecord]]:
    """Training and test reviews: the samples among the assets, or else ones drawn afresh."""
    train, test = (_imdb_sample(split) for split in ("train", "test"))
    return _unseen(train, test), test


def signed(posts: Iterable[PostRecord]) -> list[PostRecord]:
    return [post for post in posts if post["polarity"] != "neutral"]


def _imdb_sample(split: str) -> list[PostRecord]:
    folder = assets_folder() / "en" / "imdb"
    archive = folder / f"{split}_sample.tar.gz"
    if not archive.exists():
        archive = Path(pooch.retrieve(_IMDB_URL, _IMDB_SHA256, "aclImdb_v1.tar.gz", folder))
    reviews: list[PostRecord] = []
    with tarfile.open(archive) as files:
        for member in files:
            if member.name.startswith((f"aclImdb/{split}/pos/", f"aclImdb/{split}/neg/")) and (
                file := files.extractfile(member)
            ):
                polarity: Polarity = "positive" if "/pos/" in member.name else "negative"
                reviews.append({"text": file.read().decode(), "polarity": polarity})
    return random.Random(0).sample(reviews, _IMDB_SAMPLE)


def _unseen(posts: Iterable[PostRecord], held_out: Iterable[PostRecord]) -> list[PostRecord]:
    by_key = {leak_key(post["text"]): post for post in posts}
    for post in held_out:
        by_key.pop(leak_key(post["text"]), None)
    return random.Random(0).sample(list(by_key.values()), len(by_key))
