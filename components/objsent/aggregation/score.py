"""The paper's score and five levels, and an interval around the score."""

import math
from dataclasses import dataclass

_Z = 1.96  # 95%


def sentiment_score(positive: int, negative: int) -> float:
    return (positive - negative) / max(positive + negative, 1)


def sentiment_level(positive: int, negative: int) -> str:
    net, total = positive - negative, positive + negative  # whole numbers are exact at the edges
    if 10 * abs(net) <= total:
        return "neutral"
    sign = "positive" if net > 0 else "negative"
    return f"very {sign}" if 2 * abs(net) > total else sign


def score_interval(positive: int, negative: int) -> tuple[float, float]:
    """Wilson's interval for the positive share, on the score's scale of -1 to 1."""
    total = positive + negative
    spread = 2 * _Z * math.sqrt(positive * negative / max(total, 1) + _Z**2 / 4)
    low, high = ((positive - negative + side) / (total + _Z**2) for side in (-spread, spread))
    return max(low, -1.0), min(high, 1.0)


@dataclass(frozen=True, slots=True)
class Scored:
    """The posts for and against something, and what follows from them."""

    positive: int
    negative: int

    @property
    def opinions(self) -> int:
        return self.positive + self.negative

    @property
    def net(self) -> int:
        return self.positive - self.negative

    @property
    def score(self) -> float:
        return sentiment_score(self.positive, self.negative)

    @property
    def level(self) -> str:
        return sentiment_level(self.positive, self.negative)

    @property
    def interval(self) -> tuple[float, float]:
        return score_interval(self.positive, self.negative)

    @property
    def uncertain(self) -> bool:
        """Whether the interval spans zero, so that the sign may be chance."""
        low, high = self.interval
        return low <= 0 <= high

    @property
    def verdict(self) -> str:
        """The level as tables show it."""
        return self.level + "?" * self.uncertain if self.opinions else "no opinion"
