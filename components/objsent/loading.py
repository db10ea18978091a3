"""Loading a pipeline."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

import spacy
from spacy.language import Language

from objsent.errors import InputError
from objsent.locations import pipeline_folder

Targets = Mapping[str, Sequence[str]]


def load(
    lang: str = "en",
    *,
    fast: bool = False,
    targets: Targets | Sequence[str] | None = None,
    model: str | Path | None = None,
) -> Language:
    """Load the shipped pipeline for `lang`, or your own `model`: a folder or an installed name.

    `targets` maps names to their aliases. Every mention of one is judged positive, negative or
    neutral, whether or not the tagger would have found it.
    """
    if model is not None and fast:
        raise InputError("`fast` chooses among the shipped pipelines; it cannot go with `model`.")
    nlp = spacy.load(pipeline_folder(str(model or shipped_name(lang, fast))))
    if targets:
        if "objsent_linker" not in nlp.pipe_names:
            raise InputError(f"{model} has no objsent_linker to judge targets with.")
        nlp.get_pipe("objsent_linker").targets = targets  # type: ignore[attr-defined]
    return nlp


def shipped_name(lang: str, fast: bool) -> str:
    if not lang.isalpha() or find_spec(f"objsent_{lang}") is None:
        raise InputError(f"No pipeline is installed for the language {lang!r}. English is 'en'.")
    return f"objsent_{lang}:fast" if fast else f"objsent_{lang}"
