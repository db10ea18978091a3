"""Encoder -> BiLSTM -> CRF, with heads for polarity, links and the whole post."""

import torch
from torch import Tensor, nn
from torchcrf import CRF

from objsent.network.encoders import GivenVectors, StaticEncoder, TransformerEncoder
from objsent.records import POLARITIES
from objsent.tagging.tags import BEGIN, FORBIDDEN, INSIDE, LABELS, TAG_COUNT

FEATURE_WIDTH = 32
_LINK_WIDTH = 32
_LINK_REACH = 16  # distances beyond this many words are not told apart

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


class Network(nn.Module):
    def __init__(self, encoder: Encoder, feature_rows: int, hidden_width: int, depth: int) -> None:
        super().__init__()
        word_width, width = encoder.width + FEATURE_WIDTH, 2 * hidden_width
        self.encoder = encoder
        self.features = nn.Embedding(feature_rows, FEATURE_WIDTH)
        nn.init.normal_(self.features.weight, std=0.2)
        self.dropout = nn.Dropout(0.0)
        self.shortcut = nn.Linear(word_width, width)
        self.layers = nn.ModuleList(
            BiLSTM(width if layer else word_width, hidden_width) for layer in range(depth)
        )
        self.tags = nn.Linear(width, TAG_COUNT)
        self.polarity = nn.Linear(width, len(POLARITIES))
        self.link_from = nn.Linear(width, _LINK_WIDTH)
        self.link_to = nn.Linear(width, _LINK_WIDTH)
        self.link_distance = nn.Parameter(torch.zeros(2 * _LINK_REACH + 1))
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
        distance = (position[None, :] - position[:, None]).clamp(-_LINK_REACH, _LINK_REACH)
        links = self.link_from(states) @ self.link_to(states).transpose(1, 2) / _LINK_WIDTH**0.5
        links = links + self.link_distance[distance + _LINK_REACH]
        real = (from_end >= 0).float()
        mean = (states * real).sum(dim=1) / real.sum(dim=1)
        peak = (states + (real - 1) * 10_000).amax(dim=1)
        post = self.post(torch.cat([mean, peak], dim=1))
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
