"""Runs an exported network on ONNX Runtime."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import onnxruntime
from spacy.tokens import Doc

from objsent.errors import InputError
from objsent.pipes.stored import Files
from objsent.tagging.batch import Heads, Inputs, stack
from objsent.tagging.reader import Window, collate
from objsent.tagging.runner import Runner, by_length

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

    def run(
        self, docs: Sequence[Doc], windows: Sequence[Window]
    ) -> Iterator[tuple[list[Window], Heads]]:
        """One window a call: int8 scales come from the input, so neighbours would change them."""
        session = self._session()
        for group in by_length(windows, _GROUP):
            outputs = [session.run(None, _feed(window)) for window in group]
            *heads, transitions = zip(*outputs, strict=True)
            tags, polarity, links, post = (stack([row[0] for row in head]) for head in heads)
            yield group, Heads(tags, polarity, links, post, transitions[0])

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


def _feed(window: Window) -> dict[str, Any]:
    return dict(zip(Inputs._fields, collate([window]), strict=True))
