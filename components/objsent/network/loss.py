"""The training loss. Whatever a post's labels do not say costs nothing."""

import torch
from torch import Tensor
from torch.nn import functional

from objsent.tagging.tags import FORBIDDEN

_POST_WEIGHT = 0.7
_NEVER = -10_000.0


def batch_loss(heads: tuple[Tensor, ...], targets: tuple[Tensor, ...], lengths: Tensor) -> Tensor:
    """The mean loss of a window. Tensors are in the order of `Heads` and `Targets`."""
    emissions, polarity, links, post, transitions = heads
    allowed, teacher_tags, teacher_transitions, true_polarity, true_links, true_post = targets

    masked = emissions + ~allowed * FORBIDDEN
    all_paths, allowed_paths = log_partition(
        torch.cat([emissions, masked]), transitions, lengths.repeat(2)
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


def log_partition(emissions: Tensor, transitions: Tensor, lengths: Tensor) -> Tensor:
    """The log of all paths' summed weight. `transitions` is (tags, tags) or (rows, 1, tags, tags).

    Neighbouring steps are multiplied in pairs, so 64 words take six rounds where pytorch-crf's
    forward algorithm takes 64.
    """
    _, width, tags = emissions.shape
    stay = (1 - torch.eye(tags, device=lengths.device)) * _NEVER
    position = torch.arange(width, device=lengths.device)[:, None, None]
    steps = emissions[:, :, None, :] + transitions * (position > 0)
    steps = torch.where(position < lengths[:, None, None, None], steps, stay)
    while steps.shape[1] > 1:
        paired = steps.shape[1] // 2 * 2
        products = steps[:, 0:paired:2, :, :, None] + steps[:, 1:paired:2, None, :, :]
        steps = torch.cat([products.logsumexp(dim=3), steps[:, paired:]], dim=1)
    return steps[:, 0, 0].logsumexp(dim=1)
