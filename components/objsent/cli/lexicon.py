"""`objsent lexicon`: build a lexicon for a language or a domain, and explain its scores."""

from pathlib import Path
from typing import Annotated

from rich.console import Console
from rich.table import Table
from rich.text import Text
from spacy.language import Language
from typer import Argument, Option, Typer

from objsent.annotations import Analysis
from objsent.atomic import replacing
from objsent.cli.labelled import LabelColumn, Meaning, post_labels, read_texts
from objsent.cli.options import Encoding, Sheet, TextColumn
from objsent.errors import InputError
from objsent.lexicon.candidates import mine_candidates, write_candidates
from objsent.lexicon.fitting import fit_weights
from objsent.lexicon.formats import read_lexicon, write_lexicon
from objsent.lexicon.forms import builder_data, form_weights, forms_of
from objsent.lexicon.words import mine_words
from objsent.loading import lexicon_pipeline, method_configs
from objsent.pipes.lexicon import QUESTION
from objsent.records import PostRecord
from objsent.sources.columns import Columns

lexicon = Typer(help="Build a lexicon, or explain its scores.", no_args_is_help=True)

Posts = Annotated[list[Path], Argument(help="Files of posts: any that `analyze` reads.")]
Entries = Annotated[Path, Argument(help="Rows of entry and weight. `word*` is inflected.")]
Out = Annotated[Path, Option(help="File to write.")]
Lang = Annotated[str, Option(help="Language of the posts.")]
LanguageData = Annotated[
    Path | None, Option(help="Your own folder with a language.toml.", metavar="DIR")
]
Method = Annotated[str, Option(help="lexicon, with the language's own settings, or tom.")]


@lexicon.command()
def mine(
    files: Posts,
    out: Out,
    lang: Lang = "en",
    frame: Annotated[
        list[str] | None,
        Option(help="Words before a candidate, in place of the language's; may be repeated."),
    ] = None,
    language_data: LanguageData = None,
    text_column: TextColumn = "",
    sheet: Sheet = "",
    encoding: Encoding = "",
) -> None:
    """List the X of "is a X" in posts with emoticons or emoji, for you to review."""
    if out.exists():
        raise InputError(f"{out} exists, and may hold your review. Choose another --out.")
    nlp = _pipeline(lang, language_data)
    frames = frame or builder_data(nlp).get("frames")
    if not frames:
        raise InputError("This language lists no frames. Give one, as in: --frame 'is a'")
    texts = _texts(files, Columns(text_column, sheet=sheet), encoding, lang)
    candidates = mine_candidates(nlp, texts, frames)
    if not candidates:
        raise InputError(
            f"None of the {len(texts):,} posts has both an emoticon or emoji and a word after "
            f"{' or '.join(map(repr, frames))}. Check --lang, or give more posts or a --frame."
        )
    write_candidates(out, candidates)
    print(f"Wrote {len(candidates):,} candidates to {out}.")
    print("Delete the rows that are not polar, and weigh the rest from -3 to 3.")


@lexicon.command()
def fit(
    entries: Entries,
    files: Annotated[list[Path], Argument(help="Any that `analyze` reads, with a label column.")],
    out: Out,
    lang: Lang = "en",
    method: Method = "lexicon",
    language_data: LanguageData = None,
    positive: Meaning = None,
    negative: Meaning = None,
    neutral: Meaning = None,
    text_column: TextColumn = "",
    label_column: LabelColumn = "label",
    sheet: Sheet = "",
    encoding: Encoding = "",
) -> None:
    """Fit the entries' weights to labelled posts. Needs the lexicon extra."""
    _check_output(out, entries, *files)
    nlp = _pipeline(lang, language_data, method)
    weights = read_lexicon(entries, keep_zeros=True)
    columns = Columns(text=text_column, group=label_column, sheet=sheet)
    given = {"positive": positive or (), "negative": negative or (), "neutral": neutral or ()}
    labelled: list[PostRecord] = []
    for path in files:
        posts = read_texts(path, columns, encoding, lang)
        for post, label in zip(posts, post_labels(path, posts, given), strict=True):
            if label:
                labelled.append({"text": post.text, "polarity": label})
    fitted = fit_weights(nlp, weights, forms_of(nlp, weights), labelled)
    write_lexicon(out, fitted)
    changed = sum(fitted[entry] != weight for entry, weight in weights.items())
    print(f"{len(labelled):,} posts changed {changed:,} of {len(fitted):,} weights. Wrote {out}.")


@lexicon.command()
def expand(
    entries: Entries, out: Out, lang: Lang = "en", language_data: LanguageData = None
) -> None:
    """Write the finished lexicon, with every inflected form. Needs the lexicon extra."""
    _check_output(out, entries)
    weights = read_lexicon(entries, keep_zeros=True)
    forms = form_weights(forms_of(_pipeline(lang, language_data), weights), weights)
    write_lexicon(out, forms)
    print(f"Wrote {len(forms):,} forms of {len(weights):,} entries to {out}.")


@lexicon.command()
def words(
    files: Posts,
    out: Out,
    lang: Lang = "en",
    language_data: LanguageData = None,
    text_column: TextColumn = "",
    sheet: Sheet = "",
    encoding: Encoding = "",
) -> None:
    """Write a words.txt, which guides spelling correction and the splitting of hashtags."""
    _check_output(out, *files)
    nlp = _pipeline(lang, language_data)
    texts = _texts(files, Columns(text_column, sheet=sheet), encoding, lang)
    found = mine_words(nlp, texts)
    with replacing(out) as file:
        file.writelines(f"{word}\n" for word in found)
    print(f"Wrote {len(found):,} words to {out}.")


@lexicon.command()
def explain(
    texts: Annotated[list[str], Argument(help="Posts, each in quotes.")],
    lang: Lang = "en",
    method: Method = "lexicon",
    lexicon: Annotated[Path | None, Option(help="Use this in place of the built-in one.")] = None,
    language_data: LanguageData = None,
) -> None:
    """Show, word by word, how each post gets its score."""
    configs = method_configs(method)
    configs["lexicon"]["path"] = str(lexicon) if lexicon else None
    console = Console(highlight=False)
    for doc in lexicon_pipeline(lang, configs, language_data).pipe(texts):
        analysis = Analysis(doc)
        table = Table("Words", "Entry", "Weight", "Shifted by", "Score", box=None)
        for match in analysis.lexicon_matches:
            reasons = ("a question" if s == QUESTION else s for s in match.shifters)
            cells = (doc[match.start : match.end].text, match.entry, f"{match.weight:+g}")
            table.add_row(*map(Text, (*cells, ", ".join(reasons), f"{match.score:+g}")))
        console.print(Text(doc.text, "bold"))
        if table.row_count:
            console.print(table)
        console.print(f"Sum {analysis.lexicon_score:+g}: {analysis.polarity}\n")


def _pipeline(lang: str, language_data: Path | None, method: str = "lexicon") -> Language:
    """It does not score, so a new language needs no lexicon yet."""
    nlp = lexicon_pipeline(lang, method_configs(method), language_data)
    nlp.disable_pipe("objsent_lexicon")
    return nlp


def _texts(files: list[Path], columns: Columns, encoding: str, lang: str) -> list[str]:
    return [post.text for path in files for post in read_texts(path, columns, encoding, lang)]


def _check_output(out: Path, *inputs: Path) -> None:
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"{out} is an input. Choose another --out.")
