"""The cluster forest on the IMDB sample, by vector size and cluster count."""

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

_VECTOR_SIZES = (100, 200, 300, 400)
_WORDS_PER_CLUSTER = (5, 10, 40)


def main() -> None:
    train, test = imdb()
    print(f"{len(train):,} training and {len(test):,} test reviews.")
    print_header("Vector size", "Words a cluster", "Clusters", "Accuracy", "CPU seconds to train")
    for size in _VECTOR_SIZES:
        for words in _WORDS_PER_CLUSTER:
            settings = {"vector_size": size, "words_per_cluster": words}
            nlp, seconds = trained("cluster-forest", train, settings=settings)
            clusters = nlp.pipeline[-1][1].learned.parts["clusters"]["cluster"].max() + 1  # type: ignore[attr-defined]
            right = accuracy(test, signs(nlp.pipe(texts_of(test))))
            print_row(str(size), str(words), f"{clusters:,}", right, f"{seconds:.0f}")


if __name__ == "__main__":
    typer.run(main)
