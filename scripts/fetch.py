"""Fetch and verify the public corpora, in OBJSENT_ASSETS if it is set, or else in assets/."""

from pathlib import Path
from typing import Annotated

import srsly
import typer

from corpus.assets import assets_folder, fetch_assets


def main(
    receipt: Path,
    public: Annotated[int, typer.Option(help="0 fetches nothing.")] = 1,
    lang: str = "en",
) -> None:
    checksums = fetch_assets(assets_folder(), lang=lang) if public else {}
    receipt.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(receipt, checksums)
    print(f"{len(checksums)} files verified in {assets_folder()}")


if __name__ == "__main__":
    typer.run(main)
