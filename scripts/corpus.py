"""Write the train, dev and test files from the public corpora, our labels and yours."""

import hashlib
from pathlib import Path
from typing import Annotated

import spacy
import srsly
import typer

from corpus.assets import assets_folder
from corpus.build import build_corpus
from objsent.cli.options import read_label_files
from objsent.labels.alignment import align
from objsent.records import PostRecord


def main(
    out: Path,
    labels: Annotated[Path | None, typer.Option(help="Your labels: a file or a folder.")] = None,
    public: Annotated[int, typer.Option(help="0 leaves out the public corpora.")] = 1,
    lang: str = "en",
) -> None:
    own: list[PostRecord] = []
    files = [] if labels is None else sorted(labels.glob("[!.]*")) if labels.is_dir() else [labels]
    for path in files:
        nlp = spacy.blank(lang, config={"nlp.tokenizer.@tokenizers": "objsent.PostTokenizer.v1"})
        alignment = align(nlp, read_label_files([path]))
        print(f"{path}: {alignment.report()}")
        own += alignment.posts
    checksums = {}
    for split, sets in build_corpus(assets_folder() if public else None, own, lang).items():
        (out / split).mkdir(parents=True, exist_ok=True)
        for name, posts in sets.items():
            srsly.write_jsonl(path := out / split / f"{name}.jsonl", posts)
            checksums[f"{split}/{name}"] = hashlib.sha256(path.read_bytes()).hexdigest()
            if posts:
                print(f"{split}/{name}: {len(posts):,} posts")
    receipt = out / "checksums.json"  # tells later steps whether to run again
    for name in srsly.read_json(receipt) if receipt.exists() else ():
        if name not in checksums:  # a set of another language
            (out / f"{name}.jsonl").unlink(missing_ok=True)
    srsly.write_json(receipt, checksums)


if __name__ == "__main__":
    typer.run(main)
