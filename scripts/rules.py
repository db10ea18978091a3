"""Label raw posts with the paper's rules, as training data to correct or to use as it is."""

from pathlib import Path

import spacy
import typer

from objsent.annotations import Analysis
from objsent.atomic import replacing
from objsent.cli.outputs import json_line
from objsent.sources.columns import Columns
from objsent.sources.posts import read_posts

_COMPONENTS = ("normalizer", "shifters", "lexicon", "rules", "linker")


def main(posts: Path, out: Path, parser: str = "en_core_web_sm", text_column: str = "") -> None:
    """Writes OUT/labels.jsonl, and the pipeline that made it to OUT/pipeline."""
    if not (spacy.util.is_package(parser) or Path(parser).is_dir()):
        raise SystemExit(f"{parser} is not installed. Run: python -m spacy download {parser}")
    nlp = spacy.load(parser, exclude=["ner", "lemmatizer"])
    for name in _COMPONENTS:
        nlp.add_pipe(f"objsent_{name}")
    out.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(out / "pipeline")
    texts = ((post.text, post.id or post.line) for post in read_posts(posts, Columns(text_column)))
    with replacing(out / "labels.jsonl") as file:
        for doc, post_id in nlp.pipe(texts, as_tuples=True):
            file.write(json_line({"id": post_id, **Analysis(doc).record}))
    print(f"Wrote {out / 'labels.jsonl'}")


if __name__ == "__main__":
    typer.run(main)
