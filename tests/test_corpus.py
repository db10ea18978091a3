import functools
import hashlib
import json
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from corpus.build import build_corpus
from corpus.leaks import HeldOut
from corpus.standoff import LABELS, read_standoff, write_standoff
from corpus.text import clean, leak_key, text_hash
from corpus.written import parse_written, read_written
from tests.conftest import ROOT, post
from tests.test_pipeline import PAPER, REPORTS


def test_standoff_labels_hold_no_text_and_come_back_whole(tmp_path):
    record = post("Lovely weather", ("weather", "positive", "Lovely"), polarity="positive")
    write_standoff(path := tmp_path / "labels.jsonl", [("somewhere", record)])
    assert "weather" not in path.read_text()
    assert list(read_standoff(path, {text_hash(record["text"]): record["text"]})) == [record]


def test_inline_labels():
    expected = post("nice tea and cake", ("tea", "positive", "nice"), ("cake", "positive", "nice"))
    assert parse_written("p {nice|1,2} [tea|+1] and [cake|+2]") == expected | {
        "polarity": "positive"
    }


def test_a_post_keeps_its_key_across_corpora():
    assert clean(r"It\u2019s  \"A&amp;B\"") == 'It’s "A&B"'
    assert leak_key("@a It's GREAT http://t.co/1") == leak_key("it 's great , @user")


def test_no_written_post_is_a_test_case():
    cases = {leak_key(text) for text in [*PAPER, *(case["text"] for case in REPORTS)]} - {
        leak_key("")
    }
    assert not cases & {leak_key(p["text"]) for p in read_written(LABELS / "en/written.txt")}


def test_a_users_held_out_posts_are_in_no_training_file():
    own = list(read_written(LABELS / "en/written.txt"))[:200]
    corpus = build_corpus(None, own)
    keys = {
        split: {leak_key(p["text"]) for posts in sets.values() for p in posts}
        for split, sets in corpus.items()
    }
    assert all(keys.values())
    assert not keys["train"] & (keys["dev"] | keys["test"])


def test_every_asset_is_pinned():
    sources = json.loads((ROOT / "corpus/assets.json").read_bytes()).values()
    for file in (file for source in sources for file in source["files"]):
        assert any(len(part) == 40 for part in file["url"].split("/")), file["url"]
        assert len(file["sha256"]) == 64


@pytest.fixture
def server(tmp_path):
    (tmp_path / "good.txt").write_text("good")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_fetching_verifies_and_fails_loudly(server, tmp_path):
    pytest.importorskip("pooch", reason="needs the train extra")
    from corpus.assets import fetch_assets

    def fetch(name, content):
        digest = hashlib.sha256(content).hexdigest()
        file = {"path": f"en/{name}", "url": f"{server}/{name}", "sha256": digest}
        (tmp_path / "list.json").write_text(json.dumps({"set": {"files": [file]}}))
        fetch_assets(tmp_path / "assets", tmp_path / "list.json")

    with pytest.raises(SystemExit, match="404"):
        fetch("missing.txt", b"")
    with pytest.raises(SystemExit, match="does not match"):
        fetch("good.txt", b"other")
    fetch("good.txt", b"good")
    assert (tmp_path / "assets/en/good.txt").read_text() == "good"
    with pytest.raises(SystemExit, match="wrong checksum"):
        fetch("good.txt", b"other")


def test_near_copies_of_held_out_posts_are_removed():
    held_out = HeldOut([{"text": "@ana the new tram is late again and nobody tells us why http"}])
    assert {
        "text": "The new tram is late again, and nobody tells us why!! https://t.co/1"
    } in held_out
    assert {"text": "ugh the new tram is late again and nobody tells us why"} in held_out
    assert {"text": "the new tram is quiet and quick"} not in held_out
