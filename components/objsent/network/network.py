"""Encoder -> BiLSTM -> CRF, with heads for polarity, links and the whole post."""

import torch
from torch import Tensor, nn
from torchcrf import CRF

from objsent.network.dropout import ByteDropout
from objsent.network.encoders import GivenVectors, StaticEncoder, TransformerEncoder
from objsent.records import POLARITIES
from objsent.tagging.tags import BEGIN, FORBIDDEN, INSIDE, LABELS, TAG_COUNT

FEATURE_WIDTH = 32
_LINK_WIDTH = 32
_NEIGHBOUR_SCORE = 3.0  # of a link with nothing in its way, before training

Encoder = StaticEncoder | TransformerEncoder | GivenVectors


class BiLSTM(nn.Module):
    """Two one-way LSTMs, which run faster than packed sequences and never see padding first."""

    def __init__(self, input_width: int, hidden_width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(input_width, hidden_width, batch_first=True)
        self.leftward = nn.LSTM(input_width, hidden_width, batch_first=True)

    def forward(self, words: Tensor, mirror: Tensor) -> Tensor:
        """mirror: (rows * words,), the flat index that reverses each row's real words."""

        def reverse(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, mirror).view_as(states)

        leftward = reverse(self.leftward(reverse(words))[0].contiguous())
        return torch.cat([self.rightward(words)[0], leftward], dim=2)


class Links(nn.Module):
    """Scores each pair of words: how well they suit, less the barriers that lie between them.

    A word learns to be a barrier where it ends an opinion's reach, as "but" or another object does.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.source = nn.Linear(width, _LINK_WIDTH)
        self.target = nn.Linear(width, _LINK_WIDTH)
        self.barrier = nn.Linear(width, 1)

    def forward(self, states: Tensor) -> Tensor:
        suit = self.source(states) @ self.target(states).transpose(1, 2) / _LINK_WIDTH**0.5
        barriers = nn.functional.softplus(self.barrier(states)) / 2
        places = barriers.cumsum(dim=1) - barriers / 2
        scores: Tensor = suit + _NEIGHBOUR_SCORE - (places - places.transpose(1, 2)).abs()
        return scores


class Network(nn.Module):
    def __init__(self, encoder: Encoder, feature_rows: int, hidden_width: int, depth: int) -> None:
        super().__init__()
        word_width, width = encoder.width + FEATURE_WIDTH, 2 * hidden_width
        self.encoder = encoder
        self.features = nn.Embedding(feature_rows, FEATURE_WIDTH)
        nn.init.normal_(self.features.weight, std=0.2)
        self.dropout = ByteDropout(0.0)
        self.shortcut = nn.Linear(word_width, width)
        self.layers = nn.ModuleList(
            BiLSTM(width if layer else word_width, hidden_width) for layer in range(depth)
        )
        self.tags = nn.Linear(width, TAG_COUNT)
        self.polarity = nn.Linear(width, len(POLARITIES))
        self.links = Links(width)
        self.post = nn.Linear(2 * width, len(POLARITIES))
        self.crf = _span_crf()

    def forward(
        self, pieces: Tensor, piece_words: Tensor, features: Tensor, lengths: Tensor
    ) -> tuple[Tensor, ...]:
        """From the arrays of `tagging.batch.Inputs` to those of `Heads`."""
        feature_vectors = self.features(features).sum(dim=2)
        encoded = self.encoder(pieces, piece_words, feature_vectors)
        words = self.dropout(torch.cat([encoded, feature_vectors], dim=2))

        position = torch.arange(features.shape[1], device=features.device)
        from_end = lengths[:, None] - 1 - position
        row_starts = torch.arange(features.shape[0], device=features.device) * features.shape[1]
        mirror = (row_starts[:, None] + torch.where(from_end >= 0, from_end, position)).flatten()
        states = self.shortcut(words)
        for layer in self.layers:
            states = states + layer(words, mirror)
            words = self.dropout(states)
        with torch.autocast(words.device.type, enabled=False):
            return self._heads(words.float(), position, from_end[:, :, None])

    def _heads(self, states: Tensor, position: Tensor, from_end: Tensor) -> tuple[Tensor, ...]:
        tags = (
            self.tags(states)
            + (position == 0).float()[:, None] * self.crf.start_transitions
            + (from_end == 0).float() * self.crf.end_transitions
        )
        real = (from_end >= 0).float()
        mean = (states * real).sum(dim=1) / real.sum(dim=1)
        peak = (states + (real - 1) * 10_000).amax(dim=1)
        # With three axes this exports as the others do; with two, its weights lose their name.
        post = self.post(torch.cat([mean, peak], dim=1)[:, None])[:, 0]
        links = self.links(states)
        return tags, self.polarity(states), links, post, self.crf.transitions.clone()


def _span_crf() -> CRF:
    """A CRF in which a span can only go on where one of its kind has begun."""
    crf = CRF(TAG_COUNT, batch_first=True)
    with torch.no_grad():
        for label in LABELS:
            crf.start_transitions[INSIDE[label]] = FORBIDDEN
            crf.transitions[:, INSIDE[label]] = FORBIDDEN
            crf.transitions[[BEGIN[label], INSIDE[label]], INSIDE[label]] = 0.0
    return crf
