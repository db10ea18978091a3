"""Mining candidates for a lexicon: the X of "is a X", in posts with emoticons or emoji."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from objsent.annotations import Analysis
from objsent.errors import InputError
from objsent.lexicon.formats import MAX_WEIGHT, write_entries
from objsent.lexicon.inflection import STAR
from objsent.loading import load
from objsent.pipes.lexicon import normal_form
from objsent.pipes.shifters import shifters_of
from objsent.text.kinds import Kind
from objsent.text.phrases import Phrases
from objsent.text.reading import kind_at, norm_words

_FACES = (Kind.EMOJI, Kind.EMOTICON)


@dataclass
class Candidate:
    entry: str
    example: str
    posts: int = 0
    positive: int = 0  # of those, by the mood of their emoticons and emoji
    negative: int = 0

    @property
    def weight(self) -> int:
        """A suggestion, which few posts keep near 0."""
        return round(MAX_WEIGHT * (self.positive - self.negative) / (self.posts + 1))


def mine_candidates(nlp: Language, texts: Iterable[str], frames: Sequence[str]) -> list[Candidate]:
    """The words that follow `frames`, commonest first. Copies of a post count once."""
    normal = {normal_form(nlp, frame) for frame in frames}
    if not all(normal):
        raise InputError("A frame is one word or more, such as 'is a'.")
    finder = Phrases(normal)
    english = load("en", method="lexicon")  # only for its faces, which belong to no language
    face_score = cache(lambda face: Analysis(english(face)).lexicon_score)
    found: dict[str, Candidate] = {}
    seen = set()
    for doc in nlp.pipe(texts):
        entries = set(_framed(doc, finder))
        faces = [t.text for t in doc if kind_at(doc, t.i) in _FACES] if entries else []
        if faces and doc.text not in seen:
            seen.add(doc.text)
            mood = sum(map(face_score, faces))
            for entry in entries:
                candidate = found.setdefault(entry, Candidate(entry, " ".join(doc.text.split())))
                candidate.posts += 1
                candidate.positive += mood > 0
                candidate.negative += mood < 0
    return sorted(found.values(), key=lambda candidate: (-candidate.posts, candidate.entry))


def write_candidates(path: Path, candidates: Iterable[Candidate]) -> None:
    """The quotation marks keep a spreadsheet from running an example as a formula."""
    rows = (
        (c.entry + STAR, c.weight, c.posts, c.positive, c.negative, f"“{c.example}”")
        for c in candidates
    )
    write_entries(path, ("entry", "weight", "posts", "positive", "negative", "example"), rows)


def _framed(doc: Doc, frames: Phrases) -> Iterator[str]:
    """The first word after each frame that is no shifter: "es un verdadero asco" gives "asco"."""
    words, tokens = norm_words(doc)
    shifting = {token for s in shifters_of(doc) for token in range(s.start, s.end)}
    for _, _, end in frames.find(words):
        while end < len(words) and tokens[end] in shifting:
            end += 1
        if end < len(words) and kind_at(doc, tokens[end]) is Kind.WORD and words[end].isalpha():
            yield words[end]
