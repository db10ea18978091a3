"""Export a trained pipeline to ONNX Runtime, and calibrate it on dev data."""

from pathlib import Path

import spacy
import typer
from spacy.util import get_model_meta, get_package_path

from objsent.labels.files import read_labels
from objsent.saving import save_pipeline
from objsent.training.calibration import calibrate
from objsent.training.saving import export_tagger

_DEV_SETS = ("posts", "tweeteval", "umsab", "targets", "election", "mams")


def main(trained: Path, dev: Path, out: Path, name: str = "objsent_custom") -> None:
    nlp = spacy.load(trained)
    export_tagger(nlp)
    paths = [path for path in sorted(dev.glob("*.jsonl")) if path.stem in _DEV_SETS]
    calibrate(nlp, [post for path in paths for post in read_labels(path)])
    library = get_model_meta(get_package_path("objsent_en"))
    nlp.meta.pop("performance", None)  # measured before export
    description = "Objects, their polarity and their opinion words in posts and reviews."
    nlp.meta.update(library, lang=nlp.lang, description=description)
    nlp.meta.update(name=name, requirements=[f"objsent_en>={library['version']}"])
    save_pipeline(nlp, out)
    print(f"Saved {out}")


if __name__ == "__main__":
    typer.run(main)
