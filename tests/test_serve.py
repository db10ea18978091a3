# ruff: noqa: F401, F811  (fixtures are imported)
import gzip
import io
import json
import logging
import re
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing, contextmanager

import pytest

from tests.conftest import ROOT
from tests.networks import SECRET, confined_command, networks
from tests.servers import TOKEN, Client, api, pipeline, serving

LIKE, DISLIKE = "I love the coffee", "The wifi is terrible"
EXAMPLES = (ROOT / "examples/posts.csv").read_bytes()


def limit(monkeypatch, **values):
    for name, value in values.items():
        monkeypatch.setattr(f"objsent.server.limits.{name}", value)


def zipped(name, content):
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(name, content)
    return archive.getvalue()


@contextmanager
def command(networks, *options):
    arguments = confined_command(networks.ports, "serve", "--fast", "--port", 0, *options)
    with subprocess.Popen(
        [sys.executable, *arguments], cwd=ROOT, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            output = ""
            while not (port := re.search(r"http://127.0.0.1:(\d+)", output)):
                line = process.stderr.readline()
                assert line, output
                output += line
            networks.ports.add(int(port[1]))
            with Client(port[1]) as client:
                yield client, process, output
        finally:
            process.kill()


def test_analyze_gives_the_records_of_the_command_and_stores_nothing(api, cli, tmp_path):
    texts = [f"😀 {LIKE}", DISLIKE, "", "half an emoji \ud83d"]
    cli("analyze", "--fast", "--out", tmp_path / "out", *(f"--text={text}" for text in texts))
    expected = list(map(json.loads, (tmp_path / "out/posts.jsonl").read_bytes().splitlines()))
    body, headers = json.dumps({"texts": texts}), {"Content-Type": "application/json"}
    assert api.post("analyze", content=body, headers=headers).json() == expected
    assert expected[0]["opinions"][0]["start"] == 13
    assert api.read("posts")["total"] == 0


def test_an_upload_gives_the_report_of_the_command(api, cli, tmp_path):
    from objsent.aggregation.tally import Tally
    from objsent.report.data import report_data

    options = "--fast", "--ontology", tmp_path / "ontology.toml", "--out", tmp_path / "out"
    cli("analyze", ROOT / "examples/posts.csv", *options)
    expected = json.dumps(report_data(Tally.load(tmp_path / "out/tally.json"), "posts.csv"))
    job = api.follow(api.upload(EXAMPLES))
    assert (job["state"], job["read"], job["added"]) == ("done", job["total"], job["total"])
    assert api.read("report", collection=1) == json.loads(expected)
    assert "posts.csv · objsent report" in api.get("report.html?collection=1").text
    for name, content in (
        ("a.csv.gz", gzip.compress(EXAMPLES)),
        ("a.zip", zipped("a.csv", EXAMPLES)),
    ):
        again = api.follow(api.upload(content, name, collection="posts.csv"))
        assert (again["read"], again["added"]) == (job["total"], 0)
    assert api.read("report", collection=1) == json.loads(expected)


def test_a_bad_file_is_refused_whole_in_the_terms_of_the_api(api, tmp_path):
    error = api.upload(b"a,b\nnice day,poor show\n", "../../mine.csv")
    assert error.status_code == 400
    assert error.json()["detail"].startswith("../../mine.csv")
    assert " text_column" in error.text and str(tmp_path) not in error.text
    assert api.upload(b'{"text": "fine"}\n' * 2000 + b"{broken", "a.jsonl").status_code == 400
    assert "No posts" in api.upload(b"").text
    assert api.post("files?name=a.csv", files={"file": EXAMPLES}).status_code == 415
    assert (api.read("posts")["total"], api.read("jobs")) == (0, [])
    assert not list(tmp_path.glob(".posts.db.uploads/*"))
    api.follow(api.upload(b"a,b\nnice day,poor show\n", text_column="b"))
    assert api.texts() == ["poor show"]


def test_deleting_and_searching(api):
    api.add(LIKE, DISLIKE, {"text": "Me gusta el café", "lang": "es-MX", "id": 7})
    api.add(LIKE, "I hate this tea", collection="more")
    assert api.counts() == {"coffee": (1, 0), "wifi": (0, 1), "tea": (0, 1), "drinks": (1, 1)}
    assert api.read("report")["totals"]["other_language"] == 1
    assert api.texts(q="drinks") == ["I hate this tea", LIKE]
    assert api.texts(about="drinks", polarity="positive", collection=2) == [LIKE]
    assert api.texts(id=7) == ["Me gusta el café"]
    first = api.read("posts", limit=3)
    last = api.read("posts", limit=3, before=first["before"])
    assert (first["total"], len(first["posts"]), last["before"]) == (4, 3, None)

    address = f"posts/{last['posts'][0]['number']}"
    assert [api.delete(address).status_code for _ in range(2)] == [204, 404]
    assert api.texts(q="coffee") == []
    assert all("coffee" not in api.counts(collection) for collection in range(3))
    assert [api.delete("collections/2").status_code for _ in range(2)] == [204, 404]
    assert api.counts() == {"wifi": (0, 1)}
    assert api.get("report?collection=2").status_code == 404


@pytest.mark.parametrize("network", ["x", "mastodon", "bluesky"])
def test_a_network_query_is_stored_and_continues(api, networks, network):
    def search(**options):
        body = {"network": network, "query": "cafe", "limit": 100} | options
        return api.follow(api.post("searches", json=body))["added"]

    networks.publish(30)
    assert [search(limit=12), search(limit=12), search()] == [12, 0, 18]
    networks.publish(3)
    assert search(newer=True) == 3
    assert api.read("collections") == [{"id": 1, "name": f"{network}: cafe", "posts": 33}]
    assert api.counts()["wifi"] == (0, 11)


def test_a_waiting_job_blocks_nothing_and_can_be_stopped(api, networks, monkeypatch):
    networks.publish(150)
    networks.faults[2] = 429, {}, {"retry-after": "600"}
    body = {"network": "x", "query": "cafe", "limit": 1000}
    job = api.follow(api.post("searches", json=body), until=lambda job: job["notes"])
    assert "rate limit" in job["notes"][0] and job["read"] == 100
    assert api.add(LIKE) == 1
    assert api.post("searches", json=body).status_code == 409
    assert api.delete("collections/1").status_code == 409
    limit(monkeypatch, RUNNING_JOBS=1)
    assert api.upload(EXAMPLES).status_code == 429
    assert api.post(f"jobs/{job['id']}/stop").json()["state"] == "stopped"
    assert api.follow(api.post("searches", json=body))["added"] == 50
    assert len(networks.searches) == 3


def test_credentials_go_nowhere_but_to_their_network(api, networks, tmp_path, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    body = {"network": "mastodon", "query": "cafe", "limit": 5}
    for field in ("url", "server", "token"):
        assert api.post("searches", json=body | {field: networks.url}).status_code == 422
    networks.faults[1] = 401, {"error": f"{SECRET} is revoked"}
    job = api.follow(api.post("searches", json=body))
    assert job["state"] == "failed" and "is revoked" in job["message"]
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("posts.db*"))
    assert SECRET not in api.get("jobs").text + caplog.text + stored.decode("latin-1")
    monkeypatch.delenv("X_BEARER_TOKEN")
    assert "X_BEARER_TOKEN" in api.post("searches", json=body | {"network": "x"}).text


def test_other_sites_cannot_drive_it(api):
    port = api.base_url.port
    for headers, status in [
        ({"Origin": api.url, "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": f"localhost:{port}"}, 200),
        ({"Host": f"[::1]:{port}"}, 200),
        ({"Host": "site.example", "Origin": "http://site.example"}, 421),
        ({"Host": "localhost.site.example"}, 421),
        ({"Host": "192.0.2.1"}, 421),
        ({"Host": "[broken"}, 421),
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": f"http://127.0.0.1:{port + 1}"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ]:
        response = api.post("analyze", json={"texts": []}, headers=headers)
        assert response.status_code == status, headers
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        assert "unsafe" not in response.headers["Content-Security-Policy"]


def test_a_token_guards_every_route(pipeline, networks, tmp_path):
    with serving(pipeline, networks, tmp_path, TOKEN, ["Posts.example"]) as api:
        routes = api.get(f"{api.url}/openapi.json").json()["paths"]
        assert len(routes) > 10
        for path, methods in routes.items():
            for method in methods:
                for wrong in ({}, {"Authorization": f"Bearer {TOKEN[:-1]}é".encode()}):
                    url = api.url + re.sub("{.*}", "1", path)
                    assert api.request(method, url, headers=wrong).status_code == 401
        api.headers["Authorization"] = f"Bearer {TOKEN}"
        hosts = ("posts.example:8000", "192.0.2.1", "other.example")
        assert [api.get("info", headers={"Host": h}).status_code for h in hosts] == [200, 200, 421]


def test_limits_hold_for_chunked_and_packed_bodies(api, monkeypatch):
    limit(monkeypatch, BODY_BYTES=10_000, FILE_BYTES=50_000, FILE_POSTS=100)
    text, headers = (
        json.dumps({"texts": ["a " * 6000]}).encode(),
        {"Content-Type": "application/json"},
    )
    large = b"text\n" + b" " * 60_000
    for response in (
        api.post("analyze", content=text, headers=headers),
        api.post("analyze", content=iter([text[:9000], text[9000:]]), headers=headers),
        api.upload(large),
        api.upload(iter([large[:30_000], large[30_000:]])),
        api.upload(gzip.compress(large), "a.csv.gz"),
        api.upload(zipped("a.csv.gz", gzip.compress(large)), "a.zip"),
        api.upload(zipped("xl/sharedStrings.xml", large), "a.xlsx"),
        api.upload(b"text\n" + b"post\n" * 101),
    ):
        assert response.status_code == 413 and " over " in response.text, response.request.url
    packed = headers | {"Content-Encoding": "gzip"}
    assert api.post("analyze", content=gzip.compress(text), headers=packed).status_code == 415
    assert api.read("posts")["total"] == 0


def test_a_bad_request_is_named_and_not_echoed(api):
    response = api.post("analyze", json={"texts": ["fine", "a" * 1_000_001]})
    assert response.json()["detail"][0]["loc"] == ["body", "texts", "1"]
    assert len(response.content) < 300
    assert "Content-Type" in api.post("analyze", data={"texts": "a"}).text
    assert api.post("analyze", json={"texts": "a"}).status_code == 422
    assert api.delete(f"posts/{2**70}").status_code == 422
    assert api.add({"text": LIKE, "id": 2**70, "date": "2026-03-01T10:00:00+02:00"}) == 1
    assert api.read("posts")["posts"][0]["date"] == "2026-03-01T08:00:00+00:00"


def test_the_command_refuses_to_be_reachable_without_a_token(cli, monkeypatch, tmp_path):
    monkeypatch.setattr("objsent.cli.serve._listen", lambda *_: pytest.fail("It would listen."))
    monkeypatch.delenv("OBJSENT_TOKEN", raising=False)
    for options in (["--host", "0.0.0.0"], ["--host", ""], ["--allow-host", "posts.example"]):
        assert "OBJSENT_TOKEN" in cli("serve", *options)[0]
    monkeypatch.setenv("OBJSENT_TOKEN", "short")
    assert "16 or more" in cli("serve")[0]


def test_a_killed_server_leaves_the_database_whole(networks, cli, tmp_path, monkeypatch):
    monkeypatch.delenv("OBJSENT_TOKEN", raising=False)
    db, lines = tmp_path / "posts.db", [f"{LIKE} {n}\n" for n in range(100_000)]
    with command(networks, "--db", db) as (api, process, _):
        assert "--port" in cli("serve", "--fast", "--port", api.base_url.port, "--db", db)[0]
        api.follow(api.upload("".join(lines), "a.txt"), until=lambda job: job["read"])
        process.kill()
    with closing(sqlite3.connect(db)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        database.execute("INSERT INTO words (words, rank) VALUES ('integrity-check', 1)")

    (tmp_path / "targets.txt").write_text("Espresso, coffee")
    with command(networks, "--db", db, "--targets", tmp_path / "targets.txt") as served:
        api, process, output = served
        kept = api.read("posts")["total"]
        assert 0 < kept < len(lines) and f"{kept:,} stored posts" in output
        assert api.read("jobs")[0]["state"] == "stopped"
        assert not list(tmp_path.glob(".posts.db.uploads/*"))
        assert api.follow(api.upload("".join(lines[: kept + 50]), "a.txt"))["added"] == 50
        assert api.counts()["Espresso"] == (kept + 50, 0)
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (0, "")
