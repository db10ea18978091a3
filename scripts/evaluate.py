"""Score a pipeline on every set in a folder of dev or test files."""

import json
from pathlib import Path
from typing import Annotated

import typer

import objsent
from corpus.benchmarks import benchmark_for, three_class
from objsent.labels.files import read_labels


def main(
    pipeline: str,
    folder: Path,
    out: Path | None = None,
    only: Annotated[list[str] | None, typer.Option(help="Score this set only.")] = None,
) -> None:
    nlp = objsent.load(model=pipeline)
    finds_neutral = nlp.get_pipe_config("objsent_linker")["neutral_objects"]
    figures = {}
    for path in sorted(folder.glob("*.jsonl")):
        if (not only or path.stem in only) and (posts := list(read_labels(path))):
            benchmark = three_class if finds_neutral else benchmark_for(path.stem, posts)
            figures[path.stem] = benchmark(nlp, posts)
            shown = (f"{k} {v:.3f}" for k, v in figures[path.stem].items() if isinstance(v, float))
            print(f"{path.stem}: {', '.join(shown)}", flush=True)
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(json.dumps(figures, indent=1) + "\n")


if __name__ == "__main__":
    typer.run(main)
