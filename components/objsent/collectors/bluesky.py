"""Bluesky's post search, through atproto."""

from typing import Any

import httpx
from atproto import Client, Request, exceptions

from objsent.collectors import settings
from objsent.collectors.pages import TIMEOUT, CollectedPost, Page, Unavailable, refusal, utc_date

_CREDENTIALS = f"BLUESKY_HANDLE and {settings.BLUESKY_PASSWORD}"


class Bluesky:
    def __init__(self, query: str, lang: str) -> None:
        self._query, self._lang = query, lang
        # Bluesky often refuses an anonymous search.
        self._login: tuple[str, str] | None = (
            settings.required("BLUESKY_HANDLE", "your Bluesky handle").removeprefix("@"),
            settings.required(settings.BLUESKY_PASSWORD, "a Bluesky app password"),
        )
        url = settings.server_url("BLUESKY_URL", "https://bsky.social")
        self._client = Client(url, request=Request(timeout=TIMEOUT))

    def page(self, cursor: str | None, since: str | None, wanted: int) -> Page:
        search: Any = {"q": self._query, "lang": self._lang or None, "sort": "latest"}
        search |= {"cursor": cursor, "since": since, "limit": 100}
        try:
            if self._login:
                self._client.login(*self._login, fetch_bsky_profile=False)
                self._login = None
            answer = self._client.app.bsky.feed.search_posts(search)
            posts = [self._post(view) for view in answer.posts]
        except (exceptions.AtProtocolError, httpx.HTTPError, ValueError) as error:
            if not (response := getattr(error, "response", None)):
                kind = type(error).__name__
                raise Unavailable(f"Bluesky gave no usable answer ({kind})") from None
            detail = getattr(response.content, "message", None) or ""
            raise refusal(
                "Bluesky", response.status_code, detail, response.headers, _CREDENTIALS
            ) from None
        newest = max(filter(None, (post["date"] for post in posts)), default=None)
        return Page(posts, answer.cursor, newest)

    def _post(self, view: Any) -> CollectedPost:
        record = view.record
        langs = [str(tag).split("-")[0].lower() for tag in getattr(record, "langs", None) or ()]
        # The author's app may state any date; search goes by the earlier of these two.
        dates = map(utc_date, (getattr(record, "created_at", None), view.indexed_at))
        return {
            "id": view.uri,
            "text": getattr(record, "text", None) or "",
            "author": view.author.handle,
            "date": min(filter(None, dates), default=None),
            "lang": self._lang if self._lang in langs else next(iter(langs), None),
        }
