"""Dropout that draws a byte for each element. torch's own takes a sixth of a CPU training step."""

import torch
from torch import Tensor, nn

_LEVELS = 256


class ByteDropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        cut = round(self.p * _LEVELS)
        if not self.training or not cut:
            return input
        draws = torch.empty(input.numel() // 8 + 1, dtype=torch.int64, device=input.device)
        noise = draws.random_(-(2**63), None).view(torch.uint8)[: input.numel()].view(input.shape)
        return input * (noise >= cut).to(input.dtype).mul_(_LEVELS / (_LEVELS - cut))


def use_byte_dropout(model: nn.Module) -> None:
    for module in model.modules():
        for name, child in module.named_children():
            if type(child) is nn.Dropout:
                setattr(module, name, ByteDropout(child.p))
