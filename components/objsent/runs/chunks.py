"""The unit of work. Chunks are cut by the posts alone, so every way of running gives one result."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence

import orjson

from objsent.records import PostRecord
from objsent.sources.posts import Post

CHUNK_SIZE = 100_000
# What a worker needs of each post: its id, its text, and its language if the source marks one.
Job = Sequence[tuple[str | int, str, str]]
# Gives each job's lines of posts.jsonl, in order.
Runner = Callable[[Iterable[Job]], Generator[bytes, None, None]]
# JSON allows these raw, but `str.splitlines` and some editors end a line at them.
_LINE_BREAKS = {chr(code).encode(): b"\\u%04x" % code for code in (0x85, 0x2028, 0x2029)}


def chunks_of(posts: Iterable[Post]) -> Iterator[list[Post]]:
    """Sized by characters, so that memory does not depend on how long the posts are."""
    chunk: list[Post] = []
    size = 0
    for post in posts:
        chunk.append(post)
        size += len(post.text) + 100
        if size >= CHUNK_SIZE:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def job_of(chunk: Iterable[Post]) -> Job:
    """A post without an id gets its line number."""
    return [(post.line if post.id is None else post.id, post.text, post.lang) for post in chunk]


def to_lines(records: Iterable[PostRecord]) -> bytes:
    lines = b"".join([orjson.dumps(record, float, orjson.OPT_APPEND_NEWLINE) for record in records])
    for raw, escaped in _LINE_BREAKS.items():
        lines = lines.replace(raw, escaped)
    return lines


def from_lines(lines: bytes) -> list[PostRecord]:
    return list(map(orjson.loads, lines.split(b"\n")[:-1]))
