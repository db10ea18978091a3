from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

import objsent
from objsent import Tally
from objsent.report.data import post_view, report_data
from objsent.report.highlights import Mark, cut
from tests.conftest import post

P, N = "positive", "negative"


@pytest.mark.parametrize(
    ("gap", "posts", "step", "first", "columns"),
    [
        (timedelta(minutes=30), 9, "hour", "2026-03-04T00", 5),
        (timedelta(days=1), 2, "day", "2026-03-04", 2),
        (timedelta(hours=5), 100, "day", "2026-03-04", 21),
        (timedelta(days=10), 20, "week", "2026-03-02", 28),
        (timedelta(days=1), 500, "month", "2026-03", 17),
        (timedelta(days=400), 10, "year", "2026", 11),
        (timedelta(days=-700_000), 2, "millennium", "0000", 3),
    ],
)
def test_trends_have_even_columns_that_hold_every_opinion(gap, posts, step, first, columns):
    tally = Tally("en")
    for number in range(posts):
        tally.add(post("tea", ("tea", P)), date=datetime(2026, 3, 4) + number * gap)
    tally.add(post("tea", ("tea", P)))
    axis = report_data(tally)["timeline"]
    assert (axis["step"], axis["labels"][0], len(axis["labels"])) == (step, first, columns)
    assert (sum(axis["series"][P]), axis["undated"]) == (posts, 1)


def test_an_object_with_both_signs_is_mixed():
    record = post("tea is good but bad", ("tea", P, "good"), ("tea", N, "bad"))
    marked = [tuple(part.values()) for part in post_view(record)["parts"] if "role" in part]
    assert marked == [("tea", "object", "mixed"), ("good", "words", P), ("bad", "words", N)]


@given(st.text(max_size=12), st.data())
def test_parts_spell_the_post_whatever_overlaps(text, data):
    place, roles = st.integers(0, len(text)), st.sampled_from(["object", "words"])
    marks = data.draw(st.lists(st.builds(Mark, place, place, roles, st.sampled_from([P, N]))))
    parts = cut(text, marks)
    assert "".join(part["text"] for part in parts) == text
    shown = [part.get("role") for part in parts for _ in part["text"]]
    for index, role in enumerate(shown):
        assert role == min((m.role for m in marks if m.start <= index < m.end), default=None)


def test_an_excerpt_of_a_long_post_keeps_its_marks_in_place():
    tally = Tally("en")
    tally.add(post(f"far {'x' * 400} good tea {'y' * 400}", ("tea", P, "good", "far")))
    [view] = report_data(tally)["objects"][0]["detail"]["examples"][P]
    assert [part["text"] for part in view["parts"] if "role" in part] == ["good", "tea"]


def test_an_exports_entities_show_as_characters_once():
    text = "it&#39;s &lt;3 for AT&amp;T &amp;lt; x.org/?a&copy=1"
    tally = Tally("en")
    tally.add(post(text, ("AT&amp;T", P, "&lt;3")))
    [brief] = report_data(tally)["objects"]
    assert (brief["name"], brief["reasons"][P]) == ("AT&T", [("<3", 1)])
    [view] = brief["detail"]["examples"][P]
    parts = [part["text"] for part in view["parts"]]
    assert parts == ["it's ", "<3", " for ", "AT&T", " &lt; x.org/?a&copy=1"]


def test_render_wants_a_doc_or_a_record():
    assert ">tea</mark>" in str(objsent.render(post("good tea", ("tea", P))))
    with pytest.raises(TypeError, match=r"render\(nlp\(text\)\)"):
        objsent.render("good tea")
