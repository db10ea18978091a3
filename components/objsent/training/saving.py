"""Saving a pipeline for others to use."""

import shutil
from pathlib import Path

from spacy.language import Language
from spacy.util import load_model_from_config
from thinc.api import Config

from objsent.errors import InputError
from objsent.network.export import export_graph
from objsent.pipes.stored import Files
from objsent.pipes.tagger import FACTORY, Tagger
from objsent.tagging.onnx_runner import NETWORK_FILE
from objsent.tagging.runner import Runner


def exported_files(nlp: Language, tagger: Tagger) -> Files:
    """The files of an ONNX runner for a tagger that runs on torch."""
    example = tagger.windows([nlp.make_doc("any few words")]).inputs()
    return {
        **Runner.dump(tagger.runner),
        NETWORK_FILE: export_graph(tagger.runner.network, example),
    }


def export_tagger(nlp: Language) -> None:
    """Put the tagger on ONNX Runtime, unless its encoder runs outside the network."""
    tagger = tagger_of(nlp)
    if tagger.is_trainable and tagger.spec.encoder["kind"] != "given":
        files = exported_files(nlp, tagger)
        nlp.replace_pipe(FACTORY, FACTORY)
        tagger_of(nlp).restore(files)


def tagger_of(nlp: Language) -> Tagger:
    if FACTORY not in nlp.component_names:
        raise InputError(f"This pipeline has no {FACTORY}; it has {', '.join(nlp.pipe_names)}.")
    tagger: Tagger = nlp.get_pipe(FACTORY)  # type: ignore[assignment]
    return tagger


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
    left_out = ["vocab", "config"]
    clean.from_bytes(nlp.to_bytes(exclude=left_out), exclude=left_out)
    draft = folder.resolve().with_name(f".{folder.resolve().name}.part")
    draft.parent.mkdir(parents=True, exist_ok=True)
    clean.to_disk(draft)
    # Replace only what a pipeline is made of: the folder may hold the user's own files too.
    folder.mkdir(exist_ok=True)
    for part in draft.iterdir():
        if (folder / part.name).is_dir():
            shutil.rmtree(folder / part.name)
        part.replace(folder / part.name)
    draft.rmdir()
