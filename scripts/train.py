"""Train a config with `spacy train`'s loop, or resume its interrupted run."""

import hashlib
from pathlib import Path
from typing import Annotated

import typer
from spacy.util import load_config
from thinc.api import prefer_gpu
from weasel.util import parse_config_overrides

from objsent.extras import require_train_extra
from scripts.configs import overrides_for


def main(
    config: Path,
    corpus: Path,
    out: Path,
    settings: Annotated[list[str] | None, typer.Argument(help="section.key=value ...")] = None,
    lang: Annotated[str | None, typer.Option(help="In place of the config's language.")] = None,
) -> None:
    require_train_extra()
    from objsent.training.resuming import train_or_resume

    arguments = [part for setting in settings or () for part in f"--{setting}".split("=", 1)]
    overrides = overrides_for(config, corpus, lang) | parse_config_overrides(arguments)
    shares = load_config(config, overrides)["corpora"]["train"].get("shares", {})
    files = [corpus / "train" / f"{name}.jsonl" for name, share in shares.items() if share]
    inputs = " ".join(hashlib.sha256(path.read_bytes()).hexdigest() for path in files)
    train_or_resume(config, out, overrides, inputs, use_gpu=0 if prefer_gpu() else -1)


if __name__ == "__main__":
    typer.run(main)
