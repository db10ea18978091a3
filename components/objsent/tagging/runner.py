"""What the tagger asks of whatever runs its network, and the two architectures that supply one."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, Shim

from objsent.errors import InputError
from objsent.pipes.stored import Files
from objsent.tagging.batch import Heads
from objsent.tagging.spec import FORMAT_VERSION, Calibration, Spec
from objsent.tagging.windows import Windows

RunnerModel = Model[tuple[Sequence[Doc], Windows], Iterator[tuple[Windows, Heads]]]


class Runner(Shim):
    """Holds a network and all that goes with it. Empty until restored or initialised."""

    def __init__(self) -> None:
        super().__init__(None)
        self.spec: Spec | None = None
        self.pieces = b""
        self.idf = b""

    def run(self, docs: Sequence[Doc], windows: Windows) -> Iterator[tuple[Windows, Heads]]:
        """Yield the windows in groups, in any order, each with its outputs."""
        raise NotImplementedError

    def dump(self) -> Files:
        assert self.spec is not None
        spec = json.dumps(asdict(self.spec) | {"format_version": FORMAT_VERSION}, indent=1).encode()
        files = {"spec.json": spec, "pieces.json": self.pieces, "idf.bin": self.idf}
        return {name: data for name, data in files.items() if data}

    def restore(self, files: Files) -> None:
        fields = json.loads(files["spec.json"])
        if fields["format_version"] > FORMAT_VERSION:
            raise InputError("This pipeline was saved by a newer objsent. Upgrade objsent.")
        self.spec = Spec(**{**fields, "calibration": Calibration(**fields["calibration"])})
        self.pieces = files.get("pieces.json", b"")
        self.idf = files.get("idf.bin", b"")


def runner_model(runner: Runner, layers: Sequence[Model[Any, Any]] = ()) -> RunnerModel:
    return Model("objsent_tagger", _forward, shims=[runner], layers=list(layers))


def _forward(model: Any, inputs: Any, is_train: bool) -> tuple[Any, None]:
    return model.shims[0].run(*inputs), None


@registry.architectures("objsent.OnnxTagger.v1")
def make_onnx_tagger(threads: int = 1) -> Model:  # type: ignore[type-arg]
    """Runs an exported network. It cannot be trained, and does not need torch."""
    from objsent.tagging.onnx_runner import OnnxRunner

    return runner_model(OnnxRunner(threads))
