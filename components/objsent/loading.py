"""Loading a pipeline."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from objsent.errors import InputError
from objsent.language import language_folder
from objsent.locations import not_installed, pipeline_folder

Targets = Mapping[str, Sequence[str]]
Configs = Mapping[str, Mapping[str, Any]]

_LEXICAL = ("normalizer", "shifters", "lexicon")
# The methods that need no weights, and what each sets over the language's own defaults.
METHODS: dict[str, Configs] = {
    "lexicon": {},
    "tom": {
        "shifters": {"negation": "cancel", "degree_scope": 1},
        "lexicon": {"drop_questions": True, "negative_below": 0.0, "positive_above": 1.0},
    },
}


def load(
    lang: str = "en",
    *,
    fast: bool = False,
    targets: Targets | Sequence[str] | None = None,
    model: str | Path | None = None,
    method: str | None = None,
) -> Language:
    """Load the shipped pipeline for `lang`, or your own `model`: a folder or an installed name.

    `targets` maps names to their aliases. Every mention of one is judged positive, negative or
    neutral, whether or not the tagger would have found it.

    A `method`, "tom" or "lexicon", needs no weights, and gives each post's polarity but no objects.
    """
    if method is not None:
        configs = method_configs(method)
        if fast or targets or model is not None:
            raise InputError(
                f"The method {method!r} scores whole posts with a lexicon; it cannot go with "
                "`fast`, `targets` or `model`."
            )
        return lexicon_pipeline(lang, configs)
    if model is not None and fast:
        raise InputError("`fast` chooses among the shipped pipelines; it cannot go with `model`.")
    nlp = spacy.load(pipeline_folder(str(model or shipped_name(lang, fast))))
    if targets:
        if "objsent_linker" not in nlp.pipe_names:
            raise InputError(f"{model} has no objsent_linker to judge targets with.")
        nlp.get_pipe("objsent_linker").targets = targets  # type: ignore[attr-defined]
    return nlp


def method_configs(method: str) -> dict[str, dict[str, Any]]:
    if method not in METHODS:
        raise InputError(f"Unknown method {method!r}. Choose from {', '.join(METHODS)}.")
    return {name: dict(METHODS[method].get(name, {})) for name in _LEXICAL}


def lexicon_pipeline(lang: str, configs: Configs, language_data: Path | None = None) -> Language:
    """The post tokenizer, normalizer, shifters and lexicon, with `configs` by those names."""
    folder = str(language_data) if language_data else None
    language_folder(lang, folder)
    try:
        nlp = spacy.blank(lang, config={"nlp.tokenizer.@tokenizers": "objsent.PostTokenizer.v1"})
    except ImportError:
        raise InputError(f"spaCy has no language {lang!r}. Use 'xx' for any language.") from None
    for name in _LEXICAL:
        nlp.add_pipe(f"objsent_{name}", config={"language_data": folder, **configs.get(name, {})})
    return nlp


def shipped_name(lang: str, fast: bool) -> str:
    if not lang.isalpha() or find_spec(f"objsent_{lang}") is None:
        raise not_installed(lang)
    return f"objsent_{lang}:fast" if fast else f"objsent_{lang}"
