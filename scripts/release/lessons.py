"""A network's odds on packed posts: for another to learn from, and to watch training by."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from objsent.network.loss import log_partition
from objsent.tagging.tags import BEGIN, INSIDE, OTHER
from objsent.training.targets import BACKGROUND_WEIGHT
from scripts.release.pupil import Pupil
from scripts.release.shelves import Shelf, batch_rows

_WORDS = 2000


def taught(teacher: Pupil, shelf: Shelf) -> Shelf:
    """The shelf with the teacher's odds in place of its labels."""
    teacher.network.eval()
    rows = batch_rows(shelf, _WORDS)
    return Shelf.join([_odds(teacher, shelf[n : n + rows]) for n in range(0, len(shelf), rows)])


def rough_f1(pupil: Pupil, dev: Sequence[Shelf]) -> float:
    """Object F1 by each word's likeliest tag."""
    right = total = 0
    for shelf in dev:
        odds = taught(pupil, shelf)
        gold = _objects(shelf.allowed.float(), shelf.polarity)
        found = _objects(odds.tags, odds.polarity)
        right, total = right + 2 * len(gold & found), total + len(gold) + len(found)
    return right / max(total, 1)


def _odds(teacher: Pupil, batch: Shelf) -> Shelf:
    with torch.no_grad():
        emissions, polarity, links, post, transitions = teacher.heads(batch)
    # The gradients of the partition function are the expected counts of tags and transitions.
    scores = emissions.requires_grad_(), transitions.repeat(len(batch), 1, 1, 1).requires_grad_()
    tags, moves = torch.autograd.grad(log_partition(*scores, batch.lengths).sum(), scores)
    is_object = tags[:, :, BEGIN["object"]] + tags[:, :, INSIDE["object"]]
    is_opinion = 1 - is_object - tags[:, :, OTHER]
    weights = tags[:, :, BEGIN["object"], None] + BACKGROUND_WEIGHT
    signs = 2 * torch.bernoulli(links.sigmoid()) - 1
    return replace(
        batch,
        allowed=torch.ones_like(batch.allowed),
        tags=tags.half(),
        transitions=moves[:, 0].half(),
        polarity=(polarity.softmax(dim=2) * weights).half(),
        links=(signs * is_object[:, :, None] * is_opinion[:, None, :] / 2).half(),
        post=post.softmax(dim=1).half(),
    )


def _objects(tags: Tensor, polarity: Tensor) -> set[tuple[int, int, int, bool]]:
    best, positive = tags.argmax(dim=2).tolist(), (polarity[:, :, 0] > polarity[:, :, 1]).tolist()
    found = set()
    for row, start in (tags.argmax(dim=2) == BEGIN["object"]).nonzero().tolist():
        end = start + 1
        while best[row][end : end + 1] == [INSIDE["object"]]:
            end += 1
        found.add((row, start, end, positive[row][start]))
    return found
