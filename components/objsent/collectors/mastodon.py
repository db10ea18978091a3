"""Mastodon's hashtag timelines and full-text search, through Mastodon.py."""

import re
from html.parser import HTMLParser
from typing import Any
from urllib.parse import parse_qs, urlsplit

import mastodon
import requests

from objsent.collectors import settings
from objsent.collectors.pages import TIMEOUT, CollectedPost, Page, Unavailable, refusal, utc_date
from objsent.errors import InputError

_HASHTAG = re.compile(r"#([^\s/\\?#%.]+)")  # it becomes part of a path
_PAGE_SIZE = 40
_CREDENTIALS = f"MASTODON_URL and {settings.MASTODON_TOKEN}"


class Mastodon:
    def __init__(self, query: str, lang: str) -> None:
        self._query, self._lang = query, lang
        self._hashtag = _HASHTAG.fullmatch(query)
        token = None
        if settings.setting(settings.MASTODON_TOKEN) or not self._hashtag:
            meaning = "an access token. Without one, Mastodon finds only a single '#hashtag'"
            token = settings.token(settings.MASTODON_TOKEN, meaning)
            settings.required("MASTODON_URL", "the server that issued the token")
        session = requests.Session()
        session.hooks["response"].append(self._keep)  # the client's errors lack the headers
        self._client = mastodon.Mastodon(
            access_token=token,
            api_base_url=settings.server_url("MASTODON_URL", "https://mastodon.social"),
            ratelimit_method="throw",  # its own waiting has no bound
            request_timeout=TIMEOUT,
            session=session,
            # Otherwise one failed look-up of the version makes it refuse to page for good.
            mastodon_version="4.0.0",
            version_check_mode="created",
        )

    def page(self, cursor: str | None, since: str | None, wanted: int) -> Page:
        try:
            statuses = self._statuses(cursor, since)
        except mastodon.MastodonError as error:
            if isinstance(error, mastodon.MastodonNetworkError) or self._response.ok:
                raise Unavailable("Mastodon gave no usable answer") from None
            detail = str(error.args[3] or "") if error.args[3:] else ""
            response = self._response
            raise refusal(
                "Mastodon", response.status_code, detail, response.headers, _CREDENTIALS
            ) from None
        posts = [_post(status.get("reblog") or status) for status in statuses]
        if self._lang:  # the server cannot filter by language
            posts = [p for p in posts if (p["lang"] or self._lang).split("-")[0] == self._lang]
        ids = [str(status["id"]) for status in statuses]
        return Page(posts, self._onward(cursor, ids), ids[0] if ids else None)

    def _onward(self, cursor: str | None, ids: list[str]) -> str | None:
        if not self._hashtag:  # a search rounds `max_id` to the second, which would skip posts
            return str(int(cursor or 0) + len(ids)) if ids else None
        # The link also leads on from a page that the server's filters left empty.
        link = self._response.links.get("next", {}).get("url", "")
        return next(iter(parse_qs(urlsplit(link).query).get("max_id") or ids[-1:]), None)

    def _statuses(self, cursor: str | None, since: str | None) -> Any:
        if not self._hashtag:
            found = self._client.search_v2(
                self._query,
                resolve=False,
                result_type="statuses",
                offset=int(cursor or 0),
                min_id=since,
                limit=_PAGE_SIZE,
            )
            return found["statuses"]
        # Such a server would answer with an empty list.
        has_token = self._client.access_token is not None
        if not self._client.timeline_is_available("hashtag", with_auth=has_token):
            raise InputError(f"This server hides its hashtag timelines. Check {_CREDENTIALS}.")
        return self._client.timeline_hashtag(
            self._hashtag[1], max_id=cursor, since_id=since, limit=_PAGE_SIZE
        )

    def _keep(self, response: requests.Response, **_: Any) -> None:
        self._response = response


def _post(status: Any) -> CollectedPost:
    """A content warning is the post's first line."""
    content = _Text()
    content.feed(status["content"])
    content.close()
    return {
        "id": str(status["uri"]),  # unlike `id`, the same on every server
        "text": f"{status.get('spoiler_text') or ''}\n\n{''.join(content.parts)}".strip(),
        "author": status["account"]["acct"],
        "date": utc_date(status["created_at"]),
        "lang": status.get("language") or None,
    }


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("br", "li"):
            self.parts.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if re.fullmatch(r"p|blockquote|pre|[uo]l|h\d", tag):
            self.parts.append("\n\n")

    def handle_data(self, data: str) -> None:
        self.parts.append(data)
