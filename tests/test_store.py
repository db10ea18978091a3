import json
import shutil
import sqlite3
import time
from contextlib import closing
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytest.importorskip("filelock", reason="needs the serve extra")

from objsent.aggregation.aggregate import Aggregator
from objsent.aggregation.ontology import Ontology
from objsent.errors import InputError
from objsent.report.data import report_data
from objsent.sources.posts import Post
from objsent.store import reports
from objsent.store.database import Database
from objsent.store.posts import Fingerprints, Posts
from objsent.store.search import Filter, find_posts
from tests.conftest import ROOT, post

SIGNS = {"good": "positive", "bad": "negative"}


def record(text):
    """The word after "good" or "bad" is an object."""
    words = text.split()
    opinions = [(b, SIGNS[a], a) for a, b in pairwise(words) if a in SIGNS]
    return post(text, *opinions, polarity=opinions[0][1] if opinions else "neutral")


class Store:
    def __init__(self, path, ontology=None):
        self.database, self.ontology = Database(path, "en"), ontology or Ontology()
        self.analysed = []
        self.posts = Posts(self.database, SimpleNamespace(fingerprint="1", records=self.records))
        self.reports = reports.Reports(self.database, self.ontology)
        self.close = self.database.close

    def records(self, posts):
        self.analysed += posts
        return [record(one.text) for one in posts]

    def add(self, collection, *posts):
        posts = [Post(0, one) if isinstance(one, str) else one for one in posts]
        return self.posts.add(collection, posts, Fingerprints())

    def find(self, words="", **fields):
        found = find_posts(self.database, self.ontology, Filter(words, **fields), 100)
        assert found.total == len(found.posts)
        return [one["text"] for one in reversed(found.posts)]

    def counts(self, collection=0):
        objects = json.loads(self.reports.json(collection))["objects"]
        return {row["name"]: (row["positive"], row["negative"]) for row in objects}


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "posts.db")) as opened:
        yield opened


def test_a_post_counts_once_but_equal_posts_of_one_file_all_count(store):
    posts = ["good tea", "good tea", Post(0, "bad tea", 1), Post(0, "bad tea", "1")]
    assert [store.add("a", *posts), store.add("a", *posts), store.add("b", *posts)] == [3, 0, 3]
    assert store.add("b", Post(0, "bad wifi", 1)) == 1, "another file's first row"
    assert store.counts() == {"tea": (2, 1), "wifi": (0, 1)}
    assert len(store.analysed) == 4
    store.posts.delete_collection(2)
    assert store.counts() == store.counts(1) == {"tea": (2, 1)}
    assert store.add("c", Post(0, "good jam", ""), Post(0, "good jam", "")) == 2, "no ids"


TEXTS = ["good tea", "bad tea", "good teas", "RT @ann: good tea", "bad wifi good cake", "hello"]
STEPS = st.tuples(st.sampled_from("ab"), st.sampled_from(TEXTS)) | st.integers(1, 6)


@settings(max_examples=25)
@given(st.lists(STEPS, max_size=8))
def test_reports_and_searches_follow_any_history(tmp_path_factory, steps):
    held, members, numbers = {}, {"a": [], "b": []}, iter(range(1, 100))
    with closing(Store(tmp_path_factory.mktemp("store") / "posts.db")) as store:
        for step in steps:
            if isinstance(step, tuple):
                name, text = step
                store.add(name, text)
                members[name] += [text] * (text not in members[name])
                held[text] = held.get(text) or next(numbers)
            elif step <= len(held):
                text = [*held][step - 1]
                [number] = [p["number"] for p in stored(store) if p["text"] == text]
                assert store.posts.delete(number)
                del held[text]
                members = {name: [t for t in members[name] if t != text] for name in members}
            views = [(c.id, c.name, members[c.name]) for c in store.posts.collections()]
            for collection, title, texts in [(0, "All posts", [*held]), *views]:
                fresh = Aggregator("en")
                for text in texts:
                    fresh.add(record(text))
                expected = json.dumps(report_data(fresh.tally, title))
                assert json.loads(store.reports.json(collection)) == json.loads(expected)
                assert {*store.find("tea", collection=collection)} == {
                    t for t in texts if "tea" in t
                }


def stored(store):
    return find_posts(store.database, store.ontology, Filter(), 100).posts


def test_a_post_deleted_during_a_count_is_not_in_its_report(store, monkeypatch):
    store.add("a", "good tea", "bad wifi")

    def interrupted(*arguments):
        store.posts.delete(1)
        return report_data(*arguments)

    monkeypatch.setattr(reports, "report_data", interrupted)
    assert store.counts() == {"wifi": (0, 1)}


def test_a_deleted_post_leaves_no_text_in_the_files(store, tmp_path):
    store.add("a", "good tea, says Xanthippe", "bad wifi")
    store.counts()
    store.posts.delete(1)
    assert not any(b"says Xanthippe" in path.read_bytes() for path in tmp_path.iterdir())


