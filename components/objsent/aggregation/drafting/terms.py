"""Objects as the drafting compares them."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import regex

from objsent.aggregation.rows import Row
from objsent.aggregation.tally import Tally
from objsent.keys import object_key

SAME_WORD = 2.0  # the strength of a match by spelling; one by meaning has less
_MOST_TERMS = 2_000
_SMALL_RUN = 300  # objects; in a larger one, those with a single opinion are mostly noise
_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}'’]+|\d+")


@dataclass(frozen=True, eq=False)
class Term:
    row: Row
    name: str  # as the draft writes it
    rank: int  # 0 for the most discussed
    words: tuple[str, ...]  # in lower case; `@SouthwestAir` has two
    reasons: dict[str, float]  # a vector of length up to 1
    beside: Counter[str]  # by key: the posts that it shares with each other object or handle

    @property
    def is_name(self) -> bool:
        return self.row.kind != "aspect"

    @property
    def is_handle(self) -> bool:
        return self.row.object.startswith("@")

    def reasons_shared_with(self, other: "Term") -> float:
        """From 0 to 1: how alike the two are praised and blamed."""
        return sum(weight * other.reasons.get(words, 0) for words, weight in self.reasons.items())

    def share_beside(self, other: "Term") -> float:
        """The share of its posts that also name the other."""
        return self.beside[other.row.key] / max(self.row.mentions, 1)


class Match(NamedTuple):
    """`term` may be another name for `like`."""

    term: Term
    like: Term
    is_sure: bool
    strength: float  # decides among a term's matches
    why: str


def terms_of(tally: Tally) -> list[Term]:
    """The most discussed objects, in that order."""
    least = 1 if len(tally) <= _SMALL_RUN else 2
    rows = [row for row in tally if row.mentions >= least and row.kind != "concept"]
    rows = sorted(rows, key=lambda row: (-row.mentions, len(row.key), row.key))[:_MOST_TERMS]
    reasons = [sum((Counter(dict(r)) for r in row.reasons.values()), Counter()) for row in rows]
    overall: Counter[str] = Counter()
    for counts in reasons:
        overall.update(counts)
    total = overall.total()
    terms = []
    for rank, (row, counts) in enumerate(zip(rows, reasons, strict=True)):
        beside: Counter[str] = Counter()
        for name, posts in row.counts.neighbours.estimates().items():
            beside[tally[name].key if name in tally else object_key(name)] += posts
        written = _WORD.findall(row.object) if row.object[0] in "@#" else row.object.split()
        words = tuple(word.lower() for word in written) or (row.key,)
        # Only in lower case does a plural in an ontology take its singular.
        is_common = row.kind == "aspect" and row.key not in tally.ontology.names
        name = row.object.lower() if is_common else row.object
        terms.append(Term(row, name, rank, words, _telling(counts, overall, total), beside))
    return terms


def _telling(counts: Counter[str], overall: Counter[str], total: int) -> dict[str, float]:
    """Weighs each reason by how much commoner it is here: "lost" tells more than "great".

    The two constants keep a handful of opinions from looking like strong evidence.
    """
    share = counts.total() / max(total, 1)
    lifts = {words: count / (overall[words] * share + 0.5) for words, count in counts.items()}
    weights = {w: math.sqrt(counts[w]) * math.log(lift) for w, lift in lifts.items() if lift > 1}
    length = math.hypot(2, *weights.values())
    return {words: weight / length for words, weight in weights.items()}
