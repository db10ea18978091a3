"""The arithmetic around the network, against pytorch-crf and by property."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from objsent.tagging.cutting import MAX_WORDS, Pause, cut_windows
from objsent.tagging.lattice import Lattice
from objsent.tagging.tags import BEGIN, INSIDE, OTHER, TAG_COUNT
from objsent.training.targets import window_targets
from tests.conftest import need_training, post

PAUSES = st.sampled_from([Pause.NONE] * 40 + [Pause.CLAUSE, Pause.SENTENCE])


@given(st.lists(st.lists(PAUSES, min_size=20, max_size=90), max_size=5))
def test_windows_own_every_word_once(stretches):
    pauses = list(itertools.chain(*stretches))
    cuts = list(cut_windows(pauses))
    assert [word for cut in cuts for word in range(cut.own_start, cut.own_end)] == [
        *range(len(pauses))
    ]
    assert all(c.start <= c.own_start < c.own_end <= c.end <= c.start + MAX_WORDS for c in cuts)


@pytest.mark.parametrize("seed", range(3))
def test_the_lattice_agrees_with_pytorch_crf(seed):
    need_training()
    import torch

    from objsent.network.network import _span_crf

    torch.manual_seed(seed)
    crf, lengths = _span_crf(), np.array([4, 2, 1])
    emissions = 2 * torch.randn(3, 4, TAG_COUNT)
    with_ends = emissions.clone()
    with_ends[:, 0] += crf.start_transitions
    with_ends[range(3), lengths - 1] += crf.end_transitions
    lattice = Lattice(with_ends.detach().numpy(), crf.transitions.detach().numpy(), lengths)

    for row, length in enumerate(lengths):
        spans = lattice.spans(0.05).get(row, [])
        paths = torch.tensor(list(itertools.product(range(TAG_COUNT), repeat=length)))
        repeated = emissions[row, :length].expand(len(paths), -1, -1)
        odds, paths = crf(repeated, paths, reduction="none").exp().detach().numpy(), paths.numpy()
        one_hot = np.eye(TAG_COUNT)[paths]
        assert np.allclose(
            lattice.marginals[row, :length], np.tensordot(odds, one_hot, 1), atol=1e-4
        )
        counts = np.einsum("p,pwa,pwb->ab", odds, one_hot[:, :-1], one_hot[:, 1:])
        assert np.allclose(lattice.transition_counts(row), counts, atol=1e-4)
        for start, end, label, probability in spans:
            tags = [BEGIN[label]] + [INSIDE[label]] * (end - start - 1)
            holds = (paths[:, start:end] == tags).all(1) & (
                paths[:, end : end + 1] != INSIDE[label]
            ).all(1)
            assert probability == pytest.approx(odds[holds].sum(), abs=1e-4)


def allowed_tags(nlp, record):
    doc = nlp(record["text"])
    [window] = nlp.get_pipe("objsent_tagger").windows([doc])
    return [set(np.flatnonzero(row)) for row in window_targets(record, doc, window, True).allowed]


def test_what_labels_do_not_say_stays_open(fast):
    record = post("today great battery life", ("battery life", "positive", "great"))
    objects = [{BEGIN["object"]}, {INSIDE["object"]}]
    assert allowed_tags(fast, record) == [{OTHER}, {BEGIN["positive"]}, *objects]

    everything = set(range(TAG_COUNT))
    assert allowed_tags(fast, record | {"partial": True}) == [
        everything,
        {BEGIN["positive"]},
        *objects,
    ]
    assert allowed_tags(fast, {"text": "great phone", "polarity": "positive"}) == [everything] * 2

    del record["opinions"][0]["words"]
    no_object = everything - {BEGIN["object"], INSIDE["object"]}
    assert allowed_tags(fast, record) == [no_object, no_object, *objects]


@pytest.mark.parametrize("width", [1, 2, 5, 11])
def test_the_partition_function_agrees_with_pytorch_crf(width):
    need_training()
    import torch

    from objsent.network.loss import log_partition
    from objsent.network.network import _span_crf

    torch.manual_seed(width)
    crf, emissions = _span_crf(), torch.randn(3, width, TAG_COUNT)
    lengths = torch.tensor([width, (width + 1) // 2, 1])
    with_ends = emissions.clone()
    with_ends[:, 0] += crf.start_transitions
    with_ends[range(3), lengths - 1] += crf.end_transitions
    real = torch.arange(width) < lengths[:, None]
    expected = crf._compute_normalizer(emissions.transpose(0, 1), real.T)
    assert torch.allclose(log_partition(with_ends, crf.transitions, lengths), expected, atol=1e-4)
