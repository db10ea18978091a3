import csv
import json

import pytest

from objsent import Tally
from objsent.aggregation.aggregate import Aggregator
from objsent.cli.outputs import write_tally
from tests.conftest import ROOT, post

EXAMPLE = ROOT / "examples/posts.csv"


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("options", [[], ["--fast"]])
def test_the_example_file(cli, tmp_path, options):
    status, table = cli("analyze", EXAMPLE, "--out", tmp_path, *options)
    assert not status
    assert table.index("coffee") < table.index("wifi")
    assert "36 posts by 36 authors: 1 set aside as repeats" in table

    objects = read_csv(tmp_path / "objects.csv")
    assert list(objects[0])[:5] == ["object", "positive", "negative", "score", "level"]
    assert (objects[0]["object"], objects[-1]["object"]) == ("coffee", "wifi")
    assert len(objects) == len(Tally.load(tmp_path / "tally.json"))

    posts = read_jsonl(tmp_path / "posts.jsonl")
    assert [(p["id"], p["text"]) for p in posts] == [
        (r["id"], r["text"]) for r in read_csv(EXAMPLE)
    ]
    assert list(posts[0]) == ["id", "text", "polarity", "opinions"]
    assert list(posts[0]["opinions"][0]) == [
        "object",
        "start",
        "end",
        "polarity",
        "confidence",
        "words",
    ]


def test_one_text(cli):
    status, output = cli("analyze", "--text", "I do not like rain, but I love the sunshine.")
    rows = [line.split()[:2] for line in output.splitlines()]
    assert not status
    assert ["rain", "negative"] in rows
    assert ["sunshine", "positive"] in rows


def test_several_files_keep_every_post_in_order(cli, tmp_path):
    (one := tmp_path / "a.txt").write_text("Great tea\u2028indeed\n", encoding="utf-8")
    (two := tmp_path / "b.jsonl").write_text('{"id": 7, "text": null}\n{"text": "Awful tea"}\n')
    cli("analyze", one, two, "--out", tmp_path / "out", "--fast")
    posts = read_jsonl(tmp_path / "out/posts.jsonl")
    assert [(p["id"], p["text"]) for p in posts] == [
        (f"{one}:1", "Great tea\u2028indeed"),
        (7, ""),
        (f"{two}:2", "Awful tea"),
    ]


def test_targets_show_the_share_of_mentions_with_an_opinion(cli, tmp_path):
    (targets := tmp_path / "targets.txt").write_text("Harbor Lane\nBean Barn\n")
    _, table = cli("analyze", EXAMPLE, "--targets", targets, "--out", tmp_path / "out")
    [row] = [row for row in read_csv(tmp_path / "out/objects.csv") if row["kind"] == "target"]
    assert (row["object"], row["mentions"]) == ("Harbor Lane", "7")
    assert 0 < int(row["neutral"]) < 7
    assert f"{7 - int(row['neutral'])}/7" in table
    assert "Never mentioned: Bean Barn" in table


def test_users_text_stays_text(cli, tmp_path):
    aggregator = Aggregator("en")
    aggregator.add(post("=cmd() is +great", ("=cmd()", "positive", "+great")))
    write_tally(tmp_path, aggregator.tally)
    [row] = read_csv(tmp_path / "objects.csv")
    assert all(
        row[c].startswith("'") for c in ("object", "key", "positive_reasons", "positive_example")
    )

    (targets := tmp_path / "targets.json").write_text(json.dumps(["[/bold]\x1bc"]))
    status, output = cli("analyze", "--text", "I love [/bold]\x1bc", "--targets", targets, "--fast")
    assert not status
    assert "[/bold]" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "missing.csv does not exist"),
        ([], "either files or a text"),
        ([EXAMPLE, "--text-column", "body"], "posts.csv, line 1: no column 'body'"),
        ([EXAMPLE, "--lang", "xx"], "No pipeline is installed for the language 'xx'"),
        ([EXAMPLE, "--model", "nowhere"], "neither an installed pipeline nor a folder"),
        ([EXAMPLE, "--out", EXAMPLE], "is a file"),
    ],
)
def test_mistakes_get_one_message(cli, arguments, message):
    status, output = cli("analyze", *arguments)
    assert message in status
    assert "\n" not in status
    assert not output


def test_a_failed_run_loses_nothing(cli, tmp_path):
    cli("analyze", EXAMPLE, "--out", tmp_path, "--fast")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _ = cli("analyze", tmp_path / "posts.jsonl", "--out", tmp_path, "--fast")
    assert "would overwrite" in status
    (broken := tmp_path.parent / "broken.csv").write_text("id,text\n1,fine\n2,good,bad\n")
    status, _ = cli("analyze", broken, "--out", tmp_path, "--fast")
    assert "broken.csv, line 3" in status
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
