import json

import pytest
from spacy.tokens import DocBin, Span

from objsent import InputError
from objsent.labels.alignment import align
from objsent.labels.files import read_labels
from objsent.scoring import score_posts
from tests.conftest import blank, post

TEXT = "Good battery life , awful screen"
OBJECTS = [("battery life", 5, 17, "positive"), ("screen", 26, 32, "negative")]
FORMATS = {
    "a.jsonl": json.dumps(post(TEXT, ("battery life", "positive"), ("screen", "negative"))),
    "by-hand.jsonl": json.dumps(
        {
            "text": TEXT,
            "opinions": [
                {"object": "battery life", "polarity": "Positive", "words": ["Good"]},
                {"start": 26, "end": 32, "polarity": "negative", "words": None},
            ],
        }
    ),
    "a.tsv": "Good\tPositive\nbattery\tObject\nlife\tObject\n,\tOther\n"
    "awful\tNegative\nscreen\tObject",
    "a.txt": "\ufefftoken\tlabel\r\nGood B-positive\r\nbattery B-OBJECT\r\nlife I-OBJECT\r\n, O\r\n"
    "awful B-negative\r\nscreen B-OBJECT\r\n\r\n\r\n",
    "2014.xml": f"""<sentences><sentence><text>{TEXT}</text><aspectTerms>
        <aspectTerm term="battery life" polarity="positive" from="5" to="17"/>
        <aspectTerm term="screen" polarity="negative" from="26" to="32"/>
        </aspectTerms></sentence></sentences>""",
    "2016.xml": f"""<Reviews><Review><sentences><sentence><text>{TEXT}</text><Opinions>
        <Opinion target="battery life" category="A" polarity="positive" from="5" to="17"/>
        <Opinion target="battery life" category="B" polarity="positive" from="5" to="17"/>
        <Opinion target="NULL" polarity="positive" from="0" to="0"/>
        <Opinion target="screen" polarity="negative" from="26" to="32"/>
        </Opinions></sentence></sentences></Review></Reviews>""",
}


def objects_in(path):
    [record] = read_labels(path)
    assert record["text"] == TEXT
    return [(o["object"], o["start"], o["end"], o["polarity"]) for o in record["opinions"]]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_objects(tmp_path, name):
    (tmp_path / name).write_text(FORMATS[name], encoding="utf-8", newline="")
    assert objects_in(tmp_path / name) == OBJECTS


def test_a_docbin_leaves_opinion_words_unknown(tmp_path):
    doc = blank()(TEXT)
    doc.spans["objects"] = [Span(doc, 1, 3, "positive"), Span(doc, 5, 6, "negative")]
    DocBin(docs=[doc]).to_disk(path := tmp_path / "a.spacy")
    assert objects_in(path) == OBJECTS
    assert "words" not in next(read_labels(path))["opinions"][0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a", "polarity": "good"}', "line 1: .*positive, negative, neutral"),
        ("a.jsonl", '\n{"text": "a a", "opinions": [{"object": "a"}]}', "line 2: .*2 times"),
        ("a.jsonl", '{"text": "a", "opinions": [{"start": 0, "end": 9}]}', "not offsets"),
        ("a.tsv", "a\tObject\nb\tThing\n", "line 2: expected a token"),
        ("a.xml", "<sentences><sentence>", "not valid XML"),
        ("a.spacy", "text", "not a spaCy DocBin"),
    ],
)
def test_broken_labels_say_where(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        list(read_labels(tmp_path / name))


def test_spans_that_fail_to_align_are_counted_and_become_unknown():
    glued = post(
        "Loved the #pasta/risotto,hated the wine.",
        ("pasta", "positive", "Loved"),
        ("risotto", "positive", "Love"),
        ("win", "negative"),
    )
    moved = post("Nice tea", ("tea", "positive"))
    moved["opinions"][0].update(start=0, end=4)
    alignment = align(blank(), [glued, moved])
    assert "6 spans, 3 failed to align" in alignment.report()
    kept = alignment.posts[0]
    assert [(o["object"], "words" in o) for o in kept["opinions"]] == [
        ("pasta", True),
        ("risotto", False),
    ]
    assert kept["partial"]


def test_scores():
    text = "@acme has a good battery life and a bad screen"
    gold = post(
        text,
        ("@acme", "positive"),
        ("battery life", "positive", "good"),
        ("screen", "negative", "bad"),
    )
    guess = post(
        text,
        ("acme", "positive"),
        ("battery", "positive", "good"),
        ("life", "positive"),
        ("screen", "positive"),
    )
    scores = score_posts([(gold, guess)])
    assert scores["object_f"] == pytest.approx(2 * 1 / 7)
    assert scores["overlap_f"] == pytest.approx(2 * 2 / 7)
    assert scores["words_f"] == pytest.approx(2 * 1 / 3)
    assert (scores["triplet_f"], scores["post_recall"]) == (0, None)
