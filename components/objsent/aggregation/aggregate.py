"""Tallying a collection of posts."""

from collections.abc import Iterable, Mapping
from typing import Any

from spacy.tokens import Doc

from objsent.aggregation.repeats import RepeatFinder
from objsent.aggregation.tally import Tally
from objsent.annotations import Analysis
from objsent.keys import object_key
from objsent.records import PostRecord


class Aggregator:
    """Fills a tally post by post, setting repeats aside."""

    def __init__(self, lang: str, ignore: Iterable[str] = (), count_repeats: bool = False) -> None:
        self.tally = Tally(lang)
        self._ignored = frozenset(map(object_key, [ignore] if isinstance(ignore, str) else ignore))
        self._repeats = None if count_repeats else RepeatFinder()

    def add(self, post: PostRecord, author: str = "") -> None:
        author = author.strip().removeprefix("@").casefold()
        repeat = self._repeats is not None and self._repeats.is_repeat(post, author)
        self.tally.add(post, author, repeat, self._ignored)


def aggregate(
    docs: Iterable[Doc | tuple[Doc, Mapping[str, Any]]],
    *,
    ignore: Iterable[str] = (),
    count_repeats: bool = False,
) -> Tally:
    """Tally analysed Docs, or the (Doc, {"author": ..., "id": ...}) pairs of `as_tuples=True`.

    Retweets and long near-copies count once, unless `count_repeats` is set. `ignore` names
    objects to leave out.
    """
    aggregator = Aggregator("", ignore, count_repeats)
    for item in docs:
        doc, context = item if isinstance(item, tuple) else (item, {})
        if not isinstance(doc, Doc):
            raise TypeError("aggregate() takes analysed Docs: aggregate(nlp.pipe(texts)).")
        aggregator.tally.lang = aggregator.tally.lang or doc.lang_
        post = Analysis(doc).record
        if "id" in context:
            post["id"] = context["id"]
        aggregator.add(post, str(context.get("author") or ""))
    return aggregator.tally