@pytest.mark.parametrize("ending", ["runs on", "stops", "is killed"])
def test_no_word_of_a_deleted_post_stays_in_the_files(tmp_path, monkeypatch, ending):
    def has_traces(folder):
        held = b"".join(path.read_bytes() for path in folder.iterdir()).lower()
        return b"anthippe" in held or b"uetzal" in held

    monkeypatch.setattr("objsent.store.database._SCRUB_DELAY", 0 if ending == "runs on" else 600)
    folder = tmp_path / "first"
    with closing(Store(folder / "posts.db")) as store:
        store.add("a", "good Xanthippe", "bad wifi")
        store.add("b", "bad Quetzal")
        store.counts()
        assert has_traces(folder)
        store.posts.delete(1)
        store.posts.delete_collection(2)
        if ending == "runs on":
            deadline = time.monotonic() + 30
            while has_traces(folder):
                assert time.monotonic() < deadline
                time.sleep(0.02)
        elif ending == "is killed":
            folder = shutil.copytree(folder, tmp_path / "as left")
    assert has_traces(folder) == (ending == "is killed")
    with closing(Store(folder / "posts.db")) as store:
        assert store.find("wifi") == ["bad wifi"]
        assert store.counts() == {"wifi": (0, 1)}
    assert not has_traces(folder)


def test_a_saved_report_is_used_only_with_its_ontology(tmp_path, monkeypatch):
    with closing(Store(tmp_path / "posts.db")) as store:
        store.add("a", "good tea")
        store.counts()
    with closing(Store(tmp_path / "posts.db")) as store, monkeypatch.context() as patch:
        patch.delattr(reports, "report_data")
        assert store.counts() == {"tea": (1, 0)}
    with closing(Store(tmp_path / "posts.db", Ontology(concepts={"drinks": ["tea"]}))) as store:
        assert store.counts()["drinks"] == (1, 0)
        assert store.find("Drinks") == store.find(about="drink") == ["good tea"]


def test_search(store):
    texts = ["good #iPad2 here", "bad Café, no iPad 2", "2 bad bags 😡", "good bag AND bad tea"]
    store.add("a", *texts)
    for words, fields, expected in [
        ("ipad 2", {}, [0, 1]),
        ("cafe", {}, [1]),
        ("bad 2", {}, [1, 2]),
        ('"2 bad"', {}, [2]),
        ("bag", {}, [2, 3]),
        ("😡", {}, [2]),
        ("bad 😡", {}, [2]),
        ("AND", {}, [3]),
        ("", {"about": "here"}, []),
        ("", {"about": "tea", "polarity": "negative"}, [3]),
        ("bad", {"polarity": "positive"}, [3]),
    ]:
        assert store.find(words, **fields) == [texts[i] for i in expected], (words, fields)

    @given(st.text("\"“'*^:()-+ \0%_aNEAR", max_size=8))
    def any_query_is_text(words):
        assert set(store.find(words)) <= set(texts)

    any_query_is_text()


def test_a_failed_batch_stores_nothing(store):
    with pytest.raises(sqlite3.Error):
        store.add("a", "good tea", Post(0, "bad tea", author=None))
    assert (store.find(), store.posts.collections()) == ([], [])


def test_version_1_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript((ROOT / "tests/data/store-v1.sql").read_text(encoding="utf-8"))
    with closing(Store(tmp_path / "old.db")) as store:
        assert store.posts.collections() == [(2, "x: cafe", 2), (1, "posts.csv", 2)]
        assert store.counts() == {"tea": (1, 0), "wifi": (0, 1)}
        assert store.find("wifi") == store.find(about="wifi") == ["bad wifi"]
        assert store.posts.collected("x: cafe")[0]["cursor"] == "next"
        assert store.add("posts.csv", "good tea", Post(0, "bad wifi", 7, "ann")) == 0
        assert store.posts.delete(1)
        assert store.counts() == {"wifi": (0, 1)}


def test_a_file_that_is_not_ours_to_open_is_left_alone(store, tmp_path):
    with pytest.raises(InputError, match="Another server"):
        Database(tmp_path / "posts.db", "en")
    store.close()
    with pytest.raises(InputError, match="--lang en"):
        Database(tmp_path / "posts.db", "es")
    (tmp_path / "a.csv").write_text("text\n" * 100)
    for name, sql, message in [
        ("posts.db", "PRAGMA user_version = 2", "Upgrade"),
        ("other.db", "CREATE TABLE mine (a)", "another program"),
        ("a.csv", "", "not a database"),
    ]:
        with closing(sqlite3.connect(tmp_path / name)) as other:
            other.executescript(sql)
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InputError, match=message):
            Database(tmp_path / name, "en")
        assert (tmp_path / name).read_bytes() == before
