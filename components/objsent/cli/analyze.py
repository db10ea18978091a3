"""`objsent analyze`: posts in, ranked objects out."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

from rich.console import Console
from rich.progress import track
from spacy.language import Language
from typer import Argument, Option

from objsent.aggregation.aggregate import Aggregator
from objsent.annotations import Analysis
from objsent.cli.options import Fast, Lang, Model
from objsent.cli.outputs import check_outputs, posts_writer, write_tally
from objsent.cli.table import print_post, print_tally
from objsent.errors import InputError
from objsent.loading import load
from objsent.records import PostRecord
from objsent.sources.columns import Columns
from objsent.sources.posts import Post, read_posts, well_formed
from objsent.sources.targets import read_targets

_BATCH_CHARACTERS = 100_000


def analyze(
    files: Annotated[
        list[Path] | None, Argument(help="CSV, JSONL, or text with one post a line.")
    ] = None,
    text: Annotated[list[str] | None, Option(help="Analyse this text instead of files.")] = None,
    out: Annotated[
        Path | None, Option(help="Write objects.csv, posts.jsonl and tally.json to this folder.")
    ] = None,
    lang: Lang = "en",
    fast: Fast = False,
    model: Model = None,
    targets: Annotated[
        Path | None, Option(help="Judge every mention of these: rows of name, alias, alias.")
    ] = None,
    ignore: Annotated[list[str] | None, Option(help="Leave this object out of the table.")] = None,
    count_repeats: Annotated[
        bool, Option("--count-repeats", help="Count every retweet and near-copy.")
    ] = False,
    top: Annotated[int, Option(min=1, help="Rows to show at each end of a table.")] = 10,
    min_opinions: Annotated[
        int | None, Option(min=1, help="Show rows with this many; by default 5, or fewer if few.")
    ] = None,
    text_column: Annotated[str, Option(help="Column or field that holds the text.")] = "",
    id_column: Annotated[str, Option(help="Column or field that holds the post's id.")] = "",
    author_column: Annotated[str, Option(help="Column or field that holds the author.")] = "",
    encoding: Annotated[str, Option(help="Encoding of the files.")] = "",
) -> None:
    """Find the objects in posts and rank them by sentiment."""
    if bool(files) == bool(text):
        raise InputError('Give either files or a text: objsent analyze posts.csv, or --text "...".')
    read: Callable[[], Iterable[Post]] = partial(_text_posts, text or [])
    if files:
        read = partial(_file_posts, files, Columns(text_column, id_column, author_column), encoding)
    total = sum(1 for _ in read())  # a broken row is reported before any time is spent
    if not total:
        raise InputError(f"No posts in {', '.join(map(str, files or ()))}.")
    nlp = load(lang, fast=fast, model=model, targets=read_targets(targets) if targets else None)
    if out:
        check_outputs(out, [*(files or ()), *([targets] if targets else ())])

    console, status = Console(), Console(stderr=True)
    aggregator = Aggregator(nlp.vocab.lang, ignore or (), count_repeats)
    results = _analyse(nlp, read())
    if files and status.is_terminal:
        results = iter(track(results, "Reading posts", total, console=status, transient=True))
    with posts_writer(out) as write:
        for record, author in results:
            aggregator.add(record, author)
            write(record)
            if text:
                print_post(console, record)
    if out:
        write_tally(out, aggregator.tally)
    if files:
        target_names = nlp.get_pipe("objsent_linker").targets if targets else {}  # type: ignore[attr-defined]
        print_tally(console, aggregator.tally, top, min_opinions, target_names)
    if out:
        status.print(f"Wrote objects.csv, posts.jsonl and tally.json to {out}", markup=False)


def _text_posts(texts: list[str]) -> Iterator[Post]:
    return (Post(number, well_formed(text), number) for number, text in enumerate(texts, 1))


def _file_posts(files: list[Path], columns: Columns, encoding: str) -> Iterator[Post]:
    """A post without an id gets its line number and, among several files, its file."""
    for path in files:
        for post in read_posts(path, columns, encoding):
            place = f"{path}:{post.line}" if files[1:] else post.line
            yield post if post.id is not None else post._replace(id=place)


def _analyse(nlp: Language, posts: Iterable[Post]) -> Iterator[tuple[PostRecord, str]]:
    for batch in _batches(posts):
        for post, doc in zip(batch, nlp.pipe(post.text for post in batch), strict=True):
            assert post.id is not None
            yield {"id": post.id, **Analysis(doc).record}, post.author


def _batches(posts: Iterable[Post]) -> Iterator[list[Post]]:
    """Sized by characters, so that memory does not depend on how long the posts are."""
    batch: list[Post] = []
    size = 0
    for post in posts:
        batch.append(post)
        size += len(post.text) + 100
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch
