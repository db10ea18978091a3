"""`objsent analyze`: posts in, ranked objects out."""

import os
import re
import stat
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from rich.console import Console
from typer import Argument, Option

from objsent.aggregation.aggregate import Aggregator
from objsent.aggregation.ontology import Ontology
from objsent.cli import options
from objsent.cli.lexicon import explain
from objsent.cli.outputs import check_outputs, open_outputs
from objsent.cli.polarities import print_polarities
from objsent.cli.table import print_post, print_tally
from objsent.cli.watching import long_run, progress
from objsent.errors import InputError
from objsent.loading import load
from objsent.records import PostRecord
from objsent.runs.analyser import Analyser
from objsent.runs.chunks import chunks_of
from objsent.runs.draft import analysed, resumed
from objsent.runs.survey import Survey
from objsent.runs.workers import local_runner
from objsent.sources.columns import Columns, Note, ignore_note
from objsent.sources.dates import ORDERS
from objsent.sources.inputs import STANDARD_INPUT, open_inputs
from objsent.sources.posts import Post, well_formed
from objsent.sources.targets import read_targets

_RAY_ADDRESS = re.compile(r"auto|local|\w\w+:[/\\].+|[\w.\[\]:-]+:\d+")


def _running(help: str, *names: str, **settings: Any) -> Any:
    return Option(*names, help=help, rich_help_panel="Many posts", **settings)


def analyze(
    files: Annotated[
        list[Path] | None,
        Argument(help="CSV, xlsx, JSON, Parquet or text; a folder or zip of them; - for a pipe."),
    ] = None,
    text: Annotated[list[str] | None, Option(help="Analyse this text instead of files.")] = None,
    out: Annotated[
        Path | None, Option(help="Write report.html, objects.csv, posts.jsonl and more here.")
    ] = None,
    lang: options.Lang = "en",
    fast: options.Fast = False,
    model: options.Model = None,
    method: Annotated[
        str | None, Option(help="tom or lexicon: score whole posts by their words; no objects.")
    ] = None,
    targets: options.Targets = None,
    ontology: options.OntologyFile = None,
    by: Annotated[str, Option(help="Compare the groups in this column.", metavar="COLUMN")] = "",
    ignore: Annotated[list[str] | None, Option(help="Leave this object out of the table.")] = None,
    count_repeats: Annotated[
        bool, Option("--count-repeats", help="Count every retweet and near-copy.")
    ] = False,
    top: Annotated[int, Option(min=1, help="Rows to show at each end of a table.")] = 10,
    min_opinions: Annotated[
        int | None, Option(min=1, help="Show rows with this many; by default 5, or fewer if few.")
    ] = None,
    text_column: options.TextColumn = "",
    id_column: options.IdColumn = "",
    author_column: options.AuthorColumn = "",
    date_column: Annotated[str, options.reading("Column or field that holds the date.")] = "",
    date_order: Annotated[str, options.reading("dmy or mdy, for dates like 01/02/2024.")] = "",
    lang_column: Annotated[str, options.reading("Column or field that holds the language.")] = "",
    any_language: Annotated[
        bool, options.reading("Also score posts marked as another language.", "--any-language")
    ] = False,
    sheet: options.Sheet = "",
    encoding: options.Encoding = "",
    workers: Annotated[
        int | None, _running("Processes to run; by default one for each core.", min=1)
    ] = None,
    ray: Annotated[
        bool, _running("Run on Ray: --ray alone, --ray auto or --ray HOST:PORT.", "--ray")
    ] = False,
) -> None:
    """Find the objects in posts and rank them by sentiment."""
    paths, address = _paths_and_address(files or [], ray)
    if not paths and not text and _is_piped():
        paths = [STANDARD_INPUT]
    if bool(paths) == bool(text):
        raise InputError('Give either files or a text: objsent analyze posts.csv, or --text "...".')
    if date_order.lower() not in ("", *ORDERS):
        raise InputError("--date-order is dmy, for 31/01/2024, or mdy, for 01/31/2024.")
    columns = Columns(
        text_column,
        id_column,
        author_column,
        date_column,
        lang_column,
        by,
        date_order.lower(),
        sheet,
    )
    console, status = Console(), Console(stderr=True)
    note = partial(status.print, markup=False, highlight=False, emoji=False, soft_wrap=True)
    concepts = Ontology.load(ontology) if ontology else None
    named = read_targets(targets) if targets else None
    if model and Path(model).is_dir() and ray:  # a node has another working folder
        model = str(Path(model).resolve())
    analyser = Analyser(partial(load, lang, fast=fast, model=model, targets=named, method=method))

    with ExitStack() as stack:
        stack.enter_context(long_run(note, can_resume=bool(out)))
        read: Callable[[Note], Iterable[Post]] = partial(_text_posts, text or [])
        sources = [path for path in (targets, ontology) if path]
        if paths:
            inputs = stack.enter_context(open_inputs(paths, columns, encoding, note))
            read = inputs.read
            sources += [file for _, file in inputs.files if isinstance(file, Path)]
        if out:
            check_outputs(out, sources)
        survey = Survey(read(note))
        if not survey.posts:
            raise InputError(f"No posts in {', '.join(map(_title, paths))}.")
        posts = survey.tidied(read(ignore_note))
        if any_language:
            posts = (post._replace(lang="") for post in posts)
        else:
            _check_languages(survey, analyser, note)
        aggregator = Aggregator(analyser.nlp.vocab.lang, ignore or (), count_repeats, concepts)

        if ray:
            from objsent.runs.cluster import ray_runner

            run = stack.enter_context(ray_runner(analyser, address, workers))
        else:
            run = local_runner(analyser, survey.chunks, workers, is_shipped=model is None)
        if out:
            outputs = stack.enter_context(open_outputs(out, analyser.fingerprint()))
            results = resumed(chunks_of(posts), run, outputs.draft, analyser, note)
        else:
            results = analysed(chunks_of(posts), run)
        stack.callback(results.close)
        typed: list[PostRecord] = []
        with progress(status, survey.posts if paths else 0) as advance:
            for chunk, records in results:
                for post, record in zip(chunk, records, strict=True):
                    aggregator.add(record, post.author, post.date, post.group)
                if text:
                    typed += records
                advance(len(chunk))

        tally = aggregator.tally
        finds_objects = len(tally) > 0 or "objsent_linker" in analyser.nlp.pipe_names
        if out:
            outputs.write_tally(tally)
            if finds_objects:
                outputs.write_report(tally, _titles(paths), by)
            else:
                outputs.write_polarities(aggregator.polarities)
            written = outputs.publish()

    if text and method:
        explain([record["text"] for record in typed], lang, method)
    elif text:
        for record in typed:
            if finds_objects:
                print_post(console, record)
            else:
                console.print(f"Post: {record['polarity']}")
    elif finds_objects:
        print_tally(console, tally, top, min_opinions, named or ())
    else:
        print_polarities(console, aggregator.polarities, tally)
    if out:
        note(f"Wrote {', '.join(written[:-1])} and {written[-1]} to {out}")


