"""Times one system's Python interface in a process of its own, and prints the result as JSON."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

Reader = Callable[[list[str]], Iterable[object]]
_BATCH = 16  # for roberta-base, of like length


def main(system: str, interface: str, lang: str, posts: str, seconds: str) -> None:
    with Path(posts).open(encoding="utf-8") as file:
        texts = [json.loads(line)["text"] for line in file]
    start = time.perf_counter()
    read = _load(system, interface, lang)
    list(read(["The first post"]))
    loaded, count = time.perf_counter(), 0
    step = _together(texts)  # a slow system stops early, but not within a batch
    for count, _ in enumerate(read(texts), 1):
        if not count % step and time.perf_counter() - loaded > float(seconds):
            break
    print(json.dumps([count, time.perf_counter() - loaded, loaded - start]))


def _together(texts: list[str]) -> int:
    """How many posts are read at a time: for tweets, the pipelines' own batch size."""
    return _BATCH if sum(map(len, texts[:10])) > 5000 else 256


def _load(system: str, interface: str, lang: str) -> Reader:
    if system == "roberta-base":
        return _roberta()
    if system == "VADER":
        from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

        score = SentimentIntensityAnalyzer().polarity_scores
        return lambda texts: map(score, texts)
    if system == "asent":
        return _asent(lang)
    import objsent

    method = system if system == "lexicon" else None
    nlp = objsent.load(lang, fast=system == "fast", method=method)
    if interface == "call":
        return lambda texts: map(nlp, texts)
    return lambda texts: nlp.pipe(texts, batch_size=_together(texts))


def _asent(lang: str) -> Reader:
    import asent
    import spacy

    nlp = spacy.blank(lang)
    nlp.add_pipe("sentencizer")
    # Its own factories for other languages than English fail on this spaCy.
    if lang == "en":
        nlp.add_pipe("asent_en_v1")
    else:
        nlp.add_pipe("asent_v1", config={"lexicon": asent.lexicons.get(f"lexicon_{lang}_v1")})
    return lambda texts: (doc._.polarity for doc in nlp.pipe(texts))  # it scores on demand


def _roberta() -> Reader:
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    model = AutoModelForTokenClassification.from_pretrained("FacebookAI/roberta-base").eval()

    def read(texts: list[str]) -> Iterator[object]:
        size = _together(texts)
        for start in range(0, len(texts), size):
            ids = sorted(tokenizer(texts[start : start + size], truncation=True).input_ids, key=len)
            for first in range(0, len(ids), _BATCH):
                batch = tokenizer.pad(
                    {"input_ids": ids[first : first + _BATCH]}, return_tensors="pt"
                )
                with torch.inference_mode():
                    yield from model(**batch).logits

    return read


if __name__ == "__main__":
    main(*sys.argv[1:])
