"""Naive Bayes on the latest posts of a stream, kept up to date one post at a time."""

import math
from collections import deque


class Window:
    def __init__(self, size: int) -> None:
        self._size = size
        self._posts: deque[tuple[list[int], bool]] = deque()
        # Each pair is for negative posts, then positive ones.
        self._counts: dict[int, list[int]] = {}
        self._term_totals = [0, 0]
        self._post_totals = [0, 0]

    @property
    def knows_both_signs(self) -> bool:
        return all(self._term_totals)

    def add(self, terms: list[int], is_positive: bool) -> None:
        self._posts.append((terms, is_positive))
        self._count(terms, is_positive, 1)
        if len(self._posts) > self._size:
            self._count(*self._posts.popleft(), -1)

    def log_odds(self, terms: list[int]) -> float:
        """Of positive. Needs both signs.

        Smoothing is shared out by the size of each sign: adding one to both would make every
        common word speak for the larger.
        """
        negative, positive = self._term_totals
        floor = 2 / (negative + positive)
        evidence = [
            math.log((pair[1] / positive + floor) / (pair[0] / negative + floor))
            for pair in map(self._counts.get, terms)
            if pair
        ]
        return math.log(self._post_totals[1] / self._post_totals[0]) + sum(evidence)

    def _count(self, terms: list[int], is_positive: bool, change: int) -> None:
        self._post_totals[is_positive] += change
        self._term_totals[is_positive] += change * len(terms)
        for term in terms:
            pair = self._counts.setdefault(term, [0, 0])
            pair[is_positive] += change
            if not any(pair):
                del self._counts[term]
