"""Which public files make up which set, and what each set may be used for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from corpus import reviews, tweets
from objsent.records import PostRecord


@dataclass(frozen=True)
class PublicSet:
    reader: Callable[[Path], Iterator[PostRecord]]
    patterns: tuple[str, ...]

    def read(self, assets: Path) -> Iterator[PostRecord]:
        for pattern in self.patterns:
            paths = sorted(assets.glob(pattern))
            if not paths:
                raise SystemExit(f"{assets / pattern} is missing. Run `spacy project run fetch`.")
            for path in paths:
                yield from self.reader(path)


def _set(reader: Callable[[Path], Iterator[PostRecord]], *patterns: str) -> PublicSet:
    return PublicSet(reader, tuple(f"en/{pattern}" for pattern in patterns))


_read_dmaste = partial(reviews.read_triplets, with_words=False)  # its opinion spans are clauses

# Texts for our own labels and for distillation, with the post polarity that people gave them.
POOLS = {
    "sentiment140": _set(tweets.read_lines, "sentiment140/*.txt"),
    "semeval17-a": _set(tweets.read_semeval_posts, "semeval17-a/twitter-*.tsv"),
    "tweeteval-pool": _set(tweets.read_lines, "tweeteval-pool/*/*_text.txt"),
    "tweeteval-irony": _set(tweets.read_lines, "tweeteval-irony/*_text.txt"),
    "airline": _set(
        partial(tweets.read_csv, text_column="text", label_column="airline_sentiment"),
        "airline/Tweets.csv",
    ),
    "brands-sxsw": _set(partial(tweets.read_csv, text_column="tweet_text"), "brands-sxsw/*.csv"),
    "election": _set(tweets.read_election, "election/train.json"),
    "dmaste": _set(reviews.read_sentences, "dmaste/*/train.txt"),
    "oats": _set(reviews.read_sentences, "oats/*/quads/train.txt"),
}

# Objects and targets labelled by people.
TRAIN = {
    "aste": _set(reviews.read_triplets, "aste-v2/*/train_triplets.txt"),
    "semeval14": _set(reviews.read_tagged, "semeval-e2e/*/train.txt"),
    "dmaste": _set(reviews.read_dmaste_targets, "dmaste/*/train.txt"),
    "opener": _set(reviews.read_opener, "ssa-opener/train.json"),
    "mams": _set(reviews.read_mams, "mams/train.xml"),
    "tsa-md": _set(reviews.read_tsa, "tsa-md/TSA-MD.train.json"),
    "dong": _set(tweets.read_dong, "dong/train.raw"),
    "election": _set(tweets.read_election, "election/train.json"),
    "topics": _set(
        tweets.read_semeval_targets,
        "semeval17-topic/twitter-2015*-BD.tsv",
        "semeval17-topic/twitter-2016train-CE.tsv",
        "semeval17-topic/twitter-2016dev-CE.tsv",
        "semeval17-topic/twitter-2016test-CE.tsv",
    ),
}

BENCHMARK_TRAIN = {
    "laptop14": _set(reviews.read_tagged, "semeval-e2e/laptop14/train.txt"),
    "aste-14res": _set(reviews.read_triplets, "aste-v2/14res/train_triplets.txt"),
}

DEV = {
    "tweeteval": _set(tweets.read_tweeteval, "tweeteval-sentiment/val_text.txt"),
    "topics": _set(tweets.read_semeval_topic_posts, "semeval17-topic/twitter-2016devtest-BD.tsv"),
    "targets": _set(tweets.read_semeval_targets, "semeval17-topic/twitter-2016devtest-CE.tsv"),
    "laptop14": _set(reviews.read_tagged, "semeval-e2e/laptop14/dev.txt"),
    "rest14": _set(reviews.read_tagged, "semeval-e2e/rest14/dev.txt"),
    "aste-14lap": _set(reviews.read_triplets, "aste-v2/14lap/dev_triplets.txt"),
    "aste-14res": _set(reviews.read_triplets, "aste-v2/14res/dev_triplets.txt"),
    "dmaste": _set(_read_dmaste, "dmaste/*/dev.txt"),
    "opener": _set(reviews.read_opener, "ssa-opener/dev.json"),
    "mams": _set(reviews.read_mams, "mams/val.xml"),
    "election": _set(tweets.read_election, "election/val.json"),
}

TEST = {
    "tweeteval": _set(tweets.read_tweeteval, "tweeteval-sentiment/test_text.txt"),
    "topics": _set(tweets.read_semeval_topic_posts, "semeval17-topic/SemEval2017-*-BD.english.txt"),
    "laptop14": _set(reviews.read_tagged, "semeval-e2e/laptop14/test.txt"),
    "rest14": _set(reviews.read_tagged, "semeval-e2e/rest14/test.txt"),
    "aste-14lap": _set(reviews.read_triplets, "aste-v2/14lap/test_triplets.txt"),
    "aste-14res": _set(reviews.read_triplets, "aste-v2/14res/test_triplets.txt"),
    "dmaste": _set(_read_dmaste, "dmaste/*/test.txt"),
    "opener": _set(reviews.read_opener, "ssa-opener/test.json"),
    "mams": _set(reviews.read_mams, "mams/test.xml"),
    "election": _set(tweets.read_election, "election/test.json"),
    "dong": _set(tweets.read_dong, "dong/test.raw"),
    "arts-laptop": _set(reviews.read_arts, "arts/laptop_test_enriched.json"),
    "arts-rest": _set(reviews.read_arts, "arts/rest_test_enriched.json"),
}
