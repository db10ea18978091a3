"""Deciding which posts only repeat an earlier one. This happens outside a tally's sum."""

import re
from collections import Counter

from objsent.aggregation.marks import Marks, hash_string
from objsent.keys import object_key
from objsent.records import PostRecord

_RETWEET = re.compile(r"\W*RT\b\W*@(\w+):?")
# Each with the text that it starts with: looking for that is many times faster than matching.
_NOISE = [
    (start, re.compile(re.escape(start) + rest))
    for start, rest in {
        "http": r"s?://\S+",
        "{link}": "",
        "@": r"\w+",
        "&": r"\w+;",
        "RT": r"\b(?<!\wRT)",
        "via": r"\b(?<!\wvia)",
    }.items()
]
_WORD = re.compile(r"[^\W_]+")
_ASCII_WORDS = bytes(code if chr(code).isalnum() else 32 for code in range(256)).lower()
_LONG = 10  # words: people often type the same shorter thing on their own
_STRETCH = 12  # words that a near-copy shares, at the least


class RepeatFinder:
    """Remembers up to four short hashes a post, and no text."""

    def __init__(self) -> None:
        self._seen = Marks()
        self._awaited: Counter[int] = Counter()  # short posts seen only as retweets

    def is_repeat(self, post: PostRecord, author: str = "") -> bool:
        text = post["text"]
        retweet = _RETWEET.match(text) if "RT" in text else None
        body = text[retweet.end() :] if retweet else text
        words = _words(body)
        read_before = "id" in post and self._seen.add(f"row\0{post['id']}\0{author}\0{text}")
        if len(words) >= _LONG:
            return self._long(post, words, bool(retweet)) or read_before
        origin = retweet[1].casefold() if retweet else author
        return self._short(" ".join(body.split()), origin, bool(retweet)) or read_before

    def _long(self, post: PostRecord, words: list[str], is_retweet: bool) -> bool:
        """Near-copies share their opinions, and a start or an end of at least half their words."""
        size, seen = _STRETCH, self._seen
        while 2 * size < len(words):
            size *= 2
        opinions = str(post.get("polarity"))  # all that some pipelines give
        if post["opinions"]:
            signed = {object_key(o["object"]) + o["polarity"] for o in post["opinions"]}
            opinions = " ".join(sorted(signed))
        opening = " ".join(words[:_STRETCH])
        start = opening if size == _STRETCH else " ".join(words[:size])
        is_copy = seen.add(f"copy\0{opinions}\0{start}")
        if size < len(words) and (end := " ".join(words[-size:])) != start:
            is_copy |= seen.add(f"copy\0{opinions}\0{end}")
        # A retweet may be cut off, and may come before its original or after it.
        if is_retweet:
            return seen.add(f"retweet\0{opening}") or is_copy or f"original\0{opening}" in seen
        is_first = not seen.add(f"original\0{opening}")
        return is_copy or (is_first and f"retweet\0{opening}" in seen)

    def _short(self, body: str, origin: str, is_retweet: bool) -> bool:
        """Only retweets collapse: with each other, and with one original."""
        seen, retweet = self._seen, f"retweet\0{origin}\0{body}"
        if is_retweet:
            if seen.add(retweet) or any(f"original\0{by}\0{body}" in seen for by in (origin, "")):
                return True
            self._awaited[hash_string(body)] += 1
            return False
        is_first = not seen.add(f"original\0{origin}\0{body}")
        key = hash_string(body)
        if self._awaited.get(key) and (not origin or (is_first and retweet in seen)):
            self._awaited[key] -= 1
            return True
        return False


def _words(body: str) -> list[str]:
    for start, noise in _NOISE:
        if start in body:
            body = noise.sub(" ", body)
    if body.isascii():
        return body.encode().translate(_ASCII_WORDS).decode().split()
    return _WORD.findall(body.casefold())
