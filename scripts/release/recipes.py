"""Each training run's settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Run:
    passes: dict[str, float]  # through each source; "taught" is the full network's odds
    rates: tuple[float, float]  # the peak learning rates of the transformer and of the rest
    words: int  # in a batch
    dropout: float = 0.1


@dataclass(frozen=True)
class Recipe:
    features: list[str]  # of the transformer; the fast network has them all
    threshold: float  # the linker's, chosen on dev
    full: Run
    fast: Run
    # What is left of the transformer, in layers and neurons, and the run that then mends it.
    shrunk: tuple[int, int, Run] | None = None


def _passes(**passes: float) -> dict[str, float]:
    return passes


RECIPES = {
    "en": Recipe(
        features=["shape", "shifters"],
        threshold=0.35,
        full=Run(
            _passes(posts=2.5, written=3, joined=2, reviews=2.5, targets=0.6, polarity=1),
            (2e-4, 2e-3),
            1200,
        ),
        shrunk=(
            8,
            1280,
            Run(
                _passes(
                    taught=0.35,
                    posts=0.6,
                    written=1.5,
                    joined=0.7,
                    reviews=0.4,
                    targets=0.17,
                    polarity=0.2,
                ),
                (1e-4, 1e-3),
                1200,
            ),
        ),
        fast=Run(
            _passes(taught=8, posts=6, written=10, joined=5, reviews=2, targets=1, polarity=1),
            (0, 4e-3),
            3000,
            0.15,
        ),
    ),
    # Spanish costs roberta-base nearly twice the word pieces, so all twelve layers meet the goal.
    "es": Recipe(
        features=["shape", "shifters", "lexicon"],
        threshold=0.25,
        full=Run(
            _passes(posts=2, written=3, joined=0.3, reviews=1.2, targets=0.8, polarity=1),
            (1.5e-4, 1.5e-3),
            1200,
        ),
        fast=Run(
            _passes(
                posts=9, written=9, joined=2, swapped=4, flipped=4, reviews=3, targets=2, polarity=3
            ),
            (0, 4e-3),
            2400,
            0.3,
        ),
    ),
}
