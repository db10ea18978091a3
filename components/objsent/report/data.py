"""The JSON that the views draw."""

from typing import Any

from objsent.aggregation.tally import Tally
from objsent.report.highlights import post_view

__all__ = ["post_view", "report_data"]


def report_data(tally: Tally, title: str = "", by: str = "") -> dict[str, Any]:
    rows = [[row.object, row.positive, row.negative] for row in tally]
    return {"title": title, "by": by, "rows": rows[:1000]}
