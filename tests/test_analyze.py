import csv
import gzip
import io
import json
import sys

import pytest

from objsent import Tally, aggregate
from objsent.aggregation.aggregate import Aggregator
from objsent.cli.outputs import open_outputs
from objsent.labels.files import read_labels
from tests.conftest import ROOT, post
from tests.test_sources import jsonl, parquet, workbook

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


def test_a_method_explains_a_text_word_by_word(cli):
    _, output = cli("analyze", "--method", "tom", "--text", "The tea was not good")
    _, header, term, *_ = output.splitlines()
    assert "Weight" in header
    assert "good" in term
    assert output.split()[-1] == "negative"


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
    aggregator.add(post("=cmd() is +great", ("=cmd()", "positive", "+great")), group="=sum()")
    with open_outputs(tmp_path, "any") as outputs:
        outputs.write_tally(aggregator.tally)
        outputs.write_report(aggregator.tally, "", "")
        outputs.publish()
    row = read_csv(tmp_path / "groups.csv")[1]
    assert (row["object"], row["group"]) == ("'=cmd()", "'=sum()")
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
        ([EXAMPLE, "--by", "town"], "no column 'town'. Found: 'id'"),
        ([EXAMPLE, "--date-order", "ydm"], "--date-order is dmy"),
        ([EXAMPLE, "--method", "magic"], "Unknown method"),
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


def as_csv(rows, **dialect):
    csv.writer(table := io.StringIO(), **dialect).writerows([rows[0], *map(dict.values, rows)])
    return table.getvalue()


def as_archive(rows):
    tweets = [
        {"tweet": {**row, "id_str": row["id"], "text": row["text"].replace("&", "&amp;")}}
        for row in rows
    ]
    return f"window.YTD.tweets.part0 = {json.dumps(tweets, indent=2)}".encode()


FORMS = {
    "a.csv": lambda rows: f"Export\n\n{as_csv(rows, delimiter=';')}".encode("utf-16"),
    "a.tsv.gz": lambda rows: gzip.compress(as_csv(rows, delimiter="\t").encode()),
    "a.xlsx": lambda rows: workbook(Posts=[list(rows[0]), *(list(r.values()) for r in rows)]),
    "a.json": lambda rows: json.dumps(rows, indent=2).encode(),
    "a.jsonl": lambda rows: jsonl(*rows).encode(),
    "a.parquet": lambda rows: parquet(**{name: [row[name] for row in rows] for name in rows[0]}),
    "twarc.jsonl": lambda rows: jsonl(*({"data": [row], "meta": {}} for row in rows)).encode(),
    "tweets.js": as_archive,
    "-": lambda rows: as_csv(rows).encode(),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_of_input_gives_what_the_clean_file_does(cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(content := FORMS[name](read_csv(EXAMPLE)))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    for source, out in ((EXAMPLE, "clean"), (name, "other")):
        assert not cli("analyze", source, "--fast", "--by", "branch", "--out", out)[0]
    for file in ("objects.csv", "groups.csv", "posts.jsonl", "tally.json"):
        assert (tmp_path / "other" / file).read_bytes() == (tmp_path / "clean" / file).read_bytes()


def test_posts_in_another_language_and_blanks_are_counted_but_not_scored(cli, tmp_path):
    (file := tmp_path / "a.csv").write_text("text,lang\nI love tea,en\nI hate tea,es\n ,en\n")
    _, table = cli("analyze", file, "--fast", "--out", tmp_path)
    assert "3 posts: 0 set aside as repeats, 1 in another language, 1 blank" in table
    assert read_jsonl(tmp_path / "posts.jsonl")[1] == {
        **{"id": 3, "text": "I hate tea", "lang": "es"},
        **{"polarity": None, "opinions": []},
    }
    assert "opinions" not in list(read_labels(tmp_path / "posts.jsonl"))[1]
    assert Tally.load(tmp_path / "tally.json")["tea"].negative == 0
    cli("analyze", file, "--fast", "--out", tmp_path, "--any-language")
    assert Tally.load(tmp_path / "tally.json")["tea"].negative == 1
    file.write_text("text,lang\nOdio el té,es\n", encoding="utf-8")
    assert "Choose a language with --lang" in cli("analyze", file, "--fast")[0]


def test_groups_dates_and_concepts_reach_the_tally(cli, tmp_path):
    rows = ["I love the tea;Quay;2024-01-01", "I love the coffee;Quay;", "I hate tea;quay ;"]
    (file := tmp_path / "a.csv").write_text("\n".join(["text;shop;date", *rows]))
    (ontology := tmp_path / "o.toml").write_text('[concepts]\ndrinks = ["tea", "coffee"]')
    cli("analyze", file, "--fast", "--by", "shop", "--ontology", ontology, "--out", tmp_path)
    tally = Tally.load(tmp_path / "tally.json")
    assert (tally.groups, tally.periods) == ({"Quay": 3}, {"2024-01-01T00": 1})
    assert (tally["drinks"].positive, tally["drinks"].negative) == (2, 1)
    assert "a.csv" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert str(tmp_path) not in (tmp_path / "report.html").read_text(encoding="utf-8")

    file.write_text("text,shop\n" + "".join(f"tea,{n}\n" for n in range(1001)))
    assert "at most 1,000" in cli("analyze", file, "--by", "shop")[0]


def test_long_posts_of_other_polarity_are_no_copies(cli, tmp_path):
    start = "We went to the place on the corner at noon on Monday and it was"
    (file := tmp_path / "a.txt").write_text(f"{start} wonderful\n{start} awful\n{start} awful!\n")
    assert "3 posts: 1 set aside" in cli("analyze", file, "--method", "lexicon")[1]


@pytest.mark.parametrize(("id_", "repeats"), [(None, 0), (float("nan"), 0), (0, 1)])
def test_a_missing_id_does_not_make_two_posts_one(fast, id_, repeats):
    assert aggregate([(fast("Great tea"), {"id": id_})] * 2).repeats == repeats


def test_a_pipeline_without_objects_gives_totals_and_leaves_no_stale_report(cli, tmp_path):
    (file := tmp_path / "a.txt").write_text("What a wonderful day\nAwful\nA terrible mess\n")
    (tmp_path / "groups.csv").write_text("the user's own")
    cli("analyze", file, "--fast", "--out", tmp_path)
    _, table = cli("analyze", file, "--method", "lexicon", "--out", tmp_path)
    assert "1 (33%) 2 (67%)" in " ".join(table.split())
    [totals] = read_csv(tmp_path / "polarity.csv")
    assert (totals["posts"], totals["positive"], totals["negative"]) == ("3", "1", "2")
    assert not (tmp_path / "report.html").exists()
    assert (tmp_path / "groups.csv").read_text() == "the user's own"
