"""The entry point: the commands, and errors without tracebacks."""

import sys

import typer

from objsent.cli.analyze import analyze
from objsent.cli.evaluate import evaluate
from objsent.cli.finetune import finetune
from objsent.errors import InputError

app = typer.Typer(
    help="What are people talking about, and how do they feel about each thing?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (analyze, finetune, evaluate):
    app.command()(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # a console that lacks emoji must not end the run
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except InputError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'output'}: {error.strerror or error}.")
