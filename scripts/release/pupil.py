"""A tagger's network, loaded from its folder without spaCy, and its training loop."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from objsent.network.build import empty_encoder, freeze_bottom
from objsent.network.encoders import TransformerEncoder
from objsent.network.loss import batch_loss
from objsent.network.network import Network
from objsent.network.precision import mixed_precision
from objsent.tagging.batch import VALUES_PER_COLUMN
from scripts.release.shelves import DEVICE, Shelf, piece_cutter

_WARMUP = 0.05


class Pupil:
    def __init__(self, folder: Path, spellings: list[str]) -> None:
        self.spec = json.loads((folder / "spec.json").read_bytes())
        self._pieces = (folder / "pieces.json").read_bytes()
        self._cut = piece_cutter(spellings, self._pieces)
        weights = safetensors.torch.load_file(folder / "weights.safetensors")
        sizes = len(weights["features.weight"]), self.spec["hidden_width"], self.spec["depth"]
        self.network = Network(empty_encoder(self.spec["encoder"]), *sizes).to(DEVICE)
        self.network.load_state_dict(weights)
        freeze_bottom(self.network, 0)

    def heads(self, batch: Shelf) -> tuple[Tensor, ...]:
        columns = self.network.features.num_embeddings // VALUES_PER_COLUMN
        inputs = *self._cut(batch.words), batch.features[:, :, :columns].long(), batch.lengths
        with mixed_precision(DEVICE):
            heads: tuple[Tensor, ...] = self.network(*inputs)
        return heads

    def loss(self, batch: Shelf) -> Tensor:
        allowed, *odds = batch.tensors()[3:]
        return batch_loss(self.heads(batch), (allowed, *(t.float() for t in odds)), batch.lengths)

    def learn(
        self, batches: Sequence[tuple[Shelf, Tensor]], rates: tuple[float, float], dropout: float
    ) -> Iterator[int]:
        """Yields the number of steps done. `rates` are the transformer's peak, and the rest's."""
        named = list(self.network.named_parameters())
        groups = [
            {"params": [p for name, p in named if (".transformer." in name) == is_pretrained]}
            for is_pretrained in (True, False)
        ]
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), eps=1e-6, fused=True)
        self.network.dropout.p = dropout
        mean_size = sum(len(rows) for _, rows in batches) / len(batches)
        for step, (shelf, rows) in enumerate(batches):
            progress = step / len(batches)
            share = min(progress / _WARMUP, (1 - progress) / (1 - _WARMUP))
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * share
            self.network.train()
            # Every window weighs the same, whatever the size of its batch.
            (self.loss(shelf[rows]) * (len(rows) / mean_size)).backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 5.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            self.spec["steps"] = step + 1
            yield step + 1

    def save(self, folder: Path) -> None:
        if isinstance(self.network.encoder, TransformerEncoder):
            self.spec["encoder"]["config"] = self.network.encoder.transformer.config.to_diff_dict()
        folder.mkdir(parents=True, exist_ok=True)
        weights = {name: t.cpu().contiguous() for name, t in self.network.state_dict().items()}
        safetensors.torch.save_file(weights, folder / "weights.safetensors")
        (folder / "pieces.json").write_bytes(self._pieces)
        (folder / "spec.json").write_text(json.dumps(self.spec, indent=1))
