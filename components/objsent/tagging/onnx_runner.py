"""Runs an exported network on ONNX Runtime."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import onnxruntime
from spacy.tokens import Doc

from objsent.errors import InputError
from objsent.pipes.stored import Files
from objsent.tagging.batch import PADDING, Heads, Inputs, stack
from objsent.tagging.runner import Runner
from objsent.tagging.windows import Windows

NETWORK_FILE = "network.onnx"
_GROUP = 64


class OnnxRunner(Runner):
    def __init__(self, threads: int) -> None:
        super().__init__()
        self._threads = threads
        self._graph = b""
        self._sessions: dict[int, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_sessions": {}}

    def run(self, docs: Sequence[Doc], windows: Windows) -> Iterator[tuple[Windows, Heads]]:
        session = self._session()
        takes_batches = session.get_inputs()[0].shape[0] != 1
        for group in windows.by_length(_GROUP):
            inputs = group.inputs()
            if takes_batches:
                yield group, Heads(*session.run(None, inputs._asdict()))
            else:  # its int8 scales come from the input, so neighbours would change them
                yield group, _stacked([session.run(None, row) for row in _rows(inputs)])

    def dump(self) -> Files:
        return {**super().dump(), NETWORK_FILE: self._graph}

    def restore(self, files: Files) -> None:
        if NETWORK_FILE not in files:
            raise InputError("This tagger was saved for objsent.TorchTagger.v1, not exported.")
        super().restore(files)
        self._graph = files[NETWORK_FILE]
        self._sessions = {}

    def _session(self) -> Any:
        """A session neither pickles nor survives a fork, so each process makes its own."""
        if os.getpid() not in self._sessions:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = self._threads
            options.log_severity_level = 3
            self._sessions[os.getpid()] = onnxruntime.InferenceSession(
                self._graph,
                options,
                providers=["CPUExecutionProvider"],
                disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two it replaces
            )
        return self._sessions[os.getpid()]


def _rows(inputs: Inputs) -> Iterator[dict[str, Any]]:
    """Each window by itself, without its padding."""
    counts = (inputs.piece_words != PADDING).sum(axis=1).tolist()
    for row, (pieces, words) in enumerate(zip(counts, inputs.lengths.tolist(), strict=True)):
        yield Inputs(
            inputs.pieces[row, None, :pieces],
            inputs.piece_words[row, None, :pieces],
            inputs.features[row, None, :words],
            inputs.lengths[row, None],
        )._asdict()


def _stacked(outputs: list[list[Any]]) -> Heads:
    *heads, transitions = zip(*outputs, strict=True)
    tags, polarity, links, post = (stack([row[0] for row in head]) for head in heads)
    return Heads(tags, polarity, links, post, transitions[0])
