"""Build a language's word list and lexicon from its training files."""

from collections.abc import Sequence
from pathlib import Path

import typer
from spacy.language import Language

from corpus.standoff import LABELS
from objsent.labels.files import read_labels
from objsent.language import language_words
from objsent.lexicon.fitting import fit_weights
from objsent.lexicon.formats import read_lexicon, write_lexicon
from objsent.lexicon.forms import form_weights, forms_of
from objsent.lexicon.inflection import lemma_dictionary
from objsent.lexicon.mining import fit_mined, mine_emoji, mine_entries
from objsent.lexicon.words import mine_words
from objsent.loading import load
from objsent.records import PostRecord

_SETS = ("posts", "written", "reviews", "targets", "polarity", "unlabelled")
_BORROWED = 2000  # the commonest English words, which other languages' posts use too


def main(train: Path, out: Path, lang: str = "en", words: bool = True) -> None:
    """With --no-words, words.txt stays, and with it the norms that the shipped taggers learnt."""
    posts = [post for name in _SETS for post in read_labels(train / f"{name}.jsonl")]
    if words:
        known = set() if lang == "en" else {*lemma_dictionary(lang), *_english()}
        mined = mine_words(_pipeline(lang), (post["text"] for post in posts), known)
        (out / "words.txt").write_text("\n".join(mined) + "\n", encoding="utf-8")
    nlp = _pipeline(lang)
    labelled = [post for post in posts if "polarity" in post]
    if lang == "en":
        weights = _from_opinion_words(nlp, posts, labelled)
    else:
        entries = reviewed_entries(lang)
        forms = forms_of(nlp, entries)
        weights = form_weights(forms, fit_weights(nlp, entries, forms, labelled))
    write_lexicon(out / "lexicon.csv", weights)
    print(f"{len(weights):,} forms")


def reviewed_entries(lang: str, pattern: str = "*") -> dict[str, float]:
    paths = sorted((LABELS / lang / "lexicon").glob(f"{pattern}.csv"))
    return {e: w for path in paths for e, w in read_lexicon(path, keep_zeros=True).items()}


def _english() -> list[str]:
    return language_words("en")[:_BORROWED]


def _pipeline(lang: str) -> Language:
    nlp = load(lang, method="lexicon")
    nlp.disable_pipe("objsent_lexicon")
    return nlp


def _from_opinion_words(
    nlp: Language, posts: Sequence[PostRecord], labelled: Sequence[PostRecord]
) -> dict[str, float]:
    with_words = [post for post in posts if "opinions" in post and not post.get("partial")]
    phrases = read_lexicon(LABELS / "en" / "phrases.csv")  # too rare to mine
    entries = mine_emoji(nlp, labelled) | mine_entries(nlp, with_words) | phrases
    return fit_mined(nlp, entries, labelled) | phrases


if __name__ == "__main__":
    typer.run(main)
