"""Fitting the corrections that make confidences mean what they say."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import log_softmax
from spacy.language import Language

from objsent.records import POLARITIES, PostRecord
from objsent.scoring import signed_objects
from objsent.tagging.candidates import CANDIDATES, candidates_of, polarity_scores_of
from objsent.tagging.decoding import lexicon_leanings, logit
from objsent.tagging.spec import Calibration
from objsent.training.saving import tagger_of

_MIN_EXAMPLES = 30  # of each class; with fewer, a head is left as it is
Sample = tuple[ArrayLike, int]


def calibrate(nlp: Language, posts: Sequence[PostRecord]) -> None:
    """Polarities are fitted as if each were equally common, since users' posts may lean any way."""
    spec = tagger_of(nlp).spec
    spec.calibration = Calibration()
    objects: list[Sample] = []
    spans: list[Sample] = []
    wholes: list[Sample] = []
    leanings: list[ArrayLike] = []
    for post, doc in zip(posts, nlp.pipe(post["text"] for post in posts), strict=True):
        if "opinions" in post and not post.get("partial"):
            ends = {(start, end) for start, end, _ in signed_objects(post)}
            for candidate in candidates_of(doc, CANDIDATES):
                span = doc[candidate.start : candidate.end]
                is_gold = (span.start_char + (span.text[0] in "@#"), span.end_char) in ends
                objects.append(([0.0, logit(candidate.probability)], int(is_gold)))
        scores = polarity_scores_of(doc, CANDIDATES)
        for gold in post.get("targets", ()):
            mention = doc.char_span(gold["start"], gold["end"], alignment_mode="expand")
            if mention and scores is not None:
                mean = scores[mention.start : mention.end].mean(axis=0)
                spans.append((mean, POLARITIES.index(gold["polarity"])))
        if "polarity" in post:
            odds = np.log([doc.cats[label] + 1e-9 for label in POLARITIES])
            wholes.append((odds, POLARITIES.index(post["polarity"])))
            leanings.append(lexicon_leanings([doc])[0] * ("lexicon" in spec.features))
    object_scale, (_, object_shift), _ = _fit(objects, 2, balanced=False)
    span_scale, span_shifts, _ = _fit(spans, 3, balanced=True)
    post_fit = _fit(wholes, 3, balanced=True, extra=leanings)
    spec.calibration = Calibration(object_scale, object_shift, span_scale, span_shifts, *post_fit)


def _fit(
    samples: list[Sample], classes: int, balanced: bool, extra: Sequence[ArrayLike] = ()
) -> tuple[float, list[float], float]:
    """The scale, the shifts and the weight of `extra` scores that make the labels likeliest."""
    labels = np.array([label for _, label in samples], int)
    counts = np.bincount(labels, minlength=classes)
    if counts.min() < _MIN_EXAMPLES:
        return 1.0, [0.0] * classes, 0.0
    scores = np.array([row for row, _ in samples], float)
    others = np.array(extra or 0, float)
    weights = 1 / counts[labels] if balanced else None

    def loss(parameters: Sequence[float]) -> float:
        scale, *shifts, say = parameters
        log_odds = log_softmax(scores * scale + [0, *shifts] + others * say, axis=1)
        return -float(np.average(log_odds[np.arange(len(labels)), labels], weights=weights))

    scale, *shifts, say = minimize(loss, [1.0] + [0.0] * classes).x.round(3).tolist()
    return scale, [0.0, *shifts], say
