"""From a post's labels to what the network should give for each window."""

import base64
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from objsent.errors import InputError
from objsent.records import POLARITIES, OpinionRecord, PostRecord, WordsRecord, objects_of
from objsent.tagging.batch import Targets
from objsent.tagging.tags import BEGIN, INSIDE, OTHER, TAG_COUNT, Floats
from objsent.tagging.windows import Window

_OBJECT_TAGS = [BEGIN["object"], INSIDE["object"]]
_WORD_TAGS = [tag for tag in range(TAG_COUNT) if tag not in (OTHER, *_OBJECT_TAGS)]
_NEUTRAL = POLARITIES.index("neutral")
# Any word may be a named target, so words that are no object also train the polarity head a little.
BACKGROUND_WEIGHT = 0.03


def window_targets(
    post: PostRecord, doc: Doc, window: Window, whole: bool, neutral_objects: bool = False
) -> Targets:
    """`whole` says that the window is the whole post, so that the post's polarity is its own."""
    size = len(window.tokens)
    targets = Targets(
        np.ones((size, TAG_COUNT), bool),
        np.zeros((size, TAG_COUNT), np.float32),
        np.zeros((TAG_COUNT, TAG_COUNT), np.float32),
        np.zeros((size, len(POLARITIES)), np.float32),
        np.zeros((size, size), np.float32),
        np.zeros(len(POLARITIES), np.float32),
    )
    locator = _Locator(doc, window)
    if "teacher" in post:
        _fill_from_teacher(targets, post)
    elif post.get("polarity") == "neutral" and post.get("opinions") == []:
        targets.polarity[:, _NEUTRAL] = BACKGROUND_WEIGHT
    if "opinions" in post:
        _fill_tags(targets, post, objects_of(post, neutral_objects), locator)
        _fill_links(targets, post["opinions"], locator)
    _fill_polarity(targets, [*post.get("opinions", ()), *post.get("targets", ())], locator)
    if whole and "polarity" in post:
        targets.post[:] = [label == post["polarity"] for label in POLARITIES]
    return targets


def pack_teacher(tags: Floats, transitions: Floats, polarity: Floats, post: Floats) -> str:
    """A teacher's odds for a post of one window, as text for the record's `teacher` field."""
    flat = np.concatenate([array.ravel() for array in (tags, transitions, polarity, post)])
    return base64.b64encode(flat.astype("<f2").tobytes()).decode()


def _fill_from_teacher(targets: Targets, post: PostRecord) -> None:
    flat = np.frombuffer(base64.b64decode(post["teacher"]), "<f2")
    arrays = (targets.tags, targets.transitions, targets.polarity, targets.post)
    if len(flat) != sum(array.size for array in arrays):
        raise InputError(f"The teacher tokenised {post['text']!r} differently. Distil again.")
    for array in arrays:
        array[:], flat = flat[: array.size].reshape(array.shape), flat[array.size :]
    targets.polarity[:] *= targets.tags[:, [BEGIN["object"]]] + BACKGROUND_WEIGHT


class _Locator:
    def __init__(self, doc: Doc, window: Window) -> None:
        tokens = [doc[token] for token in window.tokens]
        self._text = doc.text
        self._starts = [token.idx for token in tokens]
        self._ends = [token.idx + len(token) for token in tokens]

    def words(self, stretch: OpinionRecord | WordsRecord) -> slice:
        """The window's words that the stretch touches."""
        first = bisect_right(self._ends, stretch["start"])
        return slice(first, max(first, bisect_left(self._starts, stretch["end"])))

    def aligned(self, stretch: OpinionRecord | WordsRecord) -> bool:
        words = self.words(stretch)
        if words.start == words.stop or self._ends[words.stop - 1] != stretch["end"]:
            return False
        start = self._starts[words.start]
        return start <= stretch["start"] and self._text[start : stretch["start"]] in ("", "@", "#")


def _fill_tags(
    targets: Targets, post: PostRecord, objects: list[OpinionRecord], locator: _Locator
) -> None:
    allowed = targets.allowed
    if not post.get("partial"):
        allowed[:, _OBJECT_TAGS] = False
        if all("words" in opinion for opinion in objects):
            allowed[:, _WORD_TAGS] = False
    for opinion in post["opinions"]:
        if opinion not in objects:
            allowed[locator.words(opinion), _OBJECT_TAGS] = False
    # Objects come last and so win, since a word can take only one tag.
    spans: list[tuple[OpinionRecord | WordsRecord, str]]
    spans = [
        (words, "negative" if opinion["polarity"] == "negative" else "positive")
        for opinion in objects
        for words in opinion.get("words", ())
    ]
    spans += [(opinion, "object") for opinion in objects]
    taken = np.zeros(len(allowed), bool)
    for stretch, label in reversed(spans):
        words = locator.words(stretch)
        if taken[words].any() or not locator.aligned(stretch):
            allowed[words][~taken[words]] = True
            continue
        taken[words] = True
        allowed[words] = False
        allowed[words.start, BEGIN[label]] = True
        allowed[words.start + 1 : words.stop, INSIDE[label]] = True
        allowed[words.stop : words.stop + 1, INSIDE[label]] = False


def _fill_links(targets: Targets, opinions: Sequence[OpinionRecord], locator: _Locator) -> None:
    """Each pair of an object and a stretch of opinion words weighs 1, whatever their lengths."""
    linking = [opinion for opinion in opinions if "words" in opinion]
    stretches = [words for opinion in linking for words in opinion["words"]]
    pairs = [(opinion, words, -1) for opinion in linking for words in stretches]
    pairs += [(opinion, words, 1) for opinion in linking for words in opinion["words"]]
    for opinion, words, sign in pairs:
        block = targets.links[locator.words(opinion), locator.words(words)]
        block[:] = sign / max(block.size, 1)


def _fill_polarity(targets: Targets, spans: Sequence[OpinionRecord], locator: _Locator) -> None:
    """An object with both signs is half of each."""
    votes = np.zeros_like(targets.polarity)
    weights = np.zeros(len(votes), np.float32)
    for span in spans:
        words = locator.words(span)
        votes[words, POLARITIES.index(span["polarity"])] += 1
        weights[words] = 1 / max(words.stop - words.start, 1)
    known = weights > 0
    targets.polarity[known] = votes[known] * (weights[known] / votes[known].sum(axis=1))[:, None]
