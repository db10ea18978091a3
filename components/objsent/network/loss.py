"""The training loss. Whatever a post's labels do not say costs nothing."""

import torch
from torch import Tensor
from torch.nn import functional
from torchcrf import CRF

from objsent.tagging.tags import FORBIDDEN, OTHER

_POST_WEIGHT = 0.7


def batch_loss(
    crf: CRF, heads: tuple[Tensor, ...], targets: tuple[Tensor, ...], lengths: Tensor
) -> Tensor:
    """The mean loss of a window. Tensors are in the order of `Heads` and `Targets`."""
    emissions, polarity, links, post, transitions = heads
    allowed, teacher_tags, teacher_transitions, true_polarity, true_links, true_post = targets

    masked = emissions + ~allowed * FORBIDDEN
    all_paths, allowed_paths = _log_partition(
        crf, torch.cat([emissions, masked]), lengths.repeat(2)
    ).chunk(2)
    # Cross-entropy with a teacher's distribution over paths needs only its expected counts.
    teacher_paths = (teacher_tags * emissions).sum(dim=(1, 2))
    teacher_paths = teacher_paths + (teacher_transitions * transitions).sum(dim=(1, 2))
    taught = teacher_tags.sum(dim=(1, 2)) > 0
    tag_loss = (all_paths - torch.where(taught, teacher_paths, allowed_paths)).sum()

    polarity_loss = -(true_polarity * polarity.log_softmax(dim=2)).sum()
    link_loss = (true_links.abs() * functional.softplus(-true_links.sign() * links)).sum()
    post_loss = -(true_post * post.log_softmax(dim=1)).sum()
    return (tag_loss + polarity_loss + link_loss + _POST_WEIGHT * post_loss) / len(lengths)


def _log_partition(crf: CRF, emissions: Tensor, lengths: Tensor) -> Tensor:
    """The log of all paths' summed weight: any one path's score less its log-probability."""
    position = torch.arange(emissions.shape[1], device=lengths.device)
    real = position < lengths[:, None]
    path_score = (emissions[:, :, OTHER] * real).sum(dim=1)
    path_score = path_score + (lengths - 1) * crf.transitions[OTHER, OTHER]
    # The network has added the start and end scores already, and pytorch-crf adds them again.
    first, last = (position == 0)[:, None], (position == lengths[:, None] - 1)[:, :, None]
    bare = emissions - first * crf.start_transitions - last * crf.end_transitions
    path = torch.full(real.shape, OTHER, device=lengths.device)
    result: Tensor = path_score - crf(bare, path, mask=real, reduction="none")
    return result
