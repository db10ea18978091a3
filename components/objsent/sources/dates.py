"""Dates as exports write them. One without a time zone is taken as UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from email.utils import parsedate_tz
from functools import lru_cache
from typing import Any

ORDERS = ("dmy", "mdy")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b,?(.*)")
_ANY_DAY_AND_MONTH = re.compile(r"(?<![\d/.-])\d\d?[-/. ]\d\d?[-/. ]\d+(?![\d:])")
_X_DATE = re.compile(r"\w{3} (\w{3}) (\d\d) ([\d:]{8}) ([-+]\d{4}) (\d{4})")
_PLAIN_TIME = re.compile(r"([^:]+\d),?\s(\d\d?):(\d\d)(?::(\d\d))?\s?(?:([ap])m)?", re.IGNORECASE)
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"
_SPREADSHEET_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_UNIX_ZERO = datetime(1970, 1, 1, tzinfo=UTC)
_MISSING = frozenset({"", "na", "n/a", "nan", "nat", "null", "none", "-"})


class DateReader:
    """Reads one file's dates, looking through `all_values` if day and month could be swapped."""

    def __init__(self, order: str, all_values: Iterable[Any]) -> None:
        self._order = order or None
        self._all_values = all_values

    def read(self, value: Any) -> datetime | None:
        """None for an empty cell; ValueError, with the reason, for one that is not a clear date."""
        text = str(value).strip()
        if value is None or (len(text) < 5 and text.lower() in _MISSING):
            return None
        if match := _DAY_AND_MONTH.fullmatch(text):
            text = self._year_first(match)
        try:
            date = _parse(text)
            return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            raise ValueError("is not a date that can be read: write it as 2024-01-31") from None

    def _year_first(self, match: re.Match[str]) -> str:
        if self._order is None:
            self._order = _order_of(self._all_values) or ""
        if not self._order:
            raise ValueError("may have the day or the month first: say --date-order dmy or mdy")
        first, _, second, year, time = match.groups()
        day, month = (first, second) if self._order == "dmy" else (second, first)
        year = year if len(year) == 4 else f"{19 if year >= '70' else 20}{year}"
        return f"{year}-{month:0>2}-{day:0>2}{time}"


def _order_of(values: Iterable[Any]) -> str | None:
    """A number above 12 is a day. Failing one, dots are only written after a day."""
    orders, marks = set(), set()
    for value in values:
        if match := _DAY_AND_MONTH.fullmatch(str(value).strip()):
            marks.add(match[2])
            if (is_day := int(match[1]) > 12) != (int(match[3]) > 12):
                orders.add("dmy" if is_day else "mdy")
    orders = orders or ({"dmy"} if marks == {"."} else set())
    return orders.pop() if len(orders) == 1 else None


def _parse(text: str) -> datetime:
    if _NUMBER.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    if match := _X_DATE.fullmatch(text):
        month, day, time, zone, year = match.groups()
        text = f"{year}-{_MONTHS.index(month) // 3 + 1:02}-{day}T{time}{zone}"
    with suppress(ValueError):
        return datetime.fromisoformat(text.removesuffix(" UTC"))
    if not (match := _PLAIN_TIME.fullmatch(text)):
        return _from_words(text)
    # Words are slow to read, but days repeat where times do not.
    day, hour, minute, second, half = match.groups()
    hours = int(hour) % 12 + 12 * (half in "pP") if half and int(hour) <= 12 else int(hour)
    return _from_words(day).replace(hour=hours, minute=int(minute), second=int(second or 0))


def _from_number(number: float) -> datetime:
    """Spreadsheet days, 20240131, or Unix time in seconds, milli-, micro- or nanoseconds."""
    if 25_569 <= number < 73_051:  # 1970 to 2100
        return _SPREADSHEET_ZERO + timedelta(seconds=round(number * 86_400))
    if 1970e4 < number < 2100e4 or 1970e10 < number < 2100e10:
        digits = f"{number:.0f}"
        return datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}")
    for unit in (1, 1e3, 1e6, 1e9):
        if 3e8 < number / unit < 4e9:
            return _UNIX_ZERO + timedelta(seconds=number / unit)
    raise ValueError


@lru_cache(maxsize=4096)
def _from_words(text: str) -> datetime:
    from dateutil import parser

    if len(text) > 80 or _ANY_DAY_AND_MONTH.search(text):
        raise ValueError
    # Swapped or missing parts would be made up: an impossible month, or no year, must fail.
    if (iso := re.match(r"\d{4}[-/.](\d+)", text)) and int(iso[1]) > 12:
        raise ValueError
    date: datetime = parser.parse(text, default=datetime(1, 1, 1), tzinfos=_zone)
    if date != parser.parse(text, default=datetime(2, 3, 3), tzinfos=_zone):
        raise ValueError
    return date


def _zone(name: str | None, offset: int | None) -> tzinfo | int | None:
    """Only the names that e-mail dates may have, such as PDT: the others stand for several."""
    if offset is not None or name is None:
        return offset
    parts = parsedate_tz(f"1 Jan 2000 00:00 {name}")
    if not parts or not parts[9]:
        raise ValueError
    return parts[9]
