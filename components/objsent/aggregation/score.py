"""The paper's score and five levels, and an interval around the score."""

import math
from fractions import Fraction

_Z = 1.96  # 95%


def sentiment_score(positive: int, negative: int) -> float:
    return (positive - negative) / max(positive + negative, 1)


def sentiment_level(positive: int, negative: int) -> str:
    score = Fraction(positive - negative, max(positive + negative, 1))  # exact at the edges
    if abs(score) <= Fraction(1, 10):
        return "neutral"
    sign = "positive" if score > 0 else "negative"
    return f"very {sign}" if abs(score) > Fraction(1, 2) else sign


def score_interval(positive: int, negative: int) -> tuple[float, float]:
    """Wilson's interval for the positive share, on the score's scale of -1 to 1."""
    total = positive + negative
    spread = 2 * _Z * math.sqrt(positive * negative / max(total, 1) + _Z**2 / 4)
    low, high = ((positive - negative + side) / (total + _Z**2) for side in (-spread, spread))
    return max(low, -1.0), min(high, 1.0)
