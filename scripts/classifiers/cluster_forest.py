"""The cluster forest on the IMDB sample, by vector size and cluster count."""

from itertools import product

import typer

from scripts.classifiers.measures import (
    accuracy,
    print_header,
    print_row,
    signs,
    texts_of,
    trained,
)
from scripts.classifiers.sets import imdb

# Vector size and words a cluster. The last is the default.
_RUNS = [*product((100, 200), (5, 10, 40)), (300, 5)]


def main() -> None:
    train, test = imdb()
    print(f"{len(train):,} training and {len(test):,} test reviews.")
    print_header("Vector size", "Words a cluster", "Clusters", "Accuracy", "CPU seconds to train")
    for size, words in _RUNS:
        settings = {"vector_size": size, "words_per_cluster": words}
        nlp, seconds = trained("cluster-forest", train, settings=settings)
        clusters = nlp.pipeline[-1][1].learned.parts["clusters"]["cluster"].max() + 1  # type: ignore[attr-defined]
        right = accuracy(test, signs(nlp.pipe(texts_of(test))))
        print_row(str(size), str(words), f"{clusters:,}", right, f"{seconds:.0f}")


if __name__ == "__main__":
    typer.run(main)
