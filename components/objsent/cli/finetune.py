"""`objsent finetune`: a pipeline for your own domain, from your labels."""

from pathlib import Path
from typing import Annotated

from rich.console import Console
from rich.progress import track
from typer import Option

from objsent.cli.options import Fast, LabelFiles, Lang, Model, read_label_files
from objsent.extras import require_train_extra
from objsent.labels.alignment import align
from objsent.loading import load


def finetune(
    files: LabelFiles,
    out: Annotated[Path, Option(help="Folder for the new pipeline.")],
    lang: Lang = "en",
    fast: Fast = False,
    model: Model = None,
    steps: Annotated[
        int | None, Option(min=0, help="Batches of 16 posts; by default five passes over them.")
    ] = None,
    learn_rate: Annotated[
        float | None, Option(min=0, help="Peak learning rate; by default one for the encoder.")
    ] = None,
    seed: int = 0,
) -> None:
    """Fine-tune a pipeline on your labels. Needs the train extra."""
    require_train_extra()
    posts = read_label_files(files)
    from objsent.saving import check_replaceable, save_pipeline
    from objsent.training.finetuning import default_steps, finetune_steps

    check_replaceable(out)
    nlp = load(lang, fast=fast, model=model)
    alignment = align(nlp, posts)
    print(alignment.report())
    steps = default_steps(len(posts)) if steps is None else steps
    losses = finetune_steps(nlp, alignment.posts, steps, learn_rate, seed)
    status = Console(stderr=True)
    for _ in track(losses, "Training", steps, console=status, disable=not status.is_terminal):
        pass
    nlp.meta.pop("performance", None)  # the figures of the weights it started from
    save_pipeline(nlp, out)
    print(f"Trained for {steps:,} steps. Use it with: objsent analyze FILE --model {out}")
