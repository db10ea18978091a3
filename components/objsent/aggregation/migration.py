"""Bringing a saved tally of an earlier format up to date."""

from typing import Any

from objsent.aggregation.periods import HOUR

FORMAT_VERSION = 2


def migrate(data: dict[str, Any]) -> None:
    """Format 1 had no dates, groups, neighbours or ontology, and kept every author."""
    if data["format_version"] != 1:
        return
    totals = data["totals"]
    counted = totals.get("posts", 0) - totals.get("repeats", 0)
    data.update(ontology={}, unit=HOUR, counted=[counted], authors=[0, data["authors"]])
    for counts in data["objects"].values():
        counts.update(authors=[0, counts["authors"]], neighbours=[0, {}])
        for sign in counts["signs"].values():
            shared = sign["shared_with_singular"]
            sign.update(counted=[sign["posts"]], shared=[shared] if shared else None)
            sign["examples"] = [[*example, []] for example in sign["examples"]]
