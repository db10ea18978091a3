"""The JSON that the views draw. Its size is bounded, whatever the tally's."""

import json
from collections.abc import Iterable
from typing import Any

from objsent.aggregation.counts import Example
from objsent.aggregation.groups import compare_groups
from objsent.aggregation.rows import SIGNS, Row, commonest, most_discussed, opinion_floor
from objsent.aggregation.score import Scored
from objsent.aggregation.standouts import most_disliked, most_divisive, most_liked
from objsent.aggregation.tally import Tally
from objsent.keys import object_key
from objsent.report.highlights import Mark, post_view, readable, text_view
from objsent.report.timeline import Timeline

__all__ = ["post_view", "report_data"]

MOST_OBJECTS = 10_000
_DETAIL_CHARACTERS = 3_000_000  # for all objects together, most discussed first
_CHART_ROWS = 8
_LISTED_ROWS = 30  # concepts, targets, groups and members
_MATRIX_ROWS = 12
_DETAIL_ROWS = 10  # reasons, names and spellings
_BRIEF_REASONS = 3
_TOTALS = "posts repeats other_language blank without_opinions authors authors_are_estimated"
Json = dict[str, Any]


def report_data(tally: Tally, title: str = "", by: str = "") -> Json:
    """Charts refer to objects by key."""
    rows = most_discussed(tally)
    floor = opinion_floor(row for row in rows if row.kind != "concept")
    charts = _charts(rows, floor)
    charted = {key for chart in charts.values() for key in chart}
    timeline = Timeline(tally.periods) if tally.periods else None
    groups = compare_groups(tally)
    ranks = {group.total.name: rank for rank, group in enumerate(groups[:_LISTED_ROWS])}

    objects, budget = [], _DETAIL_CHARACTERS
    for place, row in enumerate(rows):
        if place < MOST_OBJECTS or row.key in charted:
            objects.append(_brief(tally, row))
            if budget > 0 or row.key in charted:
                objects[-1]["detail"] = _detail(tally, row, timeline, ranks)
                budget -= len(json.dumps(objects[-1]["detail"]))
    return {
        "title": title,
        "by": by,
        "totals": {
            **{name: getattr(tally, name) for name in _TOTALS.split()},
            "objects": len(rows),
            "concepts": sum(row.kind == "concept" for row in rows),
            "targets": sum(row.kind == "target" for row in rows),
            "groups": len(groups),
        },
        "overall": _scored(tally.overall),
        "floor": floor,
        "charts": charts,
        "timeline": timeline and _axis(tally, timeline),
        "groups": [
            {
                "total": _scored(group.total),
                "posts": group.posts,
                "liked": list(map(readable, group.liked)),
                "disliked": list(map(readable, group.disliked)),
                "name": group.total.name,
            }
            for group in groups[:_LISTED_ROWS]
        ],
        "objects": objects,
    }


def _charts(rows: list[Row], floor: int) -> dict[str, list[str]]:
    def keys(chosen: Iterable[Row], most: int) -> list[str]:
        return [row.key for row in chosen][:most]

    charts = {
        kind: keys((row for row in rows if row.kind == kind), _LISTED_ROWS)
        for kind in ("concept", "target")
    }
    enough = [row for row in rows if row.opinions >= floor]
    orders = {"liked": most_liked, "disliked": most_disliked, "divisive": most_divisive}
    for kind in ("aspect", "name"):
        for name, order in orders.items():
            charts[f"{name}_{kind}"] = keys(order(r for r in enough if r.kind == kind), _CHART_ROWS)
    charts["compared"] = keys((row for row in enough if row.kind != "name"), _MATRIX_ROWS)
    return charts


def _axis(tally: Tally, timeline: Timeline) -> Json:
    periods = tally.periods
    counted = tally.posts - tally.repeats - tally.other_language - tally.blank
    return {
        "step": timeline.step,
        "labels": timeline.labels,
        "span": [min(periods), max(periods)],
        "undated": counted - sum(periods.values()),
        "series": timeline.series(tally.trend()),
    }


def _scored(scored: Scored) -> Json:
    return {
        "positive": scored.positive,
        "negative": scored.negative,
        "score": round(scored.score, 2),
        "interval": [round(end, 2) for end in scored.interval],
        "level": scored.verdict,
    }


def _brief(tally: Tally, row: Row) -> Json:
    ontology = tally.ontology
    brief = {"key": row.key, "name": readable(row.object), "kind": row.kind, **_scored(row)}
    brief["reasons"] = _reasons(row, _BRIEF_REASONS)
    if row.key in ontology.names:  # what a search should also find it by
        brief["concepts"] = sorted(ontology.above.get(row.key, ()))
        brief["aliases"] = sorted(ontology.alias_keys.get(row.key, ()))
    elif plurals := set(map(object_key, row.counts.spellings)) - {row.key}:
        brief["aliases"] = sorted(plurals)
    return brief


def _detail(tally: Tally, row: Row, timeline: Timeline | None, ranks: dict[str, int]) -> Json:
    shares = (share for share in tally.by_group(row) if share.name in ranks)
    spellings: dict[str, str] = {}
    for spelling in map(readable, [row.object, *dict(commonest(row.counts.spellings))]):
        spellings.setdefault(spelling.lower(), spelling)
    members = tally.members(row)
    return {
        "mentions": row.mentions,
        "neutral": row.neutral,
        "reach": row.reach,
        "authors": row.authors,
        "authors_are_estimated": row.counts.authors.halvings > 0,
        "spellings": [*spellings.values()][1 : _DETAIL_ROWS + 1],
        "reasons": _reasons(row, _DETAIL_ROWS),
        "names": _readable_counts(tally.names_with(row)[:_DETAIL_ROWS]),
        "names_are_estimated": row.counts.neighbours.halvings > 0,
        "members": [_brief(tally, member) for member in members[:_LISTED_ROWS]],
        "own": _scored(Scored(*(row.own_spread(sign).posts for sign in SIGNS)))
        if members
        else None,
        "member_count": len(members),
        "trend": timeline and timeline.series(tally.trend(row)),
        "groups": [
            {"name": share.name, **_scored(share)}
            for share in sorted(shares, key=lambda share: ranks[share.name])
        ],
        "examples": {
            sign: [_example_view(example, sign) for example in examples]
            for sign, examples in row.examples.items()
        },
    }


def _reasons(row: Row, most: int) -> Json:
    return {sign: _readable_counts(found[:most]) for sign, found in row.reasons.items()}


def _readable_counts(counts: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
    return [(readable(text), count) for text, count in counts]


def _example_view(example: Example, sign: str) -> Json:
    marks = [Mark(start, end, "words", sign) for start, end in example.words]
    return text_view(example.text, [Mark(example.start, example.end, "object", sign), *marks])
