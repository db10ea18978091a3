"""Keeping held-out posts, and near-copies of them, out of training."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from corpus.text import leak_key, plain_words
from objsent.records import PostRecord

_SHARED = 0.6  # of two posts' word triples, for one to be a near-copy of the other
_Triple = tuple[str, str, str]


class HeldOut:
    def __init__(self, posts: Iterable[PostRecord]) -> None:
        self._keys: set[str] = set()
        self._sizes: list[int] = []
        self._holders: dict[_Triple, list[int]] = defaultdict(list)
        for number, post in enumerate(posts):
            self._keys.add(leak_key(post["text"]))
            self._sizes.append(len(triples := _triples(post["text"])))
            for triple in triples:
                self._holders[triple].append(number)

    def __contains__(self, post: PostRecord) -> bool:
        triples = _triples(post["text"])
        shared = Counter(number for triple in triples for number in self._holders.get(triple, ()))
        return leak_key(post["text"]) in self._keys or any(
            count > _SHARED * (len(triples) + self._sizes[number] - count)
            for number, count in shared.items()
        )

    def remove_from(self, posts: Iterable[PostRecord]) -> Iterator[PostRecord]:
        return (post for post in posts if post not in self)


def distinct(posts: Iterable[PostRecord], known: Iterable[PostRecord] = ()) -> list[PostRecord]:
    """The first post of each key that no `known` post has."""
    firsts: dict[str, PostRecord] = {}
    for post in posts:
        firsts.setdefault(leak_key(post["text"]), post)
    for post in known:
        firsts.pop(leak_key(post["text"]), None)
    return list(firsts.values())


def _triples(text: str) -> set[_Triple]:
    words = plain_words(text)
    return set(zip(words, words[1:], words[2:], strict=False))
