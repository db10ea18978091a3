"""New training posts made from labelled ones, so that a model judges contexts, not topics."""

import copy
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from objsent.records import OpinionRecord, Polarity, PostRecord, WordsRecord

_OPPOSITE: dict[str, Polarity] = {"positive": "negative", "negative": "positive"}


def swap_objects(posts: Sequence[PostRecord], rng: random.Random) -> Iterator[PostRecord]:
    """Each post with its objects replaced by others that have followed the same word."""
    stock = defaultdict(set)
    for post in posts:
        for opinion in post["opinions"]:
            stock[_word_before(post, opinion)].add(opinion["object"])
    choices = {context: sorted(objects) for context, objects in stock.items()}
    for post in posts:
        # Without opinion words, the stance lies in what the object is.
        if post["opinions"] and all(opinion["words"] for opinion in post["opinions"]):
            new = copy.deepcopy(post)
            for old, opinion in zip(post["opinions"], new["opinions"], strict=True):
                _replace(new, opinion, rng.choice(choices[_word_before(post, old)]))
            yield {"text": new["text"], "opinions": new["opinions"]}


def flip_polarity(posts: Sequence[PostRecord], rng: random.Random) -> Iterator[PostRecord]:
    """Each post with one opinion reversed, by words of the other sign seen in the same place."""
    stock = defaultdict(list)
    for post in posts:
        for opinion in post["opinions"]:
            for words in opinion["words"]:
                stock[opinion["polarity"], _place(post, opinion, words)].append(words["text"])
    for post in posts:
        new = copy.deepcopy(post)
        stretches = [words for opinion in new["opinions"] for words in opinion["words"]]
        alone = [
            o for o in new["opinions"] if len(o["words"]) == 1 == stretches.count(o["words"][0])
        ]
        if alone:
            opinion = rng.choice(alone)
            opinion["polarity"], [words] = _OPPOSITE[opinion["polarity"]], opinion["words"]
            if choices := stock.get((opinion["polarity"], _place(new, opinion, words))):
                _replace(new, words, rng.choice(choices))
                yield {"text": new["text"], "opinions": new["opinions"]}


def join_posts(posts: Sequence[PostRecord], rng: random.Random) -> Iterator[PostRecord]:
    """Each post with a few others after it: otherwise no fully labelled post is long."""
    for first in posts:
        joined: PostRecord = {"text": "", "opinions": []}
        for part in map(copy.deepcopy, [first, *rng.choices(posts, k=rng.randint(1, 3))]):
            shift = len(joined["text"])
            for label in _labels(part):
                label["start"] += shift
                label["end"] += shift
            joined["text"] += part["text"] + " "
            joined["opinions"] += part["opinions"]
        yield joined


def _labels(post: PostRecord) -> list[OpinionRecord | WordsRecord]:
    """Everything in the post that has offsets."""
    opinions = post["opinions"]
    return [*opinions, *(words for opinion in opinions for words in opinion["words"])]


def _word_before(post: PostRecord, stretch: OpinionRecord | WordsRecord) -> str:
    return "".join(post["text"][: stretch["start"]].lower().split()[-1:])


def _place(post: PostRecord, opinion: OpinionRecord, words: WordsRecord) -> tuple[str, str]:
    """The word before the opinion words, and what lies between them and their object."""
    first, second = sorted([opinion, words], key=lambda stretch: stretch["start"])
    between = post["text"][first["end"] : second["start"]].lower()
    return _word_before(post, words), f"{first is words}{between}"


def _replace(post: PostRecord, stretch: OpinionRecord | WordsRecord, replacement: str) -> None:
    """Change the text in place, and move every label with it. Leaves overlapping labels alone."""
    start, end = stretch["start"], stretch["end"]
    labels = _labels(post)
    crossing = [(s["start"], s["end"]) for s in labels if s["start"] < end and start < s["end"]]
    if set(crossing) != {(start, end)}:
        return
    text = post["text"] = post["text"][:start] + replacement + post["text"][end:]
    growth = len(replacement) - (end - start)
    for label in labels:
        label["start"] += growth * (label["start"] >= end)
        label["end"] += growth * (label["end"] >= end)
    for opinion in post["opinions"]:
        opinion["object"] = text[opinion["start"] : opinion["end"]]
        for words in opinion["words"]:
            words["text"] = text[words["start"] : words["end"]]
