"""X's recent search, through Tweepy."""

import html
import re
import time
from typing import Any

import requests
import tweepy

from objsent.collectors import settings
from objsent.collectors.pages import TIMEOUT, CollectedPost, Page, Unavailable, refusal, utc_date
from objsent.errors import InputError

_TWEEPY_HOST = "https://api.twitter.com"
_MAX_QUERY = 512
_ID_EPOCH = 1_288_834_974.657  # an id's upper bits count milliseconds from this Unix time
_SEARCHABLE = 7 * 86_400 - 60  # seconds
_RETWEETS = "X cuts off the text of retweets. Add -is:retweet to the query to leave them out."


class _Session(requests.Session):
    """Tweepy fixes the host, sets no timeout, and logs the token it holds: so it holds none."""

    def __init__(self) -> None:
        super().__init__()
        self._url = settings.server_url("X_URL", "https://api.x.com")
        self._token = settings.token(settings.X_TOKEN, "your X app's bearer token")

    def request(self, method: str, url: str, **options: Any) -> requests.Response:  # type: ignore[override]
        options |= {"timeout": TIMEOUT, "auth": self._sign}
        return super().request(method, self._url + url.removeprefix(_TWEEPY_HOST), **options)

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request


class X:
    def __init__(self, query: str, lang: str) -> None:
        has_language = re.search(r"(?<![^\s(])lang:", query)
        self._query = f"({query}) lang:{lang}" if lang and not has_language else query
        if len(self._query) > _MAX_QUERY:
            raise InputError(
                f"X takes queries of up to {_MAX_QUERY} characters; this has {len(self._query)}."
            )
        # Tweepy's own waiting never ends on a usage cap, and its Paginator drops `errors`.
        self._client = tweepy.Client(return_type=dict)
        self._client.session = _Session()
        self._long_text = "note_tweet"

    def page(self, cursor: str | None, since: str | None, wanted: int) -> Page:
        if since and (int(since) >> 22) / 1000 + _ID_EPOCH < time.time() - _SEARCHABLE:
            since = None  # X refuses so old an id, and all that it can find is newer
        try:
            answer = self._client.search_recent_tweets(
                self._query,
                max_results=min(max(wanted, 10), 100),
                next_token=cursor,
                since_id=since,
                tweet_fields=["author_id", "created_at", "lang", self._long_text],
            )
        except tweepy.HTTPException as error:
            response = error.response
            if response.status_code == 400 and self._long_text == "note_tweet" in response.text:
                self._long_text = "note_post"  # its name in X's newest specification
                return self.page(cursor, since, wanted)
            raise _refusal(response, "; ".join(error.api_messages)) from None
        except requests.RequestException as error:
            raise Unavailable(f"X gave no usable answer ({type(error).__name__})") from None
        problems = [str(e.get("detail") or e.get("title")) for e in answer.get("errors", ())]
        if "meta" not in answer and "data" not in answer:
            raise InputError(f"X answered without results: {'; '.join(problems) or 'no reason'}")
        posts = [self._post(tweet) for tweet in answer.get("data") or ()]
        notes = [f"X left something out: {problem}" for problem in problems]
        if any(post["text"].startswith("RT @") and post["text"].endswith("…") for post in posts):
            notes.append(_RETWEETS)
        meta = answer.get("meta", {})
        return Page(posts, meta.get("next_token"), meta.get("newest_id"), tuple(notes))

    def _post(self, tweet: dict[str, Any]) -> CollectedPost:
        whole = tweet.get("note_tweet") or tweet.get("note_post") or tweet
        return {
            "id": tweet["id"],
            "text": html.unescape(whole["text"]),
            "author": tweet.get("author_id", ""),
            "date": utc_date(tweet.get("created_at")),
            "lang": tweet.get("lang"),
        }


def _refusal(response: requests.Response, detail: str) -> Exception:
    if response.status_code == 402:
        return InputError("Your X account has no credit left.")
    if "usage-capped" in response.text:
        return InputError("Your X account has reached its usage cap.")
    return refusal("X", response.status_code, detail, response.headers, settings.X_TOKEN)
