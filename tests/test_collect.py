# ruff: noqa: F401, F811  (fixtures are imported)
import json
import logging
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from objsent.collectors import search
from objsent.collectors.search import Bookmark, Network, Search
from tests.conftest import ROOT
from tests.networks import DROP, HANG, SECRET, Networks, confined_command, networks

SEARCHES = [("x", "cafe"), ("mastodon", "#cafe"), ("mastodon", "cafe"), ("bluesky", "cafe")]
everywhere = pytest.mark.parametrize(("network", "query"), SEARCHES)
CAPPED = (429, {"type": "https://api.x.com/2/problems/usage-capped", "detail": "Cap exceeded"})
LIMITED = {"type": "https://api.x.com/2/problems/rate-limit-exceeded", "error": "Slow down"}


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(search, "time", SimpleNamespace(sleep=slept.append))
    return slept


@pytest.fixture
def out(tmp_path):
    return tmp_path / "posts.jsonl"


@pytest.fixture
def collect(cli, out, networks):
    def run(network="x", query="cafe", limit=1000, *options):
        return cli("collect", network, query, "--limit", limit, "--out", out, *options)[0]

    return run


def saved(path, field="text"):
    return [json.loads(line)[field] for line in path.read_bytes().splitlines()]


def fetch(network, query="cafe", lang=""):
    notes = []
    pages = Search(Network(network), query, lang).pages(1000, Bookmark(), set(), notes.append)
    return [post for posts, _ in pages for post in posts], notes


@everywhere
def test_pages_up_to_the_limit_then_on_to_the_end(networks, collect, out, network, query):
    networks.publish(115)
    assert collect(network, query, 103) == 0
    assert saved(out) == networks.texts()[:103]
    requests = len(networks.searches)
    assert collect(network, query, 103) == 0
    assert len(networks.searches) == requests, "a finished run costs nothing more"
    assert collect(network, query, 500) == 0
    assert saved(out) == networks.texts()
    first = json.loads(out.read_bytes().splitlines()[0])
    assert list(first) == ["id", "text", "author", "date", "lang"]
    assert (first["author"], first["lang"]) == ("user114", "en")
    assert first["date"] == datetime.fromtimestamp(networks.started + 114, UTC).isoformat()


@everywhere
def test_newer_fetches_only_what_came_since(networks, collect, out, network, query):
    networks.publish(50)
    collect(network, query, 45)
    for count in (3, 0, 2):
        networks.publish(count)
        assert collect(network, query, 20, "--newer") == 0
    assert sorted(saved(out)) == sorted(networks.texts()[:50])


def test_x_is_asked_for_no_more_than_is_wanted(networks, collect):
    networks.publish(300)
    collect("x", "tea OR cafe", 125, "--lang", "es")
    assert [request["max_results"] for request in networks.searches] == ["100", "25"]
    assert networks.searches[0]["query"] == "(tea OR cafe) lang:es"
    assert "expansions" not in networks.searches[0]


def test_x_polls_from_the_first_pages_newest_id_while_it_is_searchable(networks, collect, out):
    networks.started -= 8 * 86_400
    networks.publish(1)
    collect()
    networks.started += 8 * 86_400
    networks.publish(120)
    assert collect("x", "cafe", 1000, "--newer") == 0
    assert "since_id" not in networks.searches[-1]
    collect("x", "cafe", 1000, "--newer")
    assert networks.searches[-1]["since_id"] == networks.posts[0]["id"]
    assert len(saved(out)) == 121


@pytest.mark.parametrize("field", ["note_tweet", "note_post"])
def test_x_texts_are_whole_and_unescaped_once(networks, field):
    networks.publish(text="R&D wrote &amp; <b>")
    networks.publish(text="A long…", **{field: {"text": "A long post &amp; its end"}})
    networks.publish(text="RT @ann: cut of…")
    if field == "note_post":
        networks.faults[1] = (
            400,
            {"errors": [{"message": "[note_tweet] is not one of [note_post]"}]},
        )
    posts, notes = fetch("x")
    assert [post["text"] for post in posts[1:]] == ["A long post & its end", "R&D wrote &amp; <b>"]
    assert "-is:retweet" in notes[0]


def test_x_partial_errors_are_told_and_the_posts_kept(networks):
    networks.publish(2)
    networks.faults[1] = 200, networks.x({})[1] | {"errors": [{"detail": "Could not find post 7"}]}
    posts, notes = fetch("x")
    assert len(posts) == 2
    assert notes == ["X left something out: Could not find post 7"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ((*CAPPED, {"x-rate-limit-reset": str(int(time.time()) + 600)}), "usage cap"),
        ((402, {"title": "CreditsDepleted"}), "no credit"),
        ((400, {"errors": [{"message": "Bad operator"}]}), "400: Bad operator"),
        ((200, {"errors": [{"title": "Forbidden"}]}), "without results: Forbidden"),
        ((429, LIMITED, {"retry-after": "7200"}), "120 minutes"),
    ],
)
def test_x_stops_at_once_when_waiting_will_not_help(networks, collect, out, waits, fault, message):
    networks.publish(150)
    networks.faults[2] = fault
    error = collect()
    assert message in error and "same command" in error
    assert (len(networks.searches), waits, len(saved(out))) == (2, [], 100)
    assert collect() == 0
    assert saved(out) == networks.texts()
    assert len(networks.searches) == 3


