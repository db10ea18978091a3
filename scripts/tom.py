"""TOM's figures on labelled posts as its stages are switched on, like the paper's Table 6."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import typer
from sklearn.metrics import f1_score, precision_score

from objsent.annotations import Analysis
from objsent.labels.files import read_labels
from objsent.language import language_folder
from objsent.lexicon.formats import read_lexicon
from objsent.lexicon.forms import form_weights, forms_of
from objsent.loading import lexicon_pipeline, load
from objsent.pipes.lexicon import MATCHES, Lexicon
from objsent.pipes.shifters import KINDS
from objsent.records import POLARITIES
from scripts.lexicon import reviewed_entries

Weights = dict[str, float]
Configs = dict[str, dict[str, Any]]


def main(labels: Path) -> None:
    posts = [post for post in read_labels(labels) if "polarity" in post]
    gold = [post["polarity"] for post in posts]
    print(f"| Stage | Macro-F1 | {' | '.join(f'Precision, {p}' for p in POLARITIES)} |")
    print("|---" * 5 + "|")
    for name, weights, configs in _stages():
        found = _classify([post["text"] for post in posts], weights, configs)
        precisions = precision_score(gold, found, labels=POLARITIES, average=None, zero_division=0)
        figures = [f1_score(gold, found, average="macro"), *precisions]
        print(f"| {name} | {' | '.join(f'{100 * figure:.1f}' for figure in figures)} |")


def _stages() -> Iterator[tuple[str, Weights, Configs]]:
    """Each adds to the last, except the second, which replaces the first."""
    configs: Configs = {
        "normalizer": {"correct_spelling": False},
        "shifters": {"kinds": []},
        "lexicon": {"phrases": False, "patterns": False, "drop_questions": False},
    }
    general, from_posts = _forms("general"), _forms("posts")
    yield "General words, weighing ±1", _signs(general), configs
    yield "Words of posts and slang instead", _signs(from_posts), configs
    yield "Both", _signs(general | from_posts), configs
    yield "+ weights", general | from_posts, configs
    configs["normalizer"]["correct_spelling"] = True
    yield "+ spelling correction", general | from_posts, configs
    configs["shifters"]["kinds"] = list(KINDS)
    yield "+ shifters", general | from_posts, configs
    configs["lexicon"]["phrases"] = True
    reviewed = _forms("*")
    yield "+ phrases and emoji", reviewed, configs
    configs["lexicon"]["patterns"] = True
    yield "+ patterns", reviewed, configs
    configs["lexicon"]["drop_questions"] = True
    yield "+ question removal", reviewed, configs
    yield (
        "+ fitted weights: TOM as shipped",
        read_lexicon(language_folder("es") / "lexicon.csv"),
        {},
    )


def _forms(files: str) -> Weights:
    entries = reviewed_entries("es", files)
    return form_weights(forms_of(load("es", method="tom"), entries), entries)


def _signs(weights: Weights) -> Weights:
    return {form: math.copysign(1, weight) for form, weight in weights.items()}


def _classify(texts: Sequence[str], weights: Weights, configs: Configs) -> list[str]:
    nlp = lexicon_pipeline("es", configs)
    lexicon = Lexicon.with_weights(nlp, weights)
    return [Analysis(lexicon(doc)).polarity for doc in nlp.pipe(texts, disable=[MATCHES])]


if __name__ == "__main__":
    typer.run(main)
