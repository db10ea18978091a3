import pickle
import tracemalloc
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from objsent import InputError, Tally
from objsent.aggregation.aggregate import Aggregator
from objsent.aggregation.score import score_interval, sentiment_level
from objsent.scoring import mean_absolute_error
from tests.conftest import ROOT, post

P, N = "positive", "negative"
PAPER = [
    post("I do not like rain, but I like the sunshine.", ("rain", N, "not like"), ("sunshine", P)),
    post("Rain is nothing but a thorn of roses.", ("Rain", N, "nothing but")),
    post("I like rain, and I like the sunshine.", ("rain", P, "like"), ("sunshine", P, "like")),
    post("Sunshine is lovely, but the wind is uncomfortable.", ("Sunshine", P), ("wind", N)),
    post("The rain is sad, and the sunshine is also sad.", ("rain", N, "sad"), ("sunshine", N)),
    post("Sunshine is good for me.", ("Sunshine", P, "good")),
]
HEADLINE = "Acme comes up with cool technology that no one has ever heard of before, says a critic"


def tally_of(*posts, authors=(), **options):
    aggregator = Aggregator("en", **options)
    for index, record in enumerate(posts):
        aggregator.add(record, authors[index] if authors else "")
    return aggregator.tally


def liked(*names):
    return [post(f"we like the {name} a lot", (name, P)) for name in names]


def summary(tally):
    return {row.object: (row.positive, row.negative) for row in tally}


def test_the_papers_examples_1_to_3():
    rows = [(r.key, r.positive, r.negative, r.score, r.level) for r in tally_of(*PAPER)]
    assert rows == [
        ("sunshine", 4, 1, 0.6, "very positive"),
        ("wind", 0, 1, -1, "very negative"),
        ("rain", 1, 3, -0.5, "negative"),
    ]
    assert tally_of(*PAPER)["RAIN"].reasons[N] == [("not like", 1), ("nothing but", 1), ("sad", 1)]


def test_the_papers_table_8():
    actual = [(90, 6), (50, 37), (74, 7), (60, 14), (20, 22), (24, 12)]
    actual += [(21, 60), (17, 12), (97, 12), (5, 18), (76, 19), (23, 73)]
    predicted = [(6, 64), (50, 22), (50, 21), (47, 10), (14, 16), (15, 29)]
    predicted += [(31, 44), (17, 10), (80, 8), (15, 3), (61, 19), (9, 71)]

    def score(positive, negative):
        return tally_of(*[post("x", ("x", s)) for s in [P] * positive + [N] * negative])["x"].score

    scores = [(score(*a), score(*p)) for a, p in zip(actual, predicted, strict=True)]
    assert round(mean_absolute_error(scores), 2) == 0.21


@pytest.mark.parametrize(
    ("positive", "negative", "level"),
    [
        (11, 9, "neutral"),
        (9, 11, "neutral"),
        (111, 89, "positive"),
        (3, 1, "positive"),
        (1, 3, "negative"),
        (76, 24, "very positive"),
        (24, 76, "very negative"),
    ],
)
def test_levels_at_their_edges(positive, negative, level):
    assert sentiment_level(positive, negative) == level


def test_the_interval_is_wilsons():
    assert score_interval(8, 2) == pytest.approx((2 * 0.4902 - 1, 2 * 0.9433 - 1), abs=1e-3)
    assert tally_of(*liked("tea"))["tea"].uncertain
    assert not tally_of(*liked("tea") * 10)["tea"].uncertain


def test_spellings_share_a_row_and_substrings_do_not():
    names = ["iPad 2", "iPad 2", "#ipad2", "@IPAD_2", "iPad", "café", "cafe", "campaña", "campana"]
    expected = {
        "iPad 2": (4, 0),
        "iPad": (1, 0),
        "cafe": (2, 0),
        "campaña": (1, 0),
        "campana": (1, 0),
    }
    assert summary(tally_of(*liked(*names))) == expected


def test_a_plural_joins_only_a_singular_that_occurs_and_never_in_a_name():
    tally = tally_of(*liked("battery", "batteries", "fries", "window", "Windows", "new", "news"))
    assert tally["batteries"] == tally["battery"]
    assert {row.key: row.positive for row in tally} == {
        "battery": 2,
        **dict.fromkeys(["fries", "window", "windows", "new", "news"], 1),
    }
    assert (tally["windows"].kind, tally["window"].kind) == ("name", "aspect")


def test_a_post_counts_once_for_each_object_and_sign():
    record = post(
        "bag ok, Bag fine, bags good, BAG bad", ("bag", P), ("Bag", P), ("bags", P), ("BAG", N)
    )
    record["text"] = record["text"].lower()
    bag = tally_of(record)["bag"]
    assert (bag.positive, bag.negative, bag.mentions) == (1, 1, 1)


