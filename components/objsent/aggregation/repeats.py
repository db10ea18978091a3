"""Deciding which posts only repeat an earlier one. This happens outside a tally's sum."""

import re
from collections.abc import Hashable

from objsent.keys import object_key
from objsent.records import PostRecord

_RETWEET = re.compile(r"\W*RT\b\W*@(\w+):?")
_NOISE = re.compile(r"https?://\S+|\{link\}|&\w+;|\b(?:RT|via)\b|@\w+")
_WORD = re.compile(r"[^\W_]+")
_LONG = 10  # words: people often type the same shorter thing on their own
_STRETCH = 12  # words that a near-copy shares, at the least


class RepeatFinder:
    """Remembers a few hashes a post, and no text."""

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._awaited: dict[int, list[str]] = {}  # authors of short posts seen only retweeted

    def is_repeat(self, post: PostRecord, author: str = "") -> bool:
        text = post["text"]
        retweet = _RETWEET.match(text)
        body = text[retweet.end() :] if retweet else text
        words = tuple(_WORD.findall(_NOISE.sub(" ", body).casefold()))
        read_before = "id" in post and self._check([(post["id"], author, text)])
        if len(words) >= _LONG:
            return self._long(post, words, bool(retweet)) or read_before
        origin = retweet[1].casefold() if retweet else author
        return self._short(" ".join(body.split()), origin, bool(retweet)) or read_before

    def _long(self, post: PostRecord, words: tuple[str, ...], is_retweet: bool) -> bool:
        """Near-copies share their opinions, and a start or an end of at least half their words."""
        size = _STRETCH
        while 2 * size < len(words):
            size *= 2
        opinions = frozenset((object_key(o["object"]), o["polarity"]) for o in post["opinions"])
        is_copy = self._check([(opinions, words[:size]), (opinions, words[-size:])])
        # A retweet may be cut off, and may come before its original or after it.
        opening = words[:_STRETCH]
        if is_retweet:
            is_known = self._knows(("original", opening)) | self._check([("retweet", opening)])
        else:
            is_first = not self._check([("original", opening)])
            is_known = is_first and self._knows(("retweet", opening))
        return is_copy or is_known

    def _short(self, body: str, origin: str, is_retweet: bool) -> bool:
        """Only retweets collapse: with each other, and with one original."""
        if is_retweet:
            originals = [("original", author, body) for author in (origin, "")]
            if self._check([("retweet", origin, body)]) or any(map(self._knows, originals)):
                return True
            self._awaited.setdefault(hash(body), []).append(origin)
            return False
        self._check([("original", origin, body)])
        awaited = self._awaited.get(hash(body), [])
        if awaited and (not origin or origin in awaited):
            awaited.remove(origin or awaited[0])
            return True
        return False

    def _knows(self, mark: Hashable) -> bool:
        return hash(mark) in self._seen

    def _check(self, marks: list[Hashable]) -> bool:
        """Whether any of the marks was seen before. From now on all are."""
        known = any(map(self._knows, marks))
        self._seen.update(map(hash, marks))
        return known
