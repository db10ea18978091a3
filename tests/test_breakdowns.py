"""Trends, groups, names and authors: exact while small, bounded when large, in any order."""

import pickle
import random
from datetime import UTC, datetime, timedelta, timezone

import pytest

from objsent import InputError, Ontology, Tally
from objsent.aggregation import mentions, samples
from objsent.aggregation.groups import compare_groups, group_table
from objsent.aggregation.tally import MAX_GROUPS
from tests.conftest import ROOT, post

P, N = "positive", "negative"
START = datetime(2026, 3, 2, tzinfo=UTC)
TRIPS = Ontology({"bag": ["luggage"]}, {"trip": ["bag", "Acme"]})


def counts(slices):
    return {part.name: (part.positive, part.negative) for part in slices}


def tally_of(entries):
    tally = Tally("en", TRIPS)
    for record, options in entries:
        tally.add(record, **options)
    return tally


def test_periods_are_in_utc_and_widen_as_they_grow_many():
    tally = Tally("en")
    evening = datetime(2026, 3, 1, 20, tzinfo=timezone(timedelta(hours=-8)))
    tally.add(post("tea", ("tea", N)), date=evening)
    assert counts(tally.trend("tea")) == {"2026-03-02T04": (0, 1)}
    for hour in range(100):
        tally.add(post("nothing"), date=START + timedelta(hours=hour))
    assert counts(tally.trend("tea")) == {"2026-03-02": (0, 1)}
    assert tally.periods["2026-03-02"] == 25
    for day in range(500):
        tally.add(post("tea", ("tea", P)), date=START + timedelta(days=day))
    assert counts(tally.trend())["2026-03"] == (30, 1)


def test_groups_count_a_singular_and_its_plural_once():
    tally = Tally("en")
    tally.add(post("a seat, seats", ("seat", P), ("seats", P)), group=" Quay", date=START)
    tally.add(post("a seat", ("seat", N)), group="Quay")
    tally.add(post("a seat", ("seat", N)), group="Quay", repeat=True)
    tally.add(post("a seat", ("seat", N)))
    tally.add(post("nothing"), group="Station")
    assert tally.groups == {"Quay": 2, "(none)": 1, "Station": 1}
    assert counts(tally.by_group("seats")) == {"Quay": (1, 1), "(none)": (0, 1)}
    assert counts(tally.trend("seat")) == {"2026-03-02T00": (1, 0)}
    assert [group.disliked for group in compare_groups(tally)] == [[], ["seat"], []]
    assert [row[:4] for row in group_table(tally)] == [
        ["object", "group", "positive", "negative"],
        *(["", "Quay", 1, 1], ["", "(none)", 0, 1], ["", "Station", 0, 0]),
        *(["seat", "(none)", 0, 1], ["seat", "Quay", 1, 1]),
    ]


def test_too_many_groups_are_refused_and_change_nothing():
    tally, other = Tally("en"), Tally("en")
    for number in range(MAX_GROUPS):
        tally.add(post("x"), group=str(number))
    other.add(post("x"), group="one more")
    with pytest.raises(InputError, match="1,000 groups"):
        tally.add(post("x"), group="one more")
    with pytest.raises(InputError, match="1,000 groups"):
        tally += other
    assert tally.posts == MAX_GROUPS


def test_names_with_an_object_are_names_and_handles():
    texts = ["@Big_Air @user at Acme: luggage, tea, me@mail.com", "@big_air @acme the bag"]
    first = post(texts[0], ("Acme", N), ("luggage", N), ("tea", P))
    tally = tally_of([(first, {}), (post(texts[1], ("bag", N)), {})])
    assert dict(tally.names_with("bag")) == {"@big_air": 2, "Acme": 2}
    assert dict(tally.names_with("trip"))["@big_air"] == 2


def test_past_their_limits_authors_and_names_are_estimated_in_bounded_space():
    def entries(total):
        for n in range(total):
            text = f"@friend{n} {'@acme' * (n % 2)} the tea"
            yield post(text, ("tea", P)), {"author": f"author {n % 8000}"}

    small, large = tally_of(entries(2000)), tally_of(entries(20_000))
    assert small["tea"].authors == 2000
    assert large["tea"].authors == pytest.approx(8000, rel=0.1)
    assert large.authors == 8000
    assert large.names_with("tea")[0] == ("Acme", pytest.approx(10_000, rel=0.1))
    kept = large["tea"].counts
    assert max(len(kept.authors.hashes), len(kept.neighbours.posts)) <= 2000


@pytest.mark.parametrize("seed", range(12))
def test_any_order_and_grouping_give_the_same_tally_past_every_limit(seed, monkeypatch):
    monkeypatch.setattr(samples, "_NEIGHBOUR_ENTRIES", 12)
    for module in ("mentions", "tally"):
        monkeypatch.setattr(f"objsent.aggregation.{module}.EXACT_AUTHORS", 5)
    monkeypatch.setattr("objsent.aggregation.tally._EXACT_AUTHORS_IN_ALL", 9)
    rng = random.Random(seed)
    entries = []
    for _ in range(rng.choice([30, 150, 600])):
        names = rng.sample(["bag", "luggage", "Acme", "seat", "seats", "trip"], rng.randrange(4))
        text = f"@h{rng.randrange(40)} said {', '.join(names)}"
        options = {
            "author": f"a{rng.randrange(60)}",
            "repeat": rng.random() < 0.1,
            "date": START + timedelta(hours=rng.randrange(10 ** (2 + seed % 4))),
            "group": rng.choice(["", "Quay", "Station"]),
        }
        entries.append((post(text, *((n, rng.choice([P, N]), "said") for n in names)), options))
    whole = tally_of(entries)
    rng.shuffle(entries)
    one, two = sorted(rng.sample(range(len(entries)), 2))
    a, b, c = map(tally_of, (entries[:one], entries[one:two], entries[two:]))
    assert (a + b) + c == a + (b + c) == sum([c, a, b]) == tally_of(entries) == whole
    for copy in (Tally.from_json(whole.to_json()), pickle.loads(pickle.dumps(whole))):
        assert (copy, list(copy), copy.trend()) == (whole, list(whole), whole.trend())


def test_a_post_with_thousands_of_objects_keeps_few_pairs():
    names = [f"thing{number}x" for number in range(2000)]
    tally = tally_of([(post(" ".join(names), *((name, P) for name in names)), {})])
    assert max(len(row.counts.neighbours.posts) for row in tally) == 2 * mentions._NEAR


def test_a_tally_of_format_1_keeps_its_authors_and_merged_plurals():
    tally = Tally.load(ROOT / "tests/data/tally-v1-authors.json")
    seat = tally["seat"]
    assert (seat.positive, seat.reach, seat.authors, tally.authors) == (2, 3, 2, 3)
    assert Tally.from_json(tally.to_json()) == tally


def test_a_tally_of_format_2_opens():
    tally = Tally.load(ROOT / "tests/data/tally-v2.json")
    assert (tally.posts, tally.repeats, tally.other_language, tally.blank) == (7, 1, 2, 1)
    assert (tally["trip"].negative, tally["luggage"].authors, tally.opinions) == (2, 2, 4)
    assert counts(tally.by_group("trip")) == {"Quay": (0, 1), "Station": (0, 1)}
    assert counts(tally.trend("seats")) == {"2026-03-02T09": (1, 0)}
    assert tally.names_with("bag") == [("Acme", 2)]
    assert tally["acme"].examples[N][0].words == ((0, 5),)
