"""The tag set: the paper's Object, Positive, Negative and Other, with span boundaries."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

LABELS = ("object", "positive", "negative")
OTHER = 0
BEGIN = {label: 1 + 2 * index for index, label in enumerate(LABELS)}
INSIDE = {label: begin + 1 for label, begin in BEGIN.items()}
TAG_COUNT = 1 + 2 * len(LABELS)
FORBIDDEN = -30.0  # the score of a tag or a transition that cannot occur
