"""Pack one language's training files, and its dev posts, into arrays of word types and labels."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from spacy.util import minibatch

import objsent
from objsent.labels.files import read_labels
from objsent.tagging.reader import Reader
from objsent.tagging.word_types import WordTypes
from objsent.training.targets import window_targets

_SOURCES = "posts written joined reviews targets polarity swapped flipped unlabelled"


class _Spellings(WordTypes):
    """Numbers whole spellings, since the teacher and its students cut them into other pieces."""

    def __init__(self) -> None:
        super().__init__(b"")
        self.numbers: dict[str, int] = {}

    def cut(self, spelling: str) -> list[int]:
        return [self.numbers.setdefault(spelling, len(self.numbers))]


def pack(corpus: Path, out: Path, lang: str) -> None:
    nlp = objsent.load(lang, method="lexicon")
    files = {name: corpus / "train" / f"{name}.jsonl" for name in _SOURCES.split()}
    files["dev"] = corpus / "dev" / "posts.jsonl"
    types = _Spellings()
    reader = Reader(["shape", "shifters", "lexicon"], types, b"")
    columns: dict[str, list[Any]] = defaultdict(list)
    for source, path in enumerate(files.values()):
        for posts in minibatch(read_labels(path), 256):
            docs = list(nlp.pipe(post["text"] for post in posts))
            windows = reader.windows(docs)
            counts = np.bincount(windows.docs)
            for window, (start, end, _, _) in zip(windows, windows.cuts, strict=True):
                post = posts[window.doc]
                known = window_targets(post, docs[window.doc], window, counts[window.doc] == 1)
                for word, other in np.argwhere(known.links).tolist():
                    columns["link_places"].append([(len(columns["widths"]), word, other)])
                    columns["link_weights"].append([known.links[word, other]])
                columns["sources"].append([source])
                columns["widths"].append([len(window.tokens)])
                columns["words"].append(windows.pieces[start:end, 0])
                columns["features"].append(windows.features[start:end].astype(np.uint8))
                columns["allowed"].append(known.allowed)
                columns["polarity"].append(known.polarity.astype(np.float16))
                columns["post"].append(known.post[None])
    arrays: dict[str, Any] = {name: np.concatenate(parts) for name, parts in columns.items()}
    spellings = np.frombuffer("\n".join(types.numbers).encode(), np.uint8)
    out.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(out, source_names=list(files), spellings=spellings, **arrays)
    print(f"{out}: {len(arrays['widths']):,} windows, {len(types.numbers):,} spellings")
