"""Building a pipeline around a post classifier."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from spacy.language import Language
from thinc.api import ConfigValidationError

from objsent.errors import InputError
from objsent.loading import lexicon_pipeline, load
from objsent.pipes.classifier import LEXICON, PostClassifier


def classifier_pipeline(
    method: str,
    lang: str = "en",
    *,
    base: str | None = None,
    lexicon: Path | None = None,
    lexicon_format: str = "csv",
    settings: Mapping[str, Any] | None = None,
) -> tuple[Language, PostClassifier]:
    """The pipeline `base`, or a bare one, ending in an untrained `method` such as "ensemble"."""
    nlp = load(model=base) if base else lexicon_pipeline(lang, {})
    for name, pipe in nlp.components:
        if isinstance(pipe, PostClassifier):
            nlp.remove_pipe(name)
    if lexicon and not base:
        nlp.remove_pipe(LEXICON)
    present = {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    for needed in PostClassifier.needs_to_learn:
        if needed not in present and not (lexicon and needed == LEXICON):
            nlp.add_pipe(needed)
    if lexicon:
        # A tagger keeps the lexicon that it was trained with: this one comes after it.
        name = f"{LEXICON}_{len(nlp.components)}" if LEXICON in present else LEXICON
        nlp.add_pipe(LEXICON, name, config={"path": str(lexicon), "format": lexicon_format})

    factory = f"objsent_{method.replace('-', '_')}"
    try:
        return nlp, cast(PostClassifier, nlp.add_pipe(factory, config=dict(settings or {})))
    except ConfigValidationError:
        defaults = (nlp.get_factory_meta(factory).default_config or {}).items()
        listed = ", ".join(f"{key}={json.dumps(value)}" for key, value in defaults)
        raise InputError(f"A setting has the wrong name or type. {method} has {listed}.") from None


def drop_idle_lexicon(nlp: Language, classifier: PostClassifier) -> None:
    """Speeds up a bare pipeline whose classifier needed the lexicon only to learn."""
    if LEXICON not in classifier.needs_to_run:
        nlp.remove_pipe(LEXICON)
