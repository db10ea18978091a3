"""A saved tagger's table of word pieces, read as word vectors."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from objsent.errors import InputError

# Field numbers in onnx.proto. The `onnx` package is not in the base install.
_GRAPH, _INITIALIZER, _DIMS, _DATA_TYPE, _NAME, _RAW_DATA = 7, 5, 1, 2, 8, 9
_DATA_TYPES = {1: "<f4", 2: "u1", 3: "i1"}
_TABLES = ("word_embeddings.weight", "encoder.vectors.weight")


class PieceVectors:
    def __init__(self, pipeline: Path) -> None:
        tagger = pipeline / "objsent_tagger"
        network = tagger / "network.onnx"
        table = _piece_table(network.read_bytes()) if network.is_file() else None
        if table is None:
            raise InputError(f"{pipeline} has no exported tagger with word vectors.")
        self._table, self._centre = table, table.mean(axis=0, dtype=np.float32)
        self._tokenizer = Tokenizer.from_file(str(tagger / "pieces.json"))
        self._tokenizer.no_padding()

    def get(self, word: str) -> NDArray[np.float32] | None:
        """Of length 1. None unless the word is one piece: several say little of its meaning."""
        encoded = self._tokenizer.encode(f" {word}", add_special_tokens=False)
        if len(encoded.ids) != 1 or not self._tokenizer.decode(encoded.ids):  # or is unknown
            return None
        vector: NDArray[np.float32] = self._table[encoded.ids[0]] - self._centre
        return vector / np.linalg.norm(vector)


def _piece_table(model: bytes) -> NDArray[np.float32] | None:
    """Quantised or not: centred and scaled to length 1, the vectors come out the same."""
    for graph in _fields(memoryview(model), _GRAPH):
        for tensor in _fields(graph, _INITIALIZER):
            name = str(next(_fields(tensor, _NAME)), "utf-8")
            if name.removesuffix("_quantized").endswith(_TABLES):
                data_type = _DATA_TYPES[_varint(next(_fields(tensor, _DATA_TYPE)), 0)[0]]
                shape = [_varint(size, 0)[0] for size in _fields(tensor, _DIMS)]
                return np.frombuffer(next(_fields(tensor, _RAW_DATA)), data_type).reshape(shape)
    return None


def _fields(message: memoryview, number: int) -> Iterator[memoryview]:
    """The bytes of each field with this number, in a protobuf message of numbers and strings."""
    end = 0
    while end < len(message):
        tag, start = _varint(message, end)
        value, end = _varint(message, start)
        if tag & 7 == 2:  # the value is the length of what follows
            start, end = end, end + value
        if tag >> 3 == number:
            yield message[start:end]


def _varint(data: memoryview, start: int) -> tuple[int, int]:
    """Its value, and where it ends."""
    end = next(place for place in range(start, len(data)) if data[place] < 0x80) + 1
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(data[start:end])), end
