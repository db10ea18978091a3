"""`objsent collect`: a search query in, a file of posts out."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from rich.console import Console
from typer import Argument, Exit, Option

from objsent.cli.analyze import analyze
from objsent.collectors.search import Bookmark, Network, Search
from objsent.errors import InputError
from objsent.loading import shipped_name

_INTERRUPTED = 130


def collect(
    network: Annotated[Network, Argument(help="Where to search.")],
    query: Annotated[str, Argument(help="In the network's own search syntax.")],
    limit: Annotated[int, Option(min=1, help="The most posts to collect. X charges for each.")],
    out: Annotated[
        Path | None,
        Option(help="Write JSONL to this file, which can be resumed, not to standard output."),
    ] = None,
    report: Annotated[
        Path | None, Option(help="Also analyse the posts, into this folder.", metavar="DIR")
    ] = None,
    lang: Annotated[
        str, Option(help="Collect only this language; with --report, English by default.")
    ] = "",
    newer: Annotated[
        bool, Option("--newer", help="Add up to --limit posts written since the last run.")
    ] = False,
) -> None:
    """Collect the newest posts that match a query, from X, Mastodon or Bluesky."""
    if report:
        lang, out = lang.lower() or "en", out or report / "collected.jsonl"
        shipped_name(lang, fast=False)  # before any post is paid for
    if newer and not out:
        raise InputError("--newer adds to the file of an earlier run. Name it with --out.")
    search = Search(network, query, lang)
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    if not out:
        _print_posts(search, limit, console.print)
        return
    saved = _save_posts(search, limit, newer, out, console)
    if report and not saved:
        raise InputError("No post matches the query, so there is no report.")
    if report:
        analyze([out], out=report, lang=lang)


def _print_posts(search: Search, limit: int, tell: Callable[[str], None]) -> None:
    from objsent.collectors.journal import json_lines

    for posts, _ in search.pages(limit, Bookmark(), set(), tell):
        sys.stdout.buffer.write(json_lines(posts))
        sys.stdout.buffer.flush()


def _save_posts(search: Search, limit: int, newer: bool, out: Path, console: Console) -> int:
    from objsent.collectors.journal import open_journal

    with open_journal(out, search) as journal, console.status("Collecting") as status:
        ids, before = journal.ids, len(journal.ids)
        try:
            for page in search.pages(limit, journal.bookmark, ids, console.print, newer=newer):
                journal.save(*page)
                status.update(f"Collecting: {len(ids):,} posts")
        except (InputError, KeyboardInterrupt) as error:
            kept = f"\nThe posts so far are in {out}. Run the same command to continue."
            if isinstance(error, InputError):
                raise InputError(f"{error}{kept if ids else ''}") from None
            console.print(kept)
            raise Exit(_INTERRUPTED) from None
    console.print(f"Added {len(ids) - before:,} posts; {out} holds {len(ids):,}.")
    console.print(journal.bookmark.outcome)
    if before and len(ids) == before and not newer:
        console.print("--newer adds the posts written since.")
    return len(ids)
