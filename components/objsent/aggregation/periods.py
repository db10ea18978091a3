"""Hours, days, months and years in UTC. A period is the start of an ISO time, such as 2026-03."""

from collections.abc import Collection
from datetime import UTC, datetime
from sys import intern

HOUR, DAY, MONTH, YEAR = 13, 10, 7, 4  # characters
_MOST_PERIODS = {HOUR: 96, DAY: 400, MONTH: 400}


def period_of(date: datetime, unit: int) -> str:
    """A date without a time zone is taken as UTC."""
    return intern((date.astimezone(UTC) if date.tzinfo else date).isoformat()[:unit])


def fitting_unit(periods: Collection[str], unit: int) -> int:
    """The finest unit, from `unit` on, in which the periods are few enough to keep."""
    for finer, most in _MOST_PERIODS.items():
        if finer <= unit and len({period[:finer] for period in periods}) <= most:
            return finer
    return YEAR
