"""The English sets."""

from functools import partial

from corpus import reviews, tweets
from corpus.sets import Sources, public_set

_set = partial(public_set, "en")
_read_dmaste = partial(reviews.read_triplets, with_words=False)  # its opinion spans are clauses

SOURCES = Sources(
    pools={
        "sentiment140": _set(tweets.read_lines, "sentiment140/*.txt"),
        "semeval17-a": _set(tweets.read_semeval_posts, "semeval17-a/twitter-*.tsv"),
        "tweeteval-pool": _set(tweets.read_lines, "tweeteval-pool/*/*_text.txt"),
        "tweeteval-irony": _set(tweets.read_lines, "tweeteval-irony/*_text.txt"),
        "airline": _set(
            partial(tweets.read_csv, text_column="text", label_column="airline_sentiment"),
            "airline/Tweets.csv",
        ),
        "brands-sxsw": _set(
            partial(tweets.read_csv, text_column="tweet_text"), "brands-sxsw/*.csv"
        ),
        "election": _set(tweets.read_election, "election/train.json"),
        "dmaste": _set(reviews.read_sentences, "dmaste/*/train.txt"),
        "oats": _set(reviews.read_sentences, "oats/*/quads/train.txt"),
    },
    review_pools=("dmaste", "oats"),
    objects={
        "aste": _set(reviews.read_triplets, "aste-v2/*/train_triplets.txt"),
        "semeval14": _set(reviews.read_tagged, "semeval-e2e/*/train.txt"),
        "opener": _set(reviews.read_opener, "ssa-opener/train.json"),
    },
    targets={
        "mams": _set(reviews.read_as_targets, "mams/train.xml"),
        "tsa-md": _set(reviews.read_tsa, "tsa-md/TSA-MD.train.json"),
        "dong": _set(tweets.read_dong, "dong/train.raw"),
        "election": _set(tweets.read_election, "election/train.json"),
        "dmaste": _set(reviews.read_dmaste_targets, "dmaste/*/train.txt"),
        "topics": _set(
            tweets.read_semeval_targets,
            "semeval17-topic/twitter-2015*-BD.tsv",
            "semeval17-topic/twitter-2016train-CE.tsv",
            "semeval17-topic/twitter-2016dev-CE.tsv",
            "semeval17-topic/twitter-2016test-CE.tsv",
        ),
    },
    dev={
        "tweeteval": _set(tweets.read_tweeteval, "tweeteval-sentiment/val_text.txt"),
        "topics": _set(
            tweets.read_semeval_topic_posts, "semeval17-topic/twitter-2016devtest-BD.tsv"
        ),
        "targets": _set(tweets.read_semeval_targets, "semeval17-topic/twitter-2016devtest-CE.tsv"),
        "laptop14": _set(reviews.read_tagged, "semeval-e2e/laptop14/dev.txt"),
        "rest14": _set(reviews.read_tagged, "semeval-e2e/rest14/dev.txt"),
        "aste-14lap": _set(reviews.read_triplets, "aste-v2/14lap/dev_triplets.txt"),
        "aste-14res": _set(reviews.read_triplets, "aste-v2/14res/dev_triplets.txt"),
        "dmaste": _set(_read_dmaste, "dmaste/*/dev.txt"),
        "opener": _set(reviews.read_opener, "ssa-opener/dev.json"),
        "mams": _set(reviews.read_as_targets, "mams/val.xml"),
        "election": _set(tweets.read_election, "election/val.json"),
    },
    test={
        "tweeteval": _set(tweets.read_tweeteval, "tweeteval-sentiment/test_text.txt"),
        "topics": _set(
            tweets.read_semeval_topic_posts, "semeval17-topic/SemEval2017-*-BD.english.txt"
        ),
        "laptop14": _set(reviews.read_tagged, "semeval-e2e/laptop14/test.txt"),
        "rest14": _set(reviews.read_tagged, "semeval-e2e/rest14/test.txt"),
        "aste-14lap": _set(reviews.read_triplets, "aste-v2/14lap/test_triplets.txt"),
        "aste-14res": _set(reviews.read_triplets, "aste-v2/14res/test_triplets.txt"),
        "dmaste": _set(_read_dmaste, "dmaste/*/test.txt"),
        "opener": _set(reviews.read_opener, "ssa-opener/test.json"),
        "mams": _set(reviews.read_as_targets, "mams/test.xml"),
        "election": _set(tweets.read_election, "election/test.json"),
        "dong": _set(tweets.read_dong, "dong/test.raw"),
        "arts-laptop": _set(reviews.read_arts, "arts/laptop_test_enriched.json"),
        "arts-rest": _set(reviews.read_arts, "arts/rest_test_enriched.json"),
    },
    benchmarks={
        "laptop14": _set(reviews.read_tagged, "semeval-e2e/laptop14/train.txt"),
        "aste-14res": _set(reviews.read_triplets, "aste-v2/14res/train_triplets.txt"),
    },
)
