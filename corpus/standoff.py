"""Stand-off labels: offsets into public texts that are named by hash and never copied.

A line is {"source": set, "hash": text_hash, "opinions": [[start, end, "+" or "-", [[start, end],
...]], ...]}, and may have the post's "polarity".
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from corpus.text import text_hash
from objsent.records import Polarity, PostRecord, opinion_record, words_record

LABELS = Path(__file__).parent / "labels"
SIGNS: dict[str, Polarity] = {"+": "positive", "-": "negative"}


def read_standoff(path: Path, texts: Mapping[str, str]) -> Iterator[PostRecord]:
    """`texts` maps hashes to texts."""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        row = json.loads(line)
        if row["hash"] not in texts:
            raise SystemExit(f"{path}, line {number}: {row['source']} has no text with that hash.")
        text = texts[row["hash"]]
        post: PostRecord = {"text": text, "opinions": []}
        for start, end, sign, stretches in row["opinions"]:
            opinion = opinion_record(text, start, end, SIGNS[sign])
            opinion["words"] = [words_record(text, *stretch) for stretch in stretches]
            post["opinions"].append(opinion)
        if "polarity" in row:
            post["polarity"] = row["polarity"]
        yield post


def write_standoff(path: Path, posts: Iterable[tuple[str, PostRecord]]) -> None:
    """Takes (source set, labelled post) pairs."""
    marks = {polarity: sign for sign, polarity in SIGNS.items()}
    with path.open("w", encoding="utf-8") as file:
        for source, post in posts:
            opinions = [
                [
                    o["start"],
                    o["end"],
                    marks[o["polarity"]],
                    [[w["start"], w["end"]] for w in o["words"]],
                ]
                for o in post["opinions"]
            ]
            row = {"source": source, "hash": text_hash(post["text"]), "opinions": opinions}
            if "polarity" in post:
                row["polarity"] = post["polarity"]
            file.write(json.dumps(row, separators=(",", ":")) + "\n")
