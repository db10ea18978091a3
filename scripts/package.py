"""Build a wheel of a pipeline. It has a name of its own and depends on the library."""

import shutil
import tempfile
from pathlib import Path

import typer
from spacy.cli.package import package


def main(pipeline: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        package(pipeline, Path(folder), create_sdist=False, create_wheel=True, silent=True)
        for wheel in Path(folder).glob("*/dist/*.whl"):
            print(f"Install it with: pip install {shutil.copy(wheel, out)}")


if __name__ == "__main__":
    typer.run(main)
