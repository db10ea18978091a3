"""A config's settings for one language."""

from pathlib import Path
from typing import Any

from spacy.util import load_config


def overrides_for(config: Path, corpus: Path, lang: str | None) -> dict[str, Any]:
    """A config that is written for another language takes its multilingual encoder."""
    overrides = {"paths.corpus": str(corpus)}
    settings = load_config(config)
    if lang and lang != settings["nlp"]["lang"]:
        overrides["nlp.lang"] = lang
        if "multilingual" in settings["paths"]:
            overrides["paths.transformer"] = settings["paths"]["multilingual"]
    return overrides
