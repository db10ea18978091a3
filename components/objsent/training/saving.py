"""Putting a trained tagger on ONNX Runtime."""

from spacy.language import Language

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
