"""The Spanish sets."""

from functools import partial

from corpus import reviews, spanish, tweets
from corpus.sets import Sources, public_set

_set = partial(public_set, "es")
# Its restaurant and laptop parts translate English test sets, which a multilingual model would see.
_M_ABSA = ("coursera", "food", "hotel", "phone", "sight")

SOURCES = Sources(
    pools={
        "tass2020": _set(spanish.read_tass, "tass2020/*/*.tsv"),
        "umsab": _set(tweets.read_tweeteval, "umsab/train_text.txt"),
        "tass2012-general": _set(spanish.read_tass_general, "tass2012-general/*.xml"),
        "tass-socialtv": _set(spanish.read_tass_aspects, "tass-socialtv/*.xml"),
        "tass-stompol": _set(
            partial(reviews.texts, spanish.read_tass_aspects), "tass-stompol/*.xml"
        ),
        "emoevent": _set(spanish.read_emoevent, "emoevent/*.tsv"),
        "pool-topics2022": _set(spanish.read_topics, "pool-topics2022/*.csv"),
        "pool-emo50k": _set(spanish.read_masked_emoji, "pool-emo50k/*.gz"),
        "pool-haha2021": _set(partial(tweets.read_csv, text_column="text"), "pool-haha2021/*.csv"),
        "pool-semeval2018-emoji": _set(tweets.read_lines, "pool-semeval2018-emoji/*.text"),
        "m-absa-es": _set(spanish.read_review_texts, *(f"m-absa-es/{d}/es/*.txt" for d in _M_ABSA)),
        "semeval2016-es": _set(
            partial(reviews.texts, reviews.read_semeval16), "semeval2016-es/train.xml"
        ),
        "opener-es": _set(partial(reviews.texts, spanish.read_opener), "opener-es/train.json"),
    },
    review_pools=("m-absa-es", "semeval2016-es", "opener-es"),
    objects={
        "semeval16": _set(reviews.read_semeval16, "semeval2016-es/train.xml"),
        "opener": _set(spanish.read_opener, "opener-es/train.json"),
    },
    targets={"socialtv": _set(spanish.read_tass_aspects, "tass-socialtv/*.xml")},
    dev={
        "umsab": _set(tweets.read_tweeteval, "umsab/val_text.txt"),
        "semeval16": _set(reviews.read_semeval16, "semeval2016-es/dev.xml"),
        "targets": _set(reviews.read_as_targets, "semeval2016-es/dev.xml"),
        "opener": _set(spanish.read_opener, "opener-es/dev.json"),
    },
    test={
        "umsab": _set(tweets.read_tweeteval, "umsab/test_text.txt"),
        "semeval16": _set(reviews.read_semeval16, "semeval2016-es/test.xml"),
        "semeval16-targets": _set(reviews.read_as_targets, "semeval2016-es/test.xml"),
        "opener": _set(spanish.read_opener, "opener-es/test.json"),
    },
)
