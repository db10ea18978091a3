"""Paging through a search, with retries, from wherever it last stopped."""

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from importlib import import_module

from objsent.collectors.pages import CollectedPost, Collector, Page, Unavailable
from objsent.collectors.settings import without_secrets
from objsent.errors import InputError
from objsent.extras import require_extra
from objsent.sources.posts import well_formed

_BACKOFF = (2, 5, 15, 60, 300)  # seconds before each retry, unless the network names a time
_LONGEST_WAIT = 20 * 60  # X's window is 15 minutes
_BARREN_PAGES = 50


class Network(StrEnum):
    """Each is a module here, with a class of the capitalised name."""

    x = "x"
    mastodon = "mastodon"
    bluesky = "bluesky"


_CLIENTS = {Network.x: "tweepy", Network.mastodon: "mastodon", Network.bluesky: "atproto"}


@dataclass(frozen=True)
class Bookmark:
    """Where a pass through the results, newest first, has got to."""

    cursor: str | None = None
    since: str | None = None  # where this pass ends: the newest post of the one before
    newest: str | None = None
    earlier_posts: int = 0  # from earlier passes; they do not count towards the limit
    is_exhausted: bool = False
    is_finished: bool = False  # exhausted or at its limit, not interrupted

    @property
    def outcome(self) -> str:
        if self.is_exhausted:
            return f"The search has no more {'new ' if self.since else ''}results."
        if self.since:
            return "Stopped at the limit. A higher one, without --newer, fetches the posts between."
        return "Stopped at the limit. A higher one continues with older posts."


class Search:
    """Checks the query and the credentials at once; sends nothing until `pages` runs."""

    def __init__(self, network: Network, query: str, lang: str = "") -> None:
        self.network, self.query, self.lang = network, well_formed(query).strip(), lang.lower()
        if not self.query:
            raise InputError("The query is empty. Put a '#hashtag' in quotes.")
        if not re.fullmatch("([a-z]{2,3})?", self.lang):
            raise InputError(f"{lang!r} is not a language code such as 'en'.")
        require_extra("collect", "Collecting", _CLIENTS[network], "filelock")
        module = import_module(f"objsent.collectors.{network}")
        self._collector: Collector = getattr(module, network.capitalize())(self.query, self.lang)

    def pages(
        self,
        limit: int,
        bookmark: Bookmark,
        known: set[str],
        tell: Callable[[str], None],
        *,
        newer: bool = False,
        sleep: Callable[[float], object] | None = None,
    ) -> Iterator[tuple[list[CollectedPost], Bookmark]]:
        """Posts whose ids are not `known`, which grows. Save each page before its bookmark.

        `newer` starts a pass over what was posted since, once the last pass has finished.
        """
        if newer and bookmark.is_finished:
            bookmark = Bookmark(since=bookmark.newest or bookmark.since, earlier_posts=len(known))
            yield [], bookmark
        told: set[str] = set()
        barren = 0
        while not bookmark.is_exhausted:
            if (wanted := limit + bookmark.earlier_posts - len(known)) <= 0:
                break
            page = self._fetch(bookmark, wanted, tell, sleep or time.sleep)
            for note in page.notes:
                if note not in told:
                    told.add(note)
                    tell(without_secrets(note))
            new = list(
                {post["id"]: post for post in page.posts if post["id"] not in known}.values()
            )
            posts = new[:wanted]
            for post in posts:
                post["text"] = well_formed(post["text"])
                known.add(post["id"])
            bookmark = replace(bookmark, newest=bookmark.newest or page.newest, is_finished=False)
            if len(new) <= wanted:  # otherwise a higher limit needs the rest of this page
                bookmark = replace(bookmark, cursor=page.cursor, is_exhausted=not page.cursor)
            yield posts, bookmark
            barren = 0 if posts else barren + 1
            if barren >= _BARREN_PAGES and not bookmark.is_exhausted:
                raise InputError(f"{_BARREN_PAGES} pages in a row held nothing new.")
        yield [], replace(bookmark, is_finished=True)

    def _fetch(
        self,
        bookmark: Bookmark,
        wanted: int,
        tell: Callable[[str], None],
        sleep: Callable[[float], object],
    ) -> Page:
        backoff = list(_BACKOFF)
        while True:
            try:
                return self._collector.page(bookmark.cursor, bookmark.since, wanted)
            except InputError as error:
                raise InputError(without_secrets(str(error))) from None
            except Unavailable as error:
                if not backoff:
                    raise InputError(f"{error}, {len(_BACKOFF) + 1} times in a row.") from None
                usual = backoff.pop(0)
                wait = error.wait or usual
                if wait > _LONGEST_WAIT:
                    raise InputError(f"{error} for the next {wait / 60:.0f} minutes.") from None
                tell(f"{error}. Trying again in {wait:.0f} s.")
                sleep(wait)
