"""What every network's collector gives: pages of posts, or a reason why not."""

import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple, Protocol, TypedDict

from objsent.errors import InputError

TIMEOUT = 30.0  # seconds without an answer


class CollectedPost(TypedDict):
    id: str
    text: str
    author: str
    date: str | None
    lang: str | None


class Page(NamedTuple):
    posts: list[CollectedPost]
    cursor: str | None  # leads to the next, older page; None on the last
    newest: str | None  # as `since`, this asks for what came after the page
    notes: tuple[str, ...] = ()


class Collector(Protocol):
    def page(self, cursor: str | None, since: str | None, wanted: int) -> Page: ...


class Unavailable(Exception):
    """A failure that is worth another try, after `wait` seconds if the network said how long."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


def refusal(
    network: str, status: int, detail: str, headers: Mapping[str, str], credentials: str
) -> Exception:
    """The error for an HTTP status. `credentials` names the variables to check."""
    if status == 429:
        return Unavailable(f"{network}'s rate limit is reached", _seconds_to_wait(headers))
    if status == 408 or status >= 500:
        return Unavailable(f"{network} answered {status}")
    advice = f" Check {credentials}." if status in (401, 403, 404, 422) else ""
    detail = " ".join(detail.split()).rstrip(".")
    return InputError(f"{network} answered {status}{detail and ': '}{detail}.{advice}")


def utc_date(date: datetime | str | None) -> str | None:
    with suppress(ValueError, OverflowError):
        if isinstance(date, str):
            date = datetime.fromisoformat(date)
        if date:
            date = date.replace(tzinfo=date.tzinfo or UTC)
            return date.astimezone(UTC).isoformat(timespec="seconds")
    return None


def _seconds_to_wait(headers: Mapping[str, str]) -> float | None:
    """Measured on the network's clock, as ours may be wrong."""
    now = time.time()
    with suppress(KeyError, ValueError):
        now = parsedate_to_datetime(headers["date"]).timestamp()
    for name in ("x-rate-limit-reset", "x-ratelimit-reset", "ratelimit-reset"):
        with suppress(KeyError, ValueError):
            reset = headers[name]
            at = int(reset) if reset.isdigit() else datetime.fromisoformat(reset).timestamp()
            return at - now + 1 if at >= now else None
    seconds = headers.get("retry-after", "")
    return int(seconds) if seconds.isdigit() else None
