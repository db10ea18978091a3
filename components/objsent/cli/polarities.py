"""The totals of a pipeline that gives each post's polarity and finds no objects."""

from collections import Counter
from collections.abc import Iterator

from rich.console import Console

from objsent.aggregation.tally import Tally
from objsent.cli.table import new_table, plain_text
from objsent.records import POLARITIES


def polarity_table(counts: Counter[tuple[str, str]]) -> Iterator[list[str | int]]:
    """A header, the totals with no group, then each group, largest first."""
    totals: Counter[str] = Counter()
    groups: Counter[str] = Counter()
    for (group, polarity), posts in counts.items():
        totals[polarity] += posts
        groups[group] += posts
    yield ["group", "posts", *POLARITIES]
    yield ["", totals.total(), *(totals[polarity] for polarity in POLARITIES)]
    for group, posts in groups.most_common() if any(groups) else ():
        yield [group or "(none)", posts, *(counts[group, polarity] for polarity in POLARITIES)]


def print_polarities(console: Console, counts: Counter[tuple[str, str]], tally: Tally) -> None:
    header, *rows = polarity_table(counts)
    table = new_table(*map(str, header))
    for group, posts, *signs in rows:
        shares = (f"{count:,} ({int(count) / max(int(posts), 1):.0%})" for count in signs)
        table.add_row(plain_text(str(group) or "all"), f"{posts:,}", *shares)
    console.print(table)
    others = {"in another language": tally.other_language, "blank": tally.blank}
    set_aside = "".join(f", {count:,} {why}" for why, count in others.items() if count)
    console.print(
        f"\n{tally.posts:,} posts: {tally.repeats:,} set aside as repeats{set_aside}.\n"
        "This pipeline scores whole posts, and finds no objects.",
        highlight=False,
    )
