"""Mine the English word list and lexicon from the training files."""

import csv
from pathlib import Path

import spacy
import typer

from corpus.standoff import LABELS
from objsent.labels.files import read_labels
from objsent.lexicon.formats import read_lexicon
from objsent.lexicon.mining import fit_weights, mine_emoji, mine_entries, mine_words

_SETS = ("posts", "written", "reviews", "targets", "polarity", "unlabelled")


def main(train: Path, out: Path) -> None:
    posts = [post for name in _SETS for post in read_labels(train / f"{name}.jsonl")]
    nlp = spacy.blank("en", config={"nlp.tokenizer.@tokenizers": "objsent.PostTokenizer.v1"})
    mined = mine_words(nlp, (post["text"] for post in posts))
    (out / "words.txt").write_text("\n".join(mined) + "\n", encoding="utf-8")
    nlp.add_pipe("objsent_normalizer")
    nlp.add_pipe("objsent_shifters")
    with_words = [post for post in posts if "opinions" in post and not post.get("partial")]
    with_polarity = [post for post in posts if "polarity" in post]
    phrases = read_lexicon(LABELS / "en" / "phrases.csv", "csv")  # too rare to mine
    entries = mine_emoji(nlp, with_polarity) | mine_entries(nlp, with_words) | phrases
    weights = fit_weights(nlp, entries, with_polarity) | phrases
    with (out / "lexicon.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([("entry", "weight"), *weights.items()])
    print(f"{len(weights):,} entries")


if __name__ == "__main__":
    typer.run(main)