def test_a_post_with_both_forms_and_both_signs_is_a_mention():
    opinions = [(name, sign) for name in ("bag", "bags") for sign in (P, N)]
    bag = tally_of(post("a bag or bags", *opinions), authors=["ann"])["bag"]
    assert (bag.positive, bag.negative, bag.mentions, bag.authors) == (1, 1, 1, 1)


def test_objects_met_once_are_small():
    def fill():
        tally = Tally("en")
        for number, record in enumerate(posts):
            tally.add(record, str(number), date=datetime(2026, 3, 4), group="Quay")
        return tally, list(tally)

    posts = [post(f"good item {n}", (f"item {n}", P, "good")) for n in range(1_000)]
    fill()  # and so the caches
    tracemalloc.start()
    _, rows = fill()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak / len(rows) < 1_600


def test_objects_and_rows_keep_their_own_counts_as_others_grow():
    tally = tally_of(post("good tea, good jam", ("tea", P, "good"), ("jam", P, "good")))
    for grown in (pickle.loads(pickle.dumps(tally)), tally + Tally(), tally):
        rows = []
        for word in ("good", "fine", "fine"):
            rows.append(grown["tea"])
            grown.add(post(f"{word} tea", ("tea", P, word)))
        assert grown["jam"].reasons[P] == rows[0].reasons[P] == [("good", 1)]
        assert rows[2].reasons[P] == [("good", 2), ("fine", 1)]
        assert len(rows[0].examples[P]) == 1


def test_placeholders_and_ignored_objects_are_left_out():
    tally = tally_of(*liked("@user", "@mention", "user", "Day", "tea"), ignore=["day"])
    assert summary(tally) == {"tea": (1, 0), "user": (1, 0)}
    assert tally.without_opinions == 3


def test_ignoring_a_singular_ignores_its_plural():
    assert summary(tally_of(*liked("flights", "tea"), ignore=["flight"])) == {"tea": (1, 0)}


@pytest.mark.parametrize(
    "copy", [f"RT @a: {HEADLINE[:75]}…", f"{HEADLINE} http://t.co/1 #news", f"Ha! {HEADLINE}"]
)
def test_retweets_and_long_near_copies_count_once(copy):
    posts = [post(text, ("Acme", P)) for text in (HEADLINE, copy, copy)]
    for tally in (tally_of(*posts), tally_of(*reversed(posts))):
        assert (tally["acme"].positive, tally["acme"].reach, tally.repeats) == (1, 3, 2)
    assert tally_of(*posts, count_repeats=True)["acme"].positive == 3


def test_long_posts_with_other_opinions_are_no_copies():
    posts = [post(f"{HEADLINE}: {word}", ("Acme", sign)) for word, sign in (("yay", P), ("ugh", N))]
    assert summary(tally_of(*posts)) == {"Acme": (1, 1)}


def test_short_posts_collapse_only_with_their_retweets():
    thanks, retweet = (post(f"{start}thank you @acme", ("@acme", P)) for start in ("", "RT @Ann: "))
    tally = tally_of(retweet, thanks, thanks, retweet, authors=["cy", "bob", "@Ann", "cy"])
    assert (tally["acme"].positive, tally["acme"].authors, tally.authors) == (2, 2, 3)
    assert tally_of(thanks, thanks)["acme"].positive == 2
    assert tally_of(retweet, retweet, thanks)["acme"].positive == 1
    assert tally_of(thanks, retweet, retweet)["acme"].positive == 1


@given(
    st.permutations(PAPER + liked("rains", "Wind", "winds")), st.integers(0, 9), st.integers(0, 9)
)
def test_tallies_add_the_same_in_any_order_and_grouping(posts, one, two):
    one, two = sorted((one, two))
    a, b, c = (tally_of(*part) for part in (posts[:one], posts[one:two], posts[two:]))
    whole = tally_of(*PAPER, *liked("rains", "Wind", "winds"))
    assert (a + b) + c == a + (b + c) == sum([c, a, b]) == whole
    assert list(a + b + c) == list(whole)
    assert a == tally_of(*posts[:one])


def test_a_tally_saves_and_loads(tmp_path):
    tally = tally_of(*PAPER, authors="abcabc")
    tally.save(tmp_path / "tally.json")
    loaded = Tally.load(tmp_path / "tally.json")
    assert (loaded, list(loaded), loaded.authors) == (tally, list(tally), 3)
    assert (loaded + tally)["rain"].negative == 6


def test_a_tally_of_format_1_still_opens():
    rain = Tally.load(ROOT / "tests/data/tally-v1.json")["rain"]
    assert (rain.positive, rain.negative, len(rain.examples[N])) == (1, 3, 3)


@pytest.mark.parametrize("content", ["[]", "{", '{"format_version": 99}'])
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "tally.json").write_text(content)
    with pytest.raises(InputError, match=r"tally.json"):
        Tally.load(tmp_path / "tally.json")
