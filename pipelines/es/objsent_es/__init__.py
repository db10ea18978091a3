"""The Spanish pipelines. `spacy.load("objsent_es")` calls `load`."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_path


def load(**overrides: Any) -> Language:
    return load_model_from_path(Path(__file__).parent / "default", **overrides)
