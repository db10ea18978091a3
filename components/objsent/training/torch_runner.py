"""Runs and trains the network in torch."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

import numpy as np
import safetensors.torch
import torch
from spacy.tokens import Doc
from thinc.api import Model, Optimizer, get_torch_default_device, torch2xp, xp2torch

from objsent.network.build import Pretrained, empty_encoder, freeze_bottom, given_vectors
from objsent.network.loss import batch_loss
from objsent.network.network import Network
from objsent.network.precision import mixed_precision
from objsent.pipes.stored import Files
from objsent.tagging.batch import VALUES_PER_COLUMN, Heads, Targets, stack
from objsent.tagging.features import column_count
from objsent.tagging.onnx_runner import NETWORK_FILE
from objsent.tagging.runner import Runner
from objsent.tagging.spec import Spec
from objsent.tagging.windows import Windows

_WEIGHTS_FILE = "weights.safetensors"
_OUTER_FILE = "encoder.bin"
_GROUP = 64


@dataclasses.dataclass(frozen=True)
class EncoderChoice:
    """What an encoder's config block resolves to. Nothing is downloaded until `load` is called."""

    load: Callable[[], Pretrained]
    outer: Model[Any, Any] | None = None  # a thinc encoder that runs outside the network
    frozen_layers: int = 0


class TorchRunner(Runner):
    def __init__(
        self,
        encoder: EncoderChoice,
        features: list[str],
        hidden_width: int,
        depth: int,
        head_rate: float,
    ) -> None:
        super().__init__()
        self._encoder = encoder
        self._fresh_spec = Spec({}, features, hidden_width, depth)
        self._head_rate = head_rate
        self.network: Network

    @classmethod
    def for_restoring(cls) -> Self:
        """A runner whose network will come from saved files."""
        return cls(EncoderChoice(lambda: given_vectors(0)), [], 0, 0, head_rate=10.0)

    def start_afresh(self, docs: list[Doc]) -> None:
        if self._encoder.outer is not None:
            self._encoder.outer.initialize(X=docs)
        settings, encoder, self.pieces = self._encoder.load()
        self.spec = dataclasses.replace(self._fresh_spec, encoder=settings)
        self._build(self.spec, encoder)

    def run(self, docs: Sequence[Doc], windows: Windows) -> Iterator[tuple[Windows, Heads]]:
        self.network.eval()
        with mixed_precision(get_torch_default_device()):
            vectors = self._encoder.outer.predict(list(docs)) if self._encoder.outer else None
        tensors = None if vectors is None else [xp2torch(array) for array in vectors]
        for group in windows.by_length(_GROUP):
            with torch.no_grad(), mixed_precision(get_torch_default_device()):
                heads = self.network(*self._inputs(group, tensors))
            yield group, Heads(*(head.detach().cpu().numpy() for head in heads))

    def learn(
        self, docs: Sequence[Doc], windows: Windows, known: Sequence[Targets], drop: float
    ) -> float:
        """Add one batch's gradients; return its loss."""
        self.network.train()
        self.network.dropout.p = drop
        tensors = None
        if self._encoder.outer is not None:
            with mixed_precision(get_torch_default_device()):
                vectors, backprop = self._encoder.outer.begin_update(list(docs))
            tensors = [xp2torch(array, requires_grad=True) for array in vectors]
        inputs = self._inputs(windows, tensors)
        with mixed_precision(get_torch_default_device()):
            heads = self.network(*inputs)
        targets = tuple(_tensor(stack(arrays)) for arrays in zip(*known, strict=True))
        loss = batch_loss(heads, targets, inputs[-1])
        loss.backward()
        if tensors is not None:
            backprop([torch2xp(torch.zeros_like(t) if t.grad is None else t.grad) for t in tensors])
        return loss.item()

    def finish_update(self, optimizer: Optimizer) -> None:
        """Step torch's fused AdamW with the settings and schedule of the config's optimizer."""
        pretrained = [p for module in self._transformers() for p in module.parameters()]
        everything = dict.fromkeys([*pretrained, *self.network.parameters()])
        trained = [p for p in everything if p.requires_grad]
        if self._optimizer is None:
            slow = set(pretrained)
            groups = [
                {"params": [p for p in trained if p in slow], "rate": 1.0},
                {"params": [p for p in trained if p not in slow], "rate": self._head_rate},
            ]
            self._optimizer = torch.optim.AdamW(
                groups,
                betas=(optimizer.b1, optimizer.b2),
                eps=optimizer.eps,
                weight_decay=optimizer.L2,
                fused=True,
            )
        for group in self._optimizer.param_groups:
            group["lr"] = optimizer.learn_rate * group["rate"]
        if optimizer.grad_clip:
            torch.nn.utils.clip_grad_norm_(trained, optimizer.grad_clip, foreach=True)
        self._optimizer.step()
        self._optimizer.zero_grad()
        assert self.spec is not None
        self.spec.steps += 1

    def dump(self) -> Files:
        files = {**super().dump(), _WEIGHTS_FILE: safetensors.torch.save(self._weights())}
        if self._encoder.outer is not None:
            files[_OUTER_FILE] = self._encoder.outer.to_bytes()
        return files

    def restore(self, files: Files) -> None:
        """Takes the files of either runner, so training can go on from a shipped pipeline."""
        super().restore(files)
        assert self.spec is not None
        if self._encoder.outer is not None:
            self._encoder.outer.from_bytes(files[_OUTER_FILE])
        self._build(self.spec, empty_encoder(self.spec.encoder))
        if _WEIGHTS_FILE in files:
            weights = safetensors.torch.load(files[_WEIGHTS_FILE])
        else:
            from objsent.network.export import read_weights

            weights = read_weights(files[NETWORK_FILE], self._weights())
        self.network.load_state_dict(weights)

    def _build(self, spec: Spec, encoder: Any) -> None:
        feature_rows = VALUES_PER_COLUMN * column_count(spec.features)
        network = Network(encoder, feature_rows, spec.hidden_width, spec.depth)
        freeze_bottom(network, self._encoder.frozen_layers)
        self.network = network.to(get_torch_default_device())
        self._optimizer = None
        if self._encoder.outer is not None:
            for transformer in self._transformers():
                transformer.register_forward_hook(_to_full_precision)

    def _transformers(self) -> list[torch.nn.Module]:
        """That of the network, or of spacy-transformers: thinc's optimizer is far slower on it."""
        outer = self._encoder.outer.walk() if self._encoder.outer else ()
        owners: list[Any] = [self.network.encoder, *outer]
        return [owner.transformer for owner in owners if hasattr(owner, "transformer")]

    def _weights(self) -> dict[str, torch.Tensor]:
        return {name: t.cpu().contiguous() for name, t in self.network.state_dict().items()}

    def _inputs(self, windows: Windows, vectors: list[torch.Tensor] | None) -> list[torch.Tensor]:
        inputs = [_tensor(array) for array in windows.inputs()]
        if vectors is not None:
            rows = [vectors[window.doc][window.tokens] for window in windows]
            inputs[0] = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
        return inputs


def _tensor(array: np.ndarray[Any, Any]) -> torch.Tensor:
    return torch.from_numpy(array).to(get_torch_default_device())


def _to_full_precision(module: torch.nn.Module, inputs: Any, output: Any) -> None:
    """spacy-transformers hands its outputs to numpy, which has no bfloat16."""
    for name, value in list(output.items()):
        if isinstance(value, torch.Tensor):
            output[name] = value.float()
