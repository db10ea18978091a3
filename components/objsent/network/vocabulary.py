"""Cutting a multilingual encoder's word pieces down to those of one language."""

import json
from collections import Counter
from collections.abc import Mapping

from tokenizers import Tokenizer

_LAST_ALPHABET = "\u024f"  # every letter up to the end of Latin stays, so no word is unknown


def prune_pieces(pieces: bytes, spellings: Mapping[str, int], size: int) -> tuple[bytes, list[int]]:
    """Keep the `size` pieces that `spellings` use most, counting each spelling by its weight.

    `pieces` is a SentencePiece tokenizer.json. Returns the new one, and the old row of each piece.
    """
    settings = json.loads(pieces)
    # Words come one at a time, with their own leading space.
    settings["pre_tokenizer"] = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never"}
    tokenizer = Tokenizer.from_str(json.dumps(settings))
    tokenizer.no_padding()
    counts: Counter[int] = Counter()
    encodings = tokenizer.encode_batch_fast(list(spellings), add_special_tokens=False)
    for encoding, weight in zip(encodings, spellings.values(), strict=True):
        for piece in encoding.ids:
            counts[piece] += weight

    vocabulary = settings["model"]["vocab"]
    markers = [token for token in settings["added_tokens"] if token["content"] != "<mask>"]
    kept = {token["id"] for token in markers}  # these come first, and so keep their rows
    kept |= {
        row
        for row, (text, _) in enumerate(vocabulary)
        if len(text) == 1 and (text <= _LAST_ALPHABET or text == "▁")
    }
    rows = sorted(kept | {row for row, _ in counts.most_common(size - len(kept))})
    settings["model"]["vocab"] = [vocabulary[row] for row in rows]
    settings["added_tokens"] = markers
    return json.dumps(settings, ensure_ascii=False).encode(), rows


def lower_cased(pieces: bytes) -> bytes:
    settings = json.loads(pieces)
    steps = [step for step in (settings["normalizer"], {"type": "Lowercase"}) if step]
    settings["normalizer"] = {"type": "Sequence", "normalizers": steps}
    return json.dumps(settings, ensure_ascii=False).encode()