def _paths_and_address(paths: list[Path], ray: bool) -> tuple[list[Path], str]:
    """Typer has no option whose value may be left out, so Ray's address comes among the files."""
    for path in paths if ray else ():
        if _RAY_ADDRESS.fullmatch(str(path)) and not path.exists():
            return [other for other in paths if other != path], str(path)
    return paths, ""


def _is_piped() -> bool:
    with suppress(OSError, ValueError, AttributeError):
        mode = os.fstat(sys.stdin.fileno()).st_mode
        return stat.S_ISFIFO(mode) or stat.S_ISREG(mode)
    return False


def _text_posts(texts: list[str], note: Note) -> list[Post]:
    return [Post(number, well_formed(text)) for number, text in enumerate(texts, 1)]


def _check_languages(survey: Survey, analyser: Analyser, note: Note) -> None:
    foreign = [(lang, n) for lang, n in survey.languages.most_common() if not analyser.scores(lang)]
    if foreign:
        total = sum(count for _, count in foreign)
        listed = ", ".join(f"{lang} {count:,}" for lang, count in foreign[:5]) + ", ..." * bool(
            foreign[5:]
        )
        message = (
            f"{total:,} of {survey.posts:,} posts are marked as another language than "
            f"{analyser.nlp.vocab.lang} ({listed}), and are not scored. "
            "Choose a language with --lang, or score them all with --any-language."
        )
        if total == survey.posts:
            raise InputError(message)
        note(message)


def _titles(paths: list[Path]) -> str:
    """Without folders, since a report gets forwarded."""
    more = f" and {len(paths) - 3:,} more" if paths[3:] else ""
    return ", ".join(_title(Path(path.absolute().name)) for path in paths[:3]) + more


def _title(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else well_formed(str(path))
