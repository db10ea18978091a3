"""Saving a pipeline for others to use."""

import shutil
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.util import load_model_from_config
from thinc.api import Config

from objsent.errors import InputError


def check_replaceable(folder: Path) -> None:
    if folder.is_file() or (any(folder.glob("*")) and not (folder / "config.cfg").is_file()):
        raise InputError(f"{folder} holds something other than a pipeline. Choose another folder.")


def save_pipeline(nlp: Language, folder: Path) -> None:
    """Leaves out the training settings and the vocabulary, which holds words of users' texts."""
    check_replaceable(folder)
    config = nlp.config.interpolate()
    kept = Config({section: config[section] for section in ("nlp", "components")})
    clean = load_model_from_config(kept, auto_fill=True)
    if len(nlp.vocab.vectors):
        clean.vocab.vectors = nlp.vocab.vectors
    clean.vocab.lookups = nlp.vocab.lookups  # the norms that spaCy's own taggers were trained on
    left_out = ["vocab", "config"]
    clean.from_bytes(nlp.to_bytes(exclude=left_out), exclude=left_out)
    draft = folder.resolve().with_name(f".{folder.resolve().name}.part")
    draft.parent.mkdir(parents=True, exist_ok=True)
    clean.to_disk(draft)
    # Replace only what a pipeline is made of: the folder may hold the user's own files too.
    folder.mkdir(exist_ok=True)
    for part in _component_folders(folder):
        if not (draft / part.name).exists():
            shutil.rmtree(part)
    for part in draft.iterdir():
        if (folder / part.name).is_dir():
            shutil.rmtree(folder / part.name)
        part.replace(folder / part.name)
    draft.rmdir()


def _component_folders(folder: Path) -> list[Path]:
    """Those of the pipeline that is saved there, if one is."""
    if not (folder / "meta.json").is_file():
        return []
    names = srsly.read_json(folder / "meta.json").get("components", ())
    return [part for part in folder.iterdir() if part.name in names and part.is_dir()]