@pytest.mark.parametrize(
    ("network", "query", "page"),
    [
        ("x", "cafe", ({"meta": {"result_count": 0, "next_token": str(2**62)}},)),
        ("bluesky", "cafe", ({"posts": [], "cursor": str(2**62)},)),
        ("mastodon", "#cafe", ([], {"Link": f'</tag?max_id={2**62}>; rel="next"'})),
    ],
)
def test_an_empty_page_with_a_token_leads_on_but_not_for_ever(
    networks, collect, network, query, page
):
    networks.publish(3)
    networks.faults[1] = 200, *page
    assert len(fetch(network, query)[0]) == 3
    networks.faults = dict.fromkeys(range(100), networks.faults[1])
    assert "50 pages in a row" in collect(network, query)


@everywhere
def test_a_rate_limit_is_waited_out(networks, waits, network, query):
    networks.publish(3)
    reset = int(time.time()) + 200
    header = {
        "x": {"x-rate-limit-reset": str(reset)},
        "mastodon": {"X-RateLimit-Reset": datetime.fromtimestamp(reset, UTC).isoformat()},
        "bluesky": {"ratelimit-reset": str(reset)},
    }
    networks.faults[1] = 429, LIMITED, header[network]
    posts, notes = fetch(network, query)
    assert len(posts) == 3 and "rate limit" in notes[0]
    assert waits == [pytest.approx(195, abs=6)]


@everywhere
def test_a_429_without_a_reset_is_retried_a_few_times(networks, collect, waits, network, query):
    networks.faults = dict.fromkeys(range(100), (429, LIMITED))
    assert "rate limit" in collect(network, query)
    assert len(networks.searches) == 6
    assert waits == [2, 5, 15, 60, 300]


@everywhere
def test_passing_failures_are_retried(networks, monkeypatch, waits, network, query):
    monkeypatch.setattr(f"objsent.collectors.{network}.TIMEOUT", 0.5)
    networks.publish(3)
    networks.faults = {1: (503, b"<h1>Busy</h1>"), 2: DROP, 3: HANG, 4: (200, b"<h1>Sign in</h1>")}
    assert [post["text"] for post in fetch(network, query)[0]] == networks.texts()
    assert waits[:4] == [2, 5, 15, 60]


@pytest.mark.parametrize(("network", "query"), SEARCHES[:1] + SEARCHES[2:])
def test_credentials_stay_out_of_logs_errors_and_files(
    networks, collect, out, monkeypatch, caplog, network, query
):
    caplog.set_level(logging.DEBUG)
    networks.publish(3)
    assert collect(network, query, 1) == 0
    assert SECRET not in caplog.text + "".join(p.read_text() for p in out.parent.iterdir())
    name = {"x": "X_BEARER_TOKEN", "mastodon": "MASTODON_TOKEN"}.get(network, "BLUESKY_PASSWORD")
    for wrong in ("expired-one", "broken\none"):
        monkeypatch.setenv(name, wrong)
        error = collect(network, query)
        assert name in error and "expired" not in error
        assert network == "bluesky" or "broken" not in error
    monkeypatch.delenv(name)
    assert f"Set the environment variable {name}" in collect(network, query)


def test_a_token_goes_only_to_its_own_server_and_never_in_the_clear(networks, collect, monkeypatch):
    monkeypatch.delenv("MASTODON_URL")
    assert "MASTODON_URL" in collect("mastodon", "#cafe")
    monkeypatch.setenv("MASTODON_URL", "http://toots.example")
    assert "https" in collect("mastodon", "#cafe")
    monkeypatch.setenv("MASTODON_URL", networks.url)
    collect("mastodon", "#../../accounts")
    assert [request["path"] for request in networks.searches] == ["/api/v2/search"]
    assert "resolve" not in networks.searches[0]


def test_mastodon_reads_a_hashtag_without_an_account(networks, monkeypatch):
    monkeypatch.delenv("MASTODON_TOKEN")
    markup = '<p>Hi <a href="/t">#<span>café</span></a><br>&lt;3 &amp;amp;</p><p>Bye</p>'
    networks.publish(content=markup, language=None, spoiler_text="Food")
    networks.publish(content="", reblog=networks.status(networks.posts[0]))
    networks.publish(language="de")
    [post], _ = fetch("mastodon", "#café", "en")
    assert post["text"] == "Food\n\nHi #café\n<3 &amp;\n\nBye"
    assert (post["author"], post["lang"]) == ("user0", None)
    assert networks.searches[0] == {
        "path": "/api/v1/timelines/tag/café",
        "token": "",
        "limit": "40",
    }


