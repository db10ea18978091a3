"""posts.jsonl as it grows. What an interrupted run left is used again, as far as it still fits."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from objsent.records import PostRecord
from objsent.runs.analyser import Analyser
from objsent.runs.chunks import Job, Runner, from_lines, job_of
from objsent.sources.columns import Note
from objsent.sources.posts import Post

Results = Generator[tuple[list[Post], list[PostRecord]], None, None]


def analysed(chunks: Iterable[list[Post]], run: Runner, file: BinaryIO | None = None) -> Results:
    """Each chunk with its records, which are added to `file` on the way."""
    sent: deque[list[Post]] = deque()

    def jobs() -> Iterator[Job]:
        for chunk in chunks:
            sent.append(chunk)
            yield job_of(chunk)

    with closing(run(jobs())) as results:
        for lines in results:
            if file:
                file.write(lines)
                file.flush()
            yield sent.popleft(), from_lines(lines)


def resumed(
    chunks: Iterator[list[Post]], run: Runner, draft: Path, analyser: Analyser, note: Note
) -> Results:
    """The draft must come from the same pipeline. The posts may have changed: they are compared."""
    with draft.open("w+b" if analyser.depends_on_order else "a+b") as file:
        file.seek(0)
        end = reused = 0
        for chunk in chunks:
            if not (records := _saved(file, chunk, analyser)):
                chunks = chain([chunk], chunks)
                break
            end, reused = file.tell(), reused + len(chunk)
            yield chunk, records
        file.seek(end)
        file.truncate()
        if reused:
            note(f"Resuming after the {reused:,} posts that an interrupted run had finished.")
        yield from analysed(chunks, run, file)


def _saved(file: BinaryIO, chunk: list[Post], analyser: Analyser) -> list[PostRecord]:
    try:
        records = from_lines(b"".join(islice(file, len(chunk))))
        saved = [(record["id"], record["text"], record.get("lang", "")) for record in records]
    except (ValueError, KeyError, TypeError):  # cut off by the interruption
        return []
    job = job_of(chunk) if records else ()
    wanted = [(id_, text, "" if analyser.scores(lang) else lang) for id_, text, lang in job]
    return records if saved == wanted else []
