"""Tallying a collection of posts."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date as day
from datetime import datetime
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from objsent.aggregation.ontology import Ontology
from objsent.aggregation.repeats import RepeatFinder
from objsent.aggregation.tally import Tally
from objsent.annotations import Analysis
from objsent.errors import InputError
from objsent.keys import object_key
from objsent.records import PostRecord

_CONTEXT = ("id", "author", "date", "group")


class Aggregator:
    """Fills a tally post by post, setting aside repeats, blanks and posts that were not scored."""

    def __init__(
        self,
        lang: str,
        ignore: Iterable[str] = (),
        count_repeats: bool = False,
        ontology: Ontology | None = None,
    ) -> None:
        self.tally = Tally(lang, ontology)
        self.polarities: Counter[tuple[str, str]] = Counter()  # counted posts by group and polarity
        self._ignored = frozenset(map(object_key, [ignore] if isinstance(ignore, str) else ignore))
        self._repeats = None if count_repeats else RepeatFinder()

    def add(
        self, post: PostRecord, author: str = "", date: datetime | None = None, group: str = ""
    ) -> None:
        polarity = post.get("polarity", "neutral")
        if not post["text"].strip():
            self.tally.set_aside(blank=1)
        elif polarity is None:
            self.tally.set_aside(other_language=1)
        else:
            author = author.strip().removeprefix("@").casefold()
            repeat = self._repeats is not None and self._repeats.is_repeat(post, author)
            self.tally.add(post, author, repeat, self._ignored, date, group)
            self.polarities[group, polarity] += not repeat


def aggregate(
    docs: Iterable[Doc | tuple[Doc, Mapping[str, Any]]],
    *,
    ignore: Iterable[str] = (),
    count_repeats: bool = False,
    ontology: Ontology | str | Path | None = None,
) -> Tally:
    """Tally analysed Docs, or the (Doc, context) pairs of `as_tuples=True`.

    A context may hold "author", "id", "date" and "group". Retweets and long near-copies count once,
    unless `count_repeats` is set. `ignore` names objects to leave out.
    """
    if isinstance(ontology, str | Path):
        ontology = Ontology.load(ontology)
    aggregator = Aggregator("", ignore, count_repeats, ontology)
    for item in docs:
        doc, context = item if isinstance(item, tuple) else (item, {})
        if not isinstance(doc, Doc):
            raise TypeError("aggregate() takes analysed Docs: aggregate(nlp.pipe(texts)).")
        aggregator.tally.lang = aggregator.tally.lang or doc.lang_
        post = Analysis(doc).record
        id_, author, date, group = (_given(context.get(name)) for name in _CONTEXT)
        if id_ != "":
            post["id"] = id_
        aggregator.add(post, str(author), _as_datetime(date), str(group))
    return aggregator.tally


def _given(value: Any) -> Any:
    """pandas has three ways to say that a value is missing."""
    is_missing = value is None or type(value).__name__ == "NAType" or value != value
    return "" if is_missing else value


def _as_datetime(date: Any) -> datetime | None:
    if isinstance(date, datetime) or date == "":
        return date or None
    try:
        return datetime.fromisoformat(date.isoformat() if isinstance(date, day) else date)
    except (TypeError, ValueError):
        raise InputError(f'A "date" must be a datetime or ISO 8601 text, not {date!r}.') from None
