"""Results in the terminal."""

import re
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from objsent.aggregation.groups import compare_groups
from objsent.aggregation.rows import Row, opinion_floor
from objsent.aggregation.score import Scored
from objsent.aggregation.tally import Tally
from objsent.records import PostRecord

_TITLES = {
    "target": "Named targets",
    "concept": "Concepts",
    "aspect": "Aspects",
    "name": "Names and handles",
}
_COLOURS = {"positive": "green", "negative": "red", "neutral": "default"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_TEXT_COLUMNS = ("object", "reasons", "opinion words", "group", "most liked", "most disliked")
_REASONS = 3
_WIDE = 110  # columns that a table needs to show intervals as well


def print_post(console: Console, post: PostRecord) -> None:
    table = new_table("object", "polarity", "confidence", "opinion words")
    for opinion in post["opinions"]:
        name = opinion["object"] + (f" ({opinion['target']})" if "target" in opinion else "")
        table.add_row(
            plain_text(name),
            Text(opinion["polarity"], _COLOURS[opinion["polarity"]]),
            f"{opinion['confidence']:.2f}",
            plain_text(", ".join(words["text"] for words in opinion["words"])),
        )
    console.print(table if post["opinions"] else "No opinion on any object.")
    console.print(f"Post: {post['polarity']}", highlight=False)


def print_tally(
    console: Console, tally: Tally, top: int, min_opinions: int | None, targets: Iterable[str] = ()
) -> None:
    rows = list(tally)
    floor = min_opinions or opinion_floor(row for row in rows if row.kind != "concept")
    shown = 0
    for kind, title in _TITLES.items():
        is_listed = kind in ("target", "concept")  # by the user, who wants to see each one
        chosen = [r for r in rows if r.kind == kind and (is_listed or r.opinions >= floor)]
        hidden = 0 if is_listed else max(len(chosen) - 2 * top, 0)
        if chosen:
            console.print(Text(f"\n{title}", "bold"))
            console.print(_ranking(chosen, top, hidden, tally.repeats > 0, console.width >= _WIDE))
            shown += len(chosen) - hidden
    if unmentioned := [name for name in targets if name not in tally]:
        console.print(plain_text(f"Never mentioned: {', '.join(unmentioned)}"))
    if tally.groups:
        _print_groups(console, tally, 2 * top, console.width >= _WIDE)
    about = "about " * tally.authors_are_estimated
    authors = f" by {about}{tally.authors:,} authors" if tally.authors else ""
    others = {"in another language": tally.other_language, "blank": tally.blank}
    set_aside = "".join(f"{count:,} {why}, " for why, count in others.items() if count)
    console.print(
        f"\n{tally.posts:,} posts{authors}: {tally.repeats:,} set aside as repeats, {set_aside}"
        f"{tally.without_opinions:,} without opinions.\n"
        f"{tally.opinions:,} opinions on {len(rows):,} objects; "
        f"baseline score {tally.baseline:+.2f}.\n"
        f"Showing {shown:,} objects with {floor} or more opinions, ranked by net count."
        "\n? marks a level whose 95% interval spans zero.",
        highlight=False,
    )


def _print_groups(console: Console, tally: Tally, most: int, wide: bool) -> None:
    groups = compare_groups(tally)
    columns = ["group", "posts", "+", "-", "score", *["95% interval", "level"] * wide]
    table = new_table(*columns, "most liked", "most disliked")
    for group in groups[:most]:
        cells = _score_cells(group.total)
        cells |= {"group": plain_text(group.total.name), "posts": f"{group.posts:,}"}
        named = (plain_text(", ".join(names)) for names in (group.liked, group.disliked))
        table.add_row(*(cells[column] for column in columns), *named)
    if groups[most:]:
        table.add_row(Text(f"({len(groups) - most:,} more)", "dim"))
    console.print(Text("\nGroups", "bold"))
    console.print(table)


def _score_cells(scored: Scored) -> dict[str, str | Text]:
    return {
        "+": f"{scored.positive:,}",
        "-": f"{scored.negative:,}",
        "score": f"{scored.score:+.2f}",
        "95% interval": "{:+.2f} to {:+.2f}".format(*scored.interval),
        "level": Text(scored.verdict, _COLOURS[scored.level.split()[-1]]),
    }


def _ranking(rows: Sequence[Row], top: int, hidden: int, reach: bool, wide: bool) -> Table:
    """The most liked and the most disliked, with the `hidden` rows between them left out."""
    are_targets = rows[0].kind == "target"
    columns = ["object", "+", "-", "score", *["95% interval"] * wide, "level"]
    columns += [*["with opinion"] * are_targets, *["reach"] * reach, "reasons"]
    table = new_table(*columns)
    for index, row in enumerate(rows):
        if hidden and top <= index < top + hidden:
            if index == top:
                table.add_row(Text(f"({hidden:,} more)", "dim"))
            continue
        cells: dict[str, str | Text] = {
            **_score_cells(row),
            "object": plain_text(row.object),
            "with opinion": f"{row.mentions - row.neutral:,}/{row.mentions:,}",
            "reach": f"{row.reach:,}",
            "reasons": _reasons(row),
        }
        table.add_row(*(cells[column] for column in columns))
    return table


def _reasons(row: Row) -> Text:
    """The commonest opinion words of either sign."""
    signed = [(n, sign, words) for sign, found in row.reasons.items() for words, n in found]
    commonest = sorted(signed, key=lambda reason: -reason[0])[:_REASONS]
    return Text(", ").join(
        plain_text(f"{words} x{n}" if n > 1 else words, _COLOURS[sign])
        for n, sign, words in commonest
    )


def new_table(*columns: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in columns:
        is_text = name in _TEXT_COLUMNS
        table.add_column(
            name,
            justify="left" if is_text or name in ("level", "polarity") else "right",
            no_wrap=not is_text,
            overflow="fold",
        )
    return table


def plain_text(text: str, style: str = "") -> Text:
    """Users' text is never markup or a terminal command."""
    return Text(_CONTROL.sub(" ", text), style)
