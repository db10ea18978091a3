"""X's own shapes: the API's pages as twarc2 saves them, single posts, and the account archive."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

Record = dict[str, Any]
_X_FIELDS = frozenset(
    {"__twarc", "edit_history_tweet_ids", "id_str", "author_id", "conversation_id"}
    | {"public_metrics", "note_tweet", "note_post", "referenced_tweets", "referenced_posts"}
)
_PAGE_FIELDS = frozenset({"data", "includes", "meta", "errors", "__twarc"})
_RETWEET = re.compile(r"RT @\w+: ")


def is_page(record: Record) -> bool:
    """A page may hold no posts, only errors or a token for the next one."""
    if not record or not record.keys() <= _PAGE_FIELDS:
        return False
    data = record.get("data")
    return isinstance(data, dict | None) or (isinstance(data, list) and len(record) > 1)


def page_posts(page: Record) -> Iterator[Any]:
    includes = page["includes"] if isinstance(page.get("includes"), dict) else {}
    users, quoted = (
        {str(item.get("id")): item for name in names for item in _records(includes.get(name))}
        for names in (["users"], ["tweets", "posts"])
    )
    data = page.get("data") or []
    for post in data if isinstance(data, list) else [data]:
        if not isinstance(post, dict) or "text" not in post:
            yield post
            continue
        if author := users.get(str(post.get("author_id"))):
            post["author"] = author
        yield _with_whole_text(post, quoted)


def unwrapped(record: Record) -> Record:
    """A post from X gets its whole text; any other record is left alone."""
    if len(record) == 1 and isinstance(record.get("tweet"), dict):
        record = record["tweet"]
    if _X_FIELDS.isdisjoint(record) or not ("text" in record or "full_text" in record):
        return record
    return _with_whole_text(record, {})


def _with_whole_text(post: Record, quoted: Mapping[str, Record]) -> Record:
    """X cuts long posts and retweets short, and escapes three characters."""
    text = _longest_text(post)
    if not isinstance(text, str):
        return post
    if retweet := _RETWEET.match(text):
        originals = [
            quoted.get(str(reference.get("id")), reference)
            for reference in _records(post.get("referenced_tweets") or post.get("referenced_posts"))
            if reference.get("type") in ("retweeted", "reposted")
        ]
        for original in originals or _records([post.get("retweeted_status")]):
            if isinstance(whole := _longest_text(original), str):
                text = retweet[0] + whole
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    return post | {name: text for name in ("text", "full_text") if name in post}


def _longest_text(post: Record) -> Any:
    parts = _records([*map(post.get, ("note_tweet", "note_post", "extended_tweet")), post])
    texts = (part.get(name) for part in parts for name in ("full_text", "text"))
    return next((text for text in texts if text is not None), None)


def _records(items: Any) -> list[Record]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
