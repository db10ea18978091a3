"""The plain form of a post: one line of `posts.jsonl`, and equally one line of training labels."""

from typing import Literal, NotRequired, TypedDict

Polarity = Literal["positive", "negative", "neutral"]
POLARITIES: tuple[Polarity, ...] = ("positive", "negative", "neutral")


class WordsRecord(TypedDict):
    text: str
    start: int
    end: int


class OpinionRecord(TypedDict):
    object: str
    start: int
    end: int
    polarity: Polarity
    confidence: NotRequired[float]
    words: NotRequired[list[WordsRecord]]
    target: NotRequired[str]  # the user's name for the object, when it is a named target


class PostRecord(TypedDict):
    """In training labels, a missing field means unknown, and an empty list means none."""

    text: str
    id: NotRequired[str | int]
    polarity: NotRequired[Polarity]
    opinions: NotRequired[list[OpinionRecord]]
    partial: NotRequired[bool]  # the post may hold objects that `opinions` leaves out
    targets: NotRequired[list[OpinionRecord]]  # polarity known; whether they are objects is not
    teacher: NotRequired[str]  # another model's odds, written by distillation


def words_record(text: str, start: int, end: int) -> WordsRecord:
    return {"text": text[start:end], "start": start, "end": end}


def opinion_record(text: str, start: int, end: int, polarity: Polarity) -> OpinionRecord:
    return {"object": text[start:end], "start": start, "end": end, "polarity": polarity}


def objects_of(post: PostRecord, neutral: bool = False) -> list[OpinionRecord]:
    """Neutral aspects are objects only in benchmarks of three classes."""
    return [o for o in post["opinions"] if neutral or o["polarity"] != "neutral"]
