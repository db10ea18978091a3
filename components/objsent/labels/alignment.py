"""Checking that labelled spans fit the text and the tokens."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from spacy.language import Language

from objsent.records import OpinionRecord, PostRecord, WordsRecord

_SHOWN = 5


@dataclass
class Alignment:
    posts: list[PostRecord] = field(default_factory=list)  # less the spans that failed
    spans: int = 0
    failures: list[str] = field(default_factory=list)

    def report(self) -> str:
        failed = len(self.failures)
        lines = [f"{len(self.posts):,} posts, {self.spans:,} spans, {failed:,} failed to align."]
        return "\n  ".join(lines + self.failures[:_SHOWN] + ["..."] * (failed > _SHOWN))


def align(nlp: Language, posts: Iterable[PostRecord]) -> Alignment:
    """What a failed span would have said becomes unknown, rather than a lesson that it is not."""
    alignment = Alignment()
    for number, post in enumerate(posts, 1):
        checker = _Checker(nlp, post["text"], number, alignment)
        kept = post.copy()
        if "opinions" in post:
            kept["opinions"] = [o.copy() for o in post["opinions"] if checker.fits(o["object"], o)]
            if len(kept["opinions"]) < len(post["opinions"]):
                kept["partial"] = True
            for opinion in kept["opinions"]:
                fitting = [w for w in opinion.get("words", ()) if checker.fits(w["text"], w)]
                if len(fitting) < len(opinion.get("words", ())):
                    del opinion["words"]
        if "targets" in post:
            kept["targets"] = [t for t in post["targets"] if checker.fits(t["object"], t)]
        alignment.posts.append(kept)
    return alignment


class _Checker:
    def __init__(self, nlp: Language, text: str, number: int, alignment: Alignment) -> None:
        self._text, self._number, self._alignment = text, number, alignment
        tokens = [token for token in nlp.make_doc(text) if not token.is_space]
        self._starts = {token.idx for token in tokens}
        self._starts |= {token.idx + 1 for token in tokens if token.text[0] in "@#"}
        self._ends = {token.idx + len(token) for token in tokens}

    def fits(self, claimed: str, stretch: OpinionRecord | WordsRecord) -> bool:
        self._alignment.spans += 1
        start, end = stretch["start"], stretch["end"]
        if self._text[start:end] != claimed:
            problem = f"its offsets {start}:{end} hold {self._text[start:end]!r}"
        elif start not in self._starts or end not in self._ends:
            problem = "it does not start and end with a token"
        else:
            return True
        self._alignment.failures.append(f"post {self._number}, {claimed!r}: {problem}")
        return False
