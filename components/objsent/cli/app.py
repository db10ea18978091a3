"""The entry point: the commands, and errors without tracebacks."""

import sys
from importlib import import_module

import typer

from objsent.errors import InputError

app = typer.Typer(
    help="What are people talking about, and how do they feel about each thing?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
# Each is a module that holds a function, or a Typer of subcommands, of the same name.
_COMMANDS = "analyze collect serve suggest_aliases train finetune evaluate lexicon"
for name in _COMMANDS.split():
    command = getattr(import_module(f"objsent.cli.{name}"), name)
    if isinstance(command, typer.Typer):
        app.add_typer(command, name=name)
    else:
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
