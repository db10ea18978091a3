"""`objsent evaluate`: how well a pipeline does on your labels."""

import json
from typing import Annotated

from typer import Option

from objsent.annotations import Analysis
from objsent.cli.options import Fast, LabelFiles, Lang, Model, read_label_files
from objsent.labels.alignment import align
from objsent.loading import load
from objsent.scoring import score_posts

_NAMES = {
    "object_f": "Exact object F1",
    "object_p": "  precision",
    "object_r": "  recall",
    "overlap_f": "Overlap object F1",
    "words_f": "Opinion-word F1",
    "triplet_f": "Triplet F1",
    "post_recall": "Post macro-recall",
}


def evaluate(
    files: LabelFiles,
    lang: Lang = "en",
    fast: Fast = False,
    model: Model = None,
    as_json: Annotated[bool, Option("--json", help="Print the scores as JSON.")] = False,
) -> None:
    """Score a pipeline on labelled posts. Spans that fail to align count as missed."""
    posts = read_label_files(files)
    nlp = load(lang, fast=fast, model=model)
    alignment = align(nlp, posts)
    predicted = (Analysis(doc).record for doc in nlp.pipe(post["text"] for post in posts))
    scores = score_posts(zip(posts, predicted, strict=True))
    if as_json:
        counts = {
            "posts": len(posts),
            "spans": alignment.spans,
            "unaligned": len(alignment.failures),
        }
        print(json.dumps(counts | scores))
        return
    print(alignment.report())
    for key, name in _NAMES.items():
        if (score := scores[key]) is not None:
            print(f"{name:<20}{100 * score:5.1f}")
