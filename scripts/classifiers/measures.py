"""Training, scoring and printing, as every table does them."""

import time
from collections.abc import Iterable, Sequence
from typing import Any

from sklearn.metrics import accuracy_score, recall_score
from spacy.language import Language
from spacy.tokens import Doc

from objsent.annotations import Analysis
from objsent.records import PostRecord
from objsent.training.classifiers import classifier_pipeline, drop_idle_lexicon


def trained(method: str, posts: Sequence[PostRecord], **options: Any) -> tuple[Language, float]:
    """The pipeline that `objsent train` would save, and the CPU seconds that it took."""
    start = time.process_time()
    nlp, classifier = classifier_pipeline(method, **options)
    classifier.fit(nlp, texts_of(posts), [post["polarity"] for post in posts])
    drop_idle_lexicon(nlp, classifier)
    return nlp, time.process_time() - start


def texts_of(posts: Iterable[PostRecord]) -> list[str]:
    return [post["text"] for post in posts]


def polarities(docs: Iterable[Doc]) -> list[str]:
    return [Analysis(doc).polarity for doc in docs]


def signs(docs: Iterable[Doc]) -> list[str]:
    """The likelier sign, for sets without neutral posts. A tie gives none, and so is wrong."""
    leads = (doc.cats["positive"] - doc.cats["negative"] for doc in docs)
    return ["positive" if lead > 0 else "negative" if lead < 0 else "neutral" for lead in leads]


def accuracy(posts: Sequence[PostRecord], answers: Sequence[str]) -> str:
    return f"{100 * accuracy_score([post['polarity'] for post in posts], answers):.1f}"


def macro_recall(posts: Sequence[PostRecord], answers: Sequence[str]) -> str:
    truth = [post["polarity"] for post in posts]
    return f"{100 * recall_score(truth, answers, labels=sorted(set(truth)), average='macro'):.1f}"


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print("|---" * len(names) + "|")


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
