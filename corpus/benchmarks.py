"""The figures that a pipeline is judged by, each computed as its benchmark defines it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.metrics import f1_score
from spacy.language import Language
from spacy.tokens import Doc

from objsent.aggregation.score import sentiment_level, sentiment_score
from objsent.annotations import Analysis
from objsent.keys import object_key
from objsent.records import OpinionRecord, PostRecord
from objsent.scoring import macro_recall, mean_absolute_error, score_posts, signed_objects
from objsent.tagging.candidates import CANDIDATES, polarity_scores_of
from objsent.tagging.decoding import softmax

Figures = dict[str, Any]
_LINKER = "objsent_linker"
_MIN_MENTIONS = 5
_BINS = 10


def objects(nlp: Language, posts: Sequence[PostRecord]) -> Figures:
    """Positive and negative objects, and the paper's Table 7."""
    pairs = [(post, Analysis(doc).record) for post, doc in _read(nlp, posts)]
    groups = defaultdict(list)
    outcomes = []
    for gold, predicted in pairs:
        truth = signed_objects(gold)
        signs, count = len({sign for _, _, sign in truth}), min(len(truth), 3)
        groups[f"{signs}s-{count}o"].append((gold, predicted))
        outcomes += [
            (o["confidence"], signed_objects({"text": gold["text"], "opinions": [o]}) <= truth)
            for o in predicted["opinions"]
        ]
    by_shape = {
        shape: {
            "posts": len(group),
            "all_right": fmean(signed_objects(g) == signed_objects(p) for g, p in group),
            "object_f": score_posts(group)["object_f"],
        }
        for shape, group in sorted(groups.items())
    }
    return score_posts(pairs) | {"calibration_error": _ece(outcomes), "by_shape": by_shape}


def post_polarity(nlp: Language, posts: Sequence[PostRecord]) -> Figures:
    judged = [(p["polarity"], Analysis(doc).polarity, doc.cats) for p, doc in _read(nlp, posts)]
    return {
        "macro_recall": macro_recall([(gold, guess) for gold, guess, _ in judged]),
        "macro_f1": f1_score(
            [row[0] for row in judged], [row[1] for row in judged], average="macro"
        ),
        "calibration_error": _ece([(cats[guess], gold == guess) for gold, guess, cats in judged]),
    }


def topics(nlp: Language, posts: Sequence[PostRecord]) -> Figures:
    """SemEval-2017 4B and 4D allow two classes only, so the likelier sign of the target is taken.

    A tweet that does not name its topic takes the likelier sign of the post.
    """
    by_topic = defaultdict(list)
    for post, doc in _with_targets(nlp, posts, lambda post: [str(post["id"])]):
        scores = polarity_scores_of(doc, CANDIDATES)
        spans = [opinion.object for opinion in Analysis(doc).opinions if opinion.target]
        positive, negative = doc.cats["positive"], doc.cats["negative"]
        if spans and scores is not None:
            odds = [softmax(scores[s.start : s.end].mean(axis=0)) for s in spans]
            positive, negative, _ = np.sum(odds, axis=0)
        guess = "positive" if positive > negative else "negative"
        by_topic[post["id"]].append((post["polarity"], guess))
    errors = [
        abs(fmean((gold == "positive") - (guess == "positive") for gold, guess in pairs))
        for pairs in by_topic.values()
    ]
    return {
        "average_recall": macro_recall([pair for pairs in by_topic.values() for pair in pairs]),
        "average_recall_by_topic": fmean(macro_recall(pairs) or 0 for pairs in by_topic.values()),
        "absolute_error": fmean(errors),
    }


def targets(nlp: Language, posts: Sequence[PostRecord]) -> Figures:
    """Three-class accuracy on given targets, and the paper's aggregate error over them."""
    judged = list(_judge_targets(nlp, posts))
    counts: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    variants = defaultdict(list)
    for post, target, guess in judged:
        counts[object_key(target["object"])].update([("gold", target["polarity"]), ("our", guess)])
        variants[post.get("id")].append(guess == target["polarity"])
    tallies = [
        tuple((found[who, "positive"], found[who, "negative"]) for who in ("gold", "our"))
        for found in counts.values()
        if found["gold", "positive"] + found["gold", "negative"] >= _MIN_MENTIONS
    ]
    pairs = [(target["polarity"], guess) for _, target, guess in judged]
    figures = {"accuracy": fmean(g == p for g, p in pairs), "macro_recall": macro_recall(pairs)}
    if None not in variants:  # ARTS: a sentence counts only if all its variants are right
        figures["robustness"] = fmean(map(all, variants.values()))
    if tallies:
        scores = [(sentiment_score(*gold), sentiment_score(*our)) for gold, our in tallies]
        figures["objects"] = len(tallies)
        figures["mae"] = mean_absolute_error(scores)
        figures["level_accuracy"] = fmean(
            sentiment_level(*g) == sentiment_level(*o) for g, o in tallies
        )
    return figures


def three_class(nlp: Language, posts: Sequence[PostRecord]) -> Figures:
    """As papers report review sets: neutral aspects are objects too."""
    return score_posts(((p, Analysis(doc).record) for p, doc in _read(nlp, posts)), neutral=True)


def benchmark_for(name: str, posts: Sequence[PostRecord]) -> Callable[..., Figures]:
    if name == "topics":
        return topics
    if any("opinions" in post for post in posts):
        return objects
    return targets if any("targets" in post for post in posts) else post_polarity


def _read(nlp: Language, posts: Sequence[PostRecord]) -> Iterator[tuple[PostRecord, Doc]]:
    return zip(posts, nlp.pipe(post["text"] for post in posts), strict=True)


def _with_targets(
    nlp: Language, posts: Sequence[PostRecord], names: Callable[[PostRecord], list[str]]
) -> Iterator[tuple[PostRecord, Doc]]:
    """Analyse each post with its own named targets."""
    linker: Any = nlp.get_pipe(_LINKER)
    docs = nlp.pipe((post["text"] for post in posts), disable=[_LINKER])
    for post, doc in zip(posts, docs, strict=True):
        linker.targets = list({object_key(name): name for name in names(post)}.values())
        yield post, linker(doc)
    linker.targets = {}


def _judge_targets(
    nlp: Language, posts: Sequence[PostRecord]
) -> Iterator[tuple[PostRecord, OpinionRecord, str]]:
    for post, doc in _with_targets(nlp, posts, lambda p: [t["object"] for t in p["targets"]]):
        named = [opinion for opinion in Analysis(doc).record["opinions"] if "target" in opinion]
        for target in post["targets"]:
            found = [o for o in named if o["start"] < target["end"] and target["start"] < o["end"]]
            best = max(found, key=lambda opinion: opinion["confidence"], default=None)
            yield post, target, best["polarity"] if best else "neutral"


def _ece(outcomes: Sequence[tuple[float, bool]]) -> float:
    """Expected calibration error: the mean gap between confidence and accuracy, in ten bins."""
    gaps = np.zeros(_BINS)
    for confidence, right in outcomes:
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - right
    return float(np.abs(gaps).sum() / max(len(outcomes), 1))
