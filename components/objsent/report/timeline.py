"""One axis of time for all the trends of a report."""

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from objsent.aggregation.periods import DAY, HOUR, MONTH, YEAR
from objsent.aggregation.slices import Slice

_MOST_COLUMNS = 60
_START = "0001-01-01T00"  # a Monday; it also fills in what a period leaves off


class _Step(NamedTuple):
    name: str
    unit: int  # the coarsest periods that fit inside it
    number: Callable[[datetime], int]
    label: Callable[[int], str]


def _fixed(name: str, unit: int, hours: int) -> _Step:
    span = timedelta(hours=hours)
    return _Step(
        name,
        unit,
        lambda time: (time - datetime.min) // span,
        lambda number: (datetime.min + number * span).isoformat()[:unit],
    )


def _years(name: str, years: int) -> _Step:
    return _Step(name, YEAR, lambda time: time.year // years, lambda n: f"{n * years:04}")


_STEPS = (
    _fixed("hour", HOUR, 1),
    _fixed("day", DAY, 24),
    _fixed("week", DAY, 7 * 24),
    _Step(
        "month",
        MONTH,
        lambda time: 12 * time.year + time.month - 1,
        lambda number: f"{number // 12:04}-{number % 12 + 1:02}",
    ),
    _years("year", 1),
    _years("decade", 10),
    _years("millennium", 1000),
)


class Timeline:
    """Even columns from the first period to the last, with the empty ones in their place."""

    def __init__(self, periods: Iterable[str]) -> None:
        times = {p: datetime.fromisoformat(p + _START[len(p) :]) for p in periods}
        unit = len(min(times))
        if len({time.hour for time in times.values()}) == 1:  # dates that came without a time
            unit = min(unit, DAY)
        first, last = min(times.values()), max(times.values())
        step = next(
            step
            for step in _STEPS
            if step.unit <= unit and step.number(last) - step.number(first) < _MOST_COLUMNS
        )
        self.step = step.name
        self.labels = list(map(step.label, range(step.number(first), step.number(last) + 1)))
        self._columns = {p: step.number(time) - step.number(first) for p, time in times.items()}

    def series(self, trend: Iterable[Slice]) -> dict[str, list[int]]:
        positive, negative = [0] * len(self.labels), [0] * len(self.labels)
        for period in trend:
            positive[self._columns[period.name]] += period.positive
            negative[self._columns[period.name]] += period.negative
        return {"positive": positive, "negative": negative}