def test_mastodon_says_when_a_server_hides_hashtags(networks, collect):
    access = {"hashtag_feeds": {"local": "disabled", "remote": "disabled"}}
    networks.instance = {"configuration": {"timelines_access": access}}
    assert "hides its hashtag" in collect("mastodon", "#cafe")


def test_bluesky_logs_in_once_and_reads_odd_records(networks):
    networks.publish(100)
    networks.publish(langs=["de", "es-MX"], createdAt="2999-01-01T00:00:00Z")
    networks.publish(text="too long " * 400, langs=None, createdAt="yesterday")
    posts, _ = fetch("bluesky", lang="es")
    assert [post["text"] for post in posts] == networks.texts()
    assert networks.logins == [{"identifier": "me.test", "password": SECRET}]
    assert networks.searches[0]["lang"] == "es"
    assert [post["lang"] for post in posts[:3]] == [None, "es", "en"]
    assert [post["date"][:19] for post in posts] == [post["date"][:19] for post in networks.posts]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes(networks, collect, out, stop):
    networks.publish(350)
    expected = networks.texts()
    networks.faults[3] = HANG
    arguments = confined_command(
        networks.ports, "collect", "x", "cafe", "--limit", 1000, "--out", out
    )
    with subprocess.Popen([sys.executable, *arguments], cwd=ROOT, stderr=subprocess.PIPE) as run:
        try:
            assert networks.hanging.wait(60)
            assert "Another run" in collect()
        finally:
            run.send_signal(stop)
        errors = run.communicate()[1]
    assert stop == signal.SIGKILL or (run.returncode, b"same command" in errors) == (130, True)
    networks.publish(5)
    assert collect() == 0
    assert saved(out) == expected
    assert len(networks.searches) == 5, "no page is paid for twice"


def test_a_kill_at_any_byte_of_a_page_loses_and_repeats_nothing(networks, collect, out):
    networks.publish(130, "Café 😀\u2028")
    collect("x", "cafe", 100)
    state = out.with_name("posts.jsonl.resume")
    start, bookmark = out.stat().st_size, state.read_bytes()
    collect()
    whole = out.read_bytes()
    line_end, emoji = whole.index(b"\n", start), whole.index("😀".encode(), start)
    for size in (start, start + 1, emoji + 2, line_end, line_end + 1, len(whole) - 1, len(whole)):
        out.write_bytes(whole[:size])
        state.write_bytes(bookmark)
        assert collect() == 0
        assert out.read_bytes() == whole


def test_mistakes_are_refused_before_any_request(networks, cli, collect, out):
    assert cli("collect", "x", "cafe")[0] == 2, "a limit is required"
    assert "512" in collect("x", "a" * 513)
    assert "empty" in collect("x", " ")
    assert "language code" in collect("x", "cafe", 5, "--lang", "English")
    assert "--out" in cli("collect", "x", "cafe", "--limit", 5, "--newer")[0]
    assert "'xx'" in collect("x", "cafe", 5, "--lang", "xx", "--report", out.parent)
    out.write_text("precious\n")
    assert "Choose another" in collect()
    assert (out.read_text(), networks.searches) == ("precious\n", [])
    out.unlink()
    networks.publish(1)
    collect()
    assert "another search (x cafe, any language)" in collect("x", "tea")
    assert "any language" in collect("x", "cafe", 5, "--report", out.parent / "report")


def test_standard_output_holds_only_posts(networks, cli):
    networks.publish(3)
    networks.faults[1] = 503, {}
    status, output = cli("collect", "x", "cafe", "--limit", 2)
    assert (status, [json.loads(line)["text"] for line in output.splitlines()]) == (
        0,
        networks.texts()[:2],
    )


def test_from_a_query_to_a_report_in_one_command(networks, cli, tmp_path):
    assert "no report" in cli("collect", "x", "tea", "--limit", 30, "--report", tmp_path)[0]
    networks.publish(30)
    status, output = cli("collect", "bluesky", "cafe", "--limit", 30, "--report", tmp_path)
    assert status == 0 and "coffee" in output
    assert saved(tmp_path / "posts.jsonl", "id") == saved(tmp_path / "collected.jsonl", "id")
    assert "wifi" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "wifi,0,10," in (tmp_path / "objects.csv").read_text(encoding="utf-8")


@everywhere
def test_the_tests_notice_a_client_that_strays(networks, collect, monkeypatch, network, query):
    other = Networks()
    monkeypatch.setenv(f"{network.upper()}_URL", other.url)
    assert "Tried to open" in collect(network, query)
    other.close()
    assert (networks.strays.pop(), other.searches) == (("127.0.0.1", other.server_port), [])
