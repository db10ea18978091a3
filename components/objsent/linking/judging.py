"""Settling the polarity, confidence and opinion words of one object or named target."""

import math
from collections.abc import Sequence

from objsent.annotations import Verdict
from objsent.records import POLARITIES
from objsent.tagging.candidates import Candidate, Link, mean_row
from objsent.tagging.tags import Floats

_SIGNS = ("positive", "negative")
_WORDS_THRESHOLD = 0.5
_ONLY_WORDS_THRESHOLD = 0.25  # for an object's likeliest words
_BOTH_SIGNS_THRESHOLD = 0.6
_MAX_WORDS = 3


def judge_by_heads(candidate: Candidate, scores: Floats, may_be_neutral: bool) -> list[Verdict]:
    """One verdict, or two when sure opinion words of both signs are about the object."""
    odds = _odds(candidate, scores)
    if may_be_neutral and odds["neutral"] == max(odds.values()):
        return [_verdict(candidate, "neutral", odds["neutral"], candidate.links)]
    sign, other = sorted(_SIGNS, key=odds.__getitem__, reverse=True)
    support = {s: max(map(_weight, _of_sign(candidate.links, s)), default=0.0) for s in _SIGNS}
    if min(support.values()) >= _BOTH_SIGNS_THRESHOLD:
        return [_verdict(candidate, s, support[s]) for s in _SIGNS]
    return [_verdict(candidate, sign, odds[sign] / (odds[sign] + odds[other]))]


def judge_by_words(candidate: Candidate) -> list[Verdict]:
    """One verdict for each sign among the candidate's opinion words."""
    return [
        _verdict(candidate, sign, max(map(_weight, links)))
        for sign in _SIGNS
        if (links := _of_sign(candidate.links, sign))
    ]


def judge_target(mention: Candidate, scores: Floats | None) -> list[Verdict]:
    """A named target is there for sure, and may be neutral."""
    if scores is None:
        return judge_by_words(mention) or [_verdict(mention, "neutral", 0.5)]
    odds = _odds(mention, scores)
    polarity = max(reversed(POLARITIES), key=odds.__getitem__)
    return [_verdict(mention, polarity, odds[polarity])]


def _verdict(
    candidate: Candidate, polarity: str, certainty: float, links: Sequence[Link] = ()
) -> Verdict:
    """Its opinion words come from `links`, or else from the candidate's links of that polarity."""
    ranked = sorted(links or _of_sign(candidate.links, polarity), key=_weight, reverse=True)[
        :_MAX_WORDS
    ]
    chosen = [
        (link.start, link.end)
        for rank, link in enumerate(ranked)
        if _weight(link) >= (_WORDS_THRESHOLD if rank else _ONLY_WORDS_THRESHOLD)
    ]
    confidence = candidate.probability * certainty
    return Verdict(candidate.start, candidate.end, polarity, confidence, sorted(chosen))


def _odds(span: Candidate, scores: Floats) -> dict[str, float]:
    means = mean_row(scores, span.start, span.end)
    weights = [math.exp(mean - max(means)) for mean in means]
    return {label: w / sum(weights) for label, w in zip(POLARITIES, weights, strict=True)}


def _of_sign(links: Sequence[Link], sign: str) -> list[Link]:
    return [link for link in links if link.polarity == sign]


def _weight(link: Link) -> float:
    return link.probability * link.strength
