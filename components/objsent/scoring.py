"""How well predicted posts agree with labelled ones."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass

from objsent.records import OpinionRecord, PostRecord, WordsRecord, objects_of


@dataclass
class Matches:
    correct: int = 0
    predicted: int = 0
    gold: int = 0

    def add(self, gold: Collection[Hashable], predicted: Collection[Hashable]) -> None:
        self.correct += len(set(gold) & set(predicted))
        self.predicted += len(set(predicted))
        self.gold += len(set(gold))

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float | None:
        """None when the labels have nothing of this kind."""
        return 2 * self.correct / (self.predicted + self.gold) if self.gold else None


def score_posts(
    pairs: Iterable[tuple[PostRecord, PostRecord]], neutral: bool = False
) -> dict[str, float | None]:
    """Micro scores over (labelled, predicted) pairs. What a post does not label is not scored.

    With `neutral`, neutral objects count too.
    """
    objects, overlaps, words, triplets = Matches(), Matches(), Matches(), Matches()
    polarities = []
    for gold, predicted in pairs:
        if "polarity" in gold:
            polarities.append((gold["polarity"], predicted["polarity"]))
        if "opinions" not in gold:
            continue
        truth, guess = signed_objects(gold, neutral), signed_objects(predicted, neutral)
        objects.add(truth, guess)
        overlaps.add(truth, _snapped(guess, truth))
        if all("words" in opinion for opinion in objects_of(gold, neutral)):
            true_triplets, guessed_triplets = (
                _triplets(gold, neutral),
                _triplets(predicted, neutral),
            )
            triplets.add(true_triplets, guessed_triplets)
            words.add([t[2:] for t in true_triplets], [t[2:] for t in guessed_triplets])
    return {
        "object_p": objects.precision,
        "object_r": objects.recall,
        "object_f": objects.f1,
        "overlap_f": overlaps.f1,
        "words_f": words.f1,
        "triplet_f": triplets.f1,
        "post_recall": macro_recall(polarities),
    }


def signed_objects(post: PostRecord, neutral: bool = False) -> set[tuple[int, int, str]]:
    return {(*bare_offsets(post["text"], o), o["polarity"]) for o in objects_of(post, neutral)}


def bare_offsets(text: str, stretch: OpinionRecord | WordsRecord) -> tuple[int, int]:
    """Leaving out a leading @ or # is no error."""
    start = stretch["start"]
    return start + (text[start] in "@#"), stretch["end"]


def macro_recall(pairs: Sequence[tuple[str, str]]) -> float | None:
    totals = Counter(gold for gold, _ in pairs)
    right = Counter(gold for gold, predicted in pairs if gold == predicted)
    return sum(right[label] / n for label, n in totals.items()) / len(totals) if pairs else None


def mean_absolute_error(scores: Sequence[tuple[float, float]]) -> float:
    """The paper's MAE over objects' (actual, predicted) scores, which lie in -1 to 1."""
    return sum(abs(predicted - actual) for actual, predicted in scores) / (2 * len(scores))


def _triplets(post: PostRecord, neutral: bool) -> list[tuple[int, int, str, int, int]]:
    text = post["text"]
    return [
        (*bare_offsets(text, opinion), opinion["polarity"], *bare_offsets(text, words))
        for opinion in objects_of(post, neutral)
        for words in opinion["words"]
    ]


def _snapped(
    guess: set[tuple[int, int, str]], truth: set[tuple[int, int, str]]
) -> set[tuple[int, int, str]]:
    """Move each guess onto a gold object of its sign that it overlaps. Each takes only one."""
    snapped = guess & truth
    for start, end, sign in sorted(guess - truth):
        free = (t for t in sorted(truth - snapped) if t[2] == sign and t[0] < end and start < t[1])
        snapped.add(next(free, (start, end, sign)))
    return snapped
