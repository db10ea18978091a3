"""`doc._.objsent`: a read-only view of what the components stored on a Doc."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from spacy.tokens import Doc, Span, SpanGroup

from objsent.records import (
    POLARITIES,
    OpinionRecord,
    Polarity,
    PostRecord,
    opinion_record,
    words_record,
)
from objsent.span_rows import read_attr

if TYPE_CHECKING:
    from objsent.aggregation.tally import Tally
    from objsent.pipes.lexicon import Match

OBJECTS = "objects"
# Holds the neutral targets and every opinion's details, so that users may replace OBJECTS.
_DETAILS = "objsent_opinions"
LABELS = "objsent_labels"  # in a reference Doc's `user_data`: its labels, whole


@dataclass(frozen=True)
class Opinion:
    object: Span
    polarity: Polarity
    confidence: float
    words: list[Span]
    target: str | None = None  # the user's name for the object, when it is a named target


class Verdict(NamedTuple):
    """An opinion as the linker settles it. Positions count tokens."""

    start: int
    end: int
    polarity: str
    confidence: float
    words: Sequence[tuple[int, int]]
    target: str = ""


class Analysis:
    def __init__(self, doc: Doc) -> None:
        self._doc = doc

    @property
    def opinions(self) -> list[Opinion]:
        """In text order. Follows `doc.spans["objects"]`, whoever has edited it."""
        details = read_attr(self._doc, _DETAILS, "details") or {}
        opinions = [
            self._opinion(span, details.get(_detail_key(span), {}))
            for key in (OBJECTS, _DETAILS)
            for span in self._doc.spans.get(key, ())
            if span.label_ in POLARITIES
        ]
        return sorted(opinions, key=lambda opinion: (opinion.object.start, opinion.object.end))

    @property
    def polarity(self) -> Polarity:
        """The likeliest polarity in `doc.cats`; neutral on a tie or if there is none."""
        return max(reversed(POLARITIES), key=lambda label: self._doc.cats.get(label, 0.0))

    @property
    def lexicon_matches(self) -> list["Match"]:
        """The terms that add up to `lexicon_score`."""
        from objsent.pipes.lexicon import matches_of

        return matches_of(self._doc)

    @property
    def lexicon_score(self) -> float:
        return sum(match.score for match in self.lexicon_matches)

    @property
    def tally(self) -> "Tally":
        from objsent.aggregation.tally import Tally

        tally = Tally(self._doc.lang_)
        tally.add(self.record)
        return tally

    @property
    def record(self) -> PostRecord:
        """The post as a line of `posts.jsonl`, without an id."""
        return self.record_of(self._doc.text)

    def record_of(self, text: str) -> PostRecord:
        """For a caller who has the Doc's text, which spaCy would join together again."""
        opinions = [_opinion_record(text, opinion) for opinion in self.opinions]
        return {"text": text, "polarity": self.polarity, "opinions": opinions}

    def _opinion(self, span: Span, details: dict[str, Any]) -> Opinion:
        words = [
            stretch
            for start, end in details.get("words", ())
            if (stretch := self._doc.char_span(start, end, alignment_mode="expand"))
        ]
        polarity = cast(Polarity, span.label_)
        return Opinion(span, polarity, details.get("confidence", 1.0), words, span.id_ or None)


def write_opinions(doc: Doc, verdicts: Sequence[Verdict]) -> None:
    objects: list[Span] = []
    neutral: list[Span] = []
    details = {}
    for verdict in sorted(verdicts):
        span = Span(doc, verdict.start, verdict.end, verdict.polarity, span_id=verdict.target)
        (neutral if verdict.polarity == "neutral" else objects).append(span)
        words = [doc[start:end] for start, end in verdict.words]
        details[_detail_key(span)] = {
            "confidence": verdict.confidence,
            "words": [[stretch.start_char, stretch.end_char] for stretch in words],
        }
    doc.spans[OBJECTS] = objects
    doc.spans[_DETAILS] = SpanGroup(doc, name=_DETAILS, spans=neutral, attrs={"details": details})


def labels_of(reference: Doc) -> PostRecord:
    """What an annotated Doc teaches: only the things that it marks."""
    if LABELS in reference.user_data:
        return cast(PostRecord, reference.user_data[LABELS])
    post = Analysis(reference).record
    if not set(reference.cats) & set(POLARITIES):
        del post["polarity"]
    details = read_attr(reference, _DETAILS, "details") or {}
    for opinion, record in zip(Analysis(reference).opinions, post["opinions"], strict=True):
        if _detail_key(opinion.object) not in details:
            del record["words"]
    if OBJECTS not in reference.spans:
        del post["opinions"]
    return post


def _detail_key(span: Span) -> str:
    return f"{span.start_char}:{span.end_char}:{span.label_}"


def _opinion_record(text: str, opinion: Opinion) -> OpinionRecord:
    span = opinion.object
    record = opinion_record(text, span.start_char, span.end_char, opinion.polarity)
    record["confidence"] = round(opinion.confidence, 4)
    record["words"] = [words_record(text, w.start_char, w.end_char) for w in opinion.words]
    if opinion.target:
        record["target"] = opinion.target
    return record


Doc.set_extension("objsent", getter=Analysis, force=True)
