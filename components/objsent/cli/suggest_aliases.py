"""`objsent suggest-aliases`: a run in, a drafted ontology out."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from objsent.aggregation.tally import Tally
from objsent.atomic import replacing
from objsent.cli.options import Model
from objsent.errors import InputError
from objsent.loading import shipped_name
from objsent.locations import pipeline_folder


def suggest_aliases(
    run: Annotated[Path, Argument(help="The --out folder of `analyze`, or its tally.json.")],
    out: Annotated[
        Path | None, Option(help="Write the draft to this new file, instead of printing it.")
    ] = None,
    model: Model = None,
) -> None:
    """Draft an ontology from a run: which objects are one thing under several names."""
    from objsent.aggregation.drafting.draft import draft_ontology
    from objsent.tagging.piece_vectors import PieceVectors

    saved = run / "tally.json" if run.is_dir() else run
    if not saved.is_file():
        raise InputError(f"{saved} does not exist. First run: objsent analyze POSTS --out DIR")
    if out and out.exists():
        raise InputError(f"{out} exists, and may hold your edits. Name a new file.")
    tally = Tally.load(saved)
    vectors = PieceVectors(pipeline_folder(model or shipped_name(tally.lang or "en", fast=False)))
    draft = draft_ontology(tally, vectors.get)
    if out is None:
        sys.stdout.flush()
        sys.stdout.buffer.write(draft.encode())  # TOML is UTF-8, whatever the console is
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    with replacing(out) as file:
        file.write(draft)
    print(f"Wrote {out}. Review it, then: objsent analyze POSTS --ontology {out}", file=sys.stderr)
