"""All that a saved tagger needs beside its weights and its word pieces."""

from dataclasses import dataclass, field
from typing import Any

FORMAT_VERSION = 2  # 1 lacks `post_lexicon`


@dataclass
class Calibration:
    """Corrections fitted on dev data, so that a confidence of 0.8 is right 80% of the time."""

    object_scale: float = 1.0
    object_shift: float = 0.0
    polarity_scale: float = 1.0
    polarity_shifts: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    post_scale: float = 1.0
    post_shifts: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    post_lexicon: float = 0.0  # the say that the lexicon's score has in a post's polarity


@dataclass
class Spec:
    encoder: dict[str, Any]  # "kind" and that kind's sizes
    features: list[str]
    hidden_width: int
    depth: int
    steps: int = 0  # of its latest training run
    calibration: Calibration = field(default_factory=Calibration)
    format_version: int = FORMAT_VERSION
