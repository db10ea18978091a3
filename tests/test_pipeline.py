"""The shipped pipelines, as users call them. None of these texts was trained on."""

import json
import pickle
import random

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

import objsent
from tests.conftest import ROOT, python, signed

REPORTS = [json.loads(line) for line in (ROOT / "tests/data/reports.jsonl").open(encoding="utf-8")]
PAPER = {
    "I do not like rain, but I like the sunshine.": {"rain": "negative", "sunshine": "positive"},
    "I like rain, and I like the sunshine.": {"rain": "positive", "sunshine": "positive"},
    "Sunshine is lovely, but the wind is uncomfortable.": {
        "Sunshine": "positive",
        "wind": "negative",
    },
    "The rain is sad, and the sunshine is also sad.": {"rain": "negative", "sunshine": "negative"},
    "Sunshine is good for me.": {"Sunshine": "positive"},
}
FILLER = "We then walked on for a while and talked about what to do next. "
TEXTS = [*PAPER, "", "The blender is fine, I guess.", FILLER * 30 + "The zipper is flimsy.", "🙂"]


def results(docs):
    return [(doc._.objsent.record, {k: round(v, 4) for k, v in doc.cats.items()}) for doc in docs]


def is_right(nlp, case):
    doc = nlp(case["text"])
    found = [
        [span.start_char + span.text.startswith("#"), span.end_char, span.label_]
        for span in doc.spans["objects"]
    ]
    return found == case["objects"] and case.get("post") in (None, doc._.objsent.polarity)


def test_the_headline_example(shipped):
    doc = shipped("I do not like rain, but I love the sunshine.")
    assert [(s.text, s.label_) for s in doc.spans["objects"]] == signed(doc)
    assert signed(doc) == [("rain", "negative"), ("sunshine", "positive")]
    rain, sunshine = doc._.objsent.opinions
    assert rain.words[0].text.endswith("not like")
    assert [words.text for words in sunshine.words] == ["love"]
    assert 0.5 < rain.confidence <= 1
    assert sum(doc.cats.values()) == pytest.approx(1)
    assert doc._.objsent.tally["rain"].negative == 1


@pytest.mark.parametrize("text", PAPER)
def test_the_papers_tweets(nlp, text):
    assert dict(signed(nlp(text))) == PAPER[text]


def test_nine_in_ten_reported_cases_come_out_right(nlp):
    wrong = [case["text"] for case in REPORTS if not is_right(nlp, case)]
    assert len(wrong) <= len(REPORTS) / 10, wrong


@pytest.mark.parametrize("text", ["", " ", " \n\t\u200b", "https://example.org"])
def test_a_text_without_words_is_neutral(shipped, text):
    doc = shipped(text)
    assert (doc.text, signed(doc), doc._.objsent.polarity) == (text, [], "neutral")


def test_emoji_alone_give_polarity_and_no_object(nlp):
    for text, polarity in (("☹️😞☹", "negative"), ("😍😍", "positive")):
        doc = nlp(text)
        assert (doc.text, signed(doc), doc._.objsent.polarity) == (text, [], polarity)


def test_nothing_of_a_long_text_is_cut_off(shipped):
    half = FILLER * 800
    doc = shipped(
        f"The mattress is wonderful. {half}I hate the pillow. {half}The shower is terrible."
    )
    assert len(doc.text) > 100_000
    assert signed(doc) == [("mattress", "positive"), ("pillow", "negative"), ("shower", "negative")]


def test_a_run_on_text_is_read_across_every_cut(nlp):
    for count in range(45, 75, 3):
        words = (FILLER.replace(".", "").lower() * 8).split()
        text = " ".join([*words[:count], "and the battery life is terrible and", *words[:40]])
        assert ("battery life", "negative") in signed(nlp(text)), count


@pytest.mark.parametrize("unit", ["😀", "a", "!", "#", "🇺", "é\u0301 ", "www."])
def test_long_junk_is_kept_whole(fast, unit):
    text = unit * (100_000 // len(unit))
    assert fast(text).text == text


@given(
    st.lists(st.sampled_from([*PAPER, "\r\n", "  ", "👩‍👩‍👧", "&amp;", "é"]) | st.text(max_size=8))
)
def test_offsets_always_hold_the_object(fast, parts):
    text = "".join(parts)
    record = fast(text)._.objsent.record
    assert record["text"] == text
    for opinion in record["opinions"]:
        assert text[opinion["start"] : opinion["end"]] == opinion["object"]
        assert opinion["object"] == opinion["object"].strip()
        assert all(text[w["start"] : w["end"]] == w["text"] for w in opinion["words"])


def test_results_do_not_depend_on_batch_order_or_neighbours(shipped):
    alone = dict(zip(TEXTS, results(map(shipped, TEXTS)), strict=True))
    for batch_size in (1, 3, 128):
        texts = random.Random(batch_size).choices(TEXTS, k=25)
        assert results(shipped.pipe(texts, batch_size=batch_size)) == [alone[t] for t in texts]


@pytest.mark.parametrize("batch_size", [1, 7, 128])
def test_each_result_belongs_to_its_post(nlp, batch_size):
    signs = ["positive" if i % 3 else "negative" for i in range(300)]
    texts = [f"Order {i}: the lamp is {'great' if i % 3 else 'awful'}." for i in range(300)]
    docs = list(nlp.pipe(texts, batch_size=batch_size))
    assert [signed(doc) for doc in docs] == [[("lamp", sign)] for sign in signs]
    lamp = objsent.aggregate(docs)["lamp"]
    assert (lamp.positive, lamp.negative) == (200, 100)


def test_identical_short_posts_each_count(nlp):
    texts = ["Brilliant kettle.", "Brilliant kettle.", "", "Horrible toaster.", "Brilliant kettle."]
    tally = objsent.aggregate(nlp.pipe(texts))
    assert (tally.posts, tally["kettle"].positive, tally["toaster"].negative) == (5, 3, 1)


@pytest.mark.parametrize("store_user_data", [True, False])
def test_results_survive_docbin(shipped, store_user_data):
    docs = list(shipped.pipe(TEXTS))
    stored = DocBin(docs=docs, store_user_data=store_user_data).to_bytes()
    vocab = spacy.blank("en").vocab
    assert results(DocBin().from_bytes(stored).get_docs(vocab)) == results(docs)
    assert results(Doc(vocab).from_bytes(doc.to_bytes()) for doc in docs) == results(docs)


def test_a_pipeline_survives_disk_and_pickle(shipped, tmp_path):
    expected = results(shipped.pipe(TEXTS))
    shipped.to_disk(tmp_path)
    assert results(spacy.load(tmp_path).pipe(TEXTS)) == expected
    assert results(pickle.loads(pickle.dumps(shipped)).pipe(TEXTS)) == expected


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes_agree_with_one(tmp_path, method):
    (script := tmp_path / "run.py").write_text(f"""
import multiprocessing
import spacy
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy.load("objsent_en")
    texts = ["The tent is sturdy.", "", "The zipper is flimsy."]
    one = [doc._.objsent.record for doc in nlp.pipe(texts)]
    assert one == [doc._.objsent.record for doc in nlp.pipe(texts, n_process=2, batch_size=1)]
    print([[o["object"] for o in record["opinions"]] for record in one])
""")
    assert python(script, cwd=tmp_path).strip() == "[['tent'], [], ['zipper']]"


def test_results_do_not_depend_on_the_hash_seed(tmp_path):
    command = "from objsent.cli.app import main; main()"
    for seed in "012":
        arguments = ["analyze", "examples/posts.csv", "--out", tmp_path / seed]
        python(
            "-c",
            command,
            *arguments,
            PYTHONHASHSEED=seed,
        )
    for name in ("objects.csv", "posts.jsonl", "tally.json"):
        assert len({(tmp_path / seed / name).read_bytes() for seed in "012"}) == 1


def test_opinions_follow_edits_to_the_span_group(nlp):
    doc = nlp("The battery life is awful but I love the screen.")
    before = doc._.objsent.opinions[1].confidence
    doc.spans["objects"] = [span for span in doc.spans["objects"] if span.label_ == "positive"]
    [opinion] = doc._.objsent.opinions
    assert (opinion.object.text, opinion.confidence) == ("screen", before)
    assert [words.text for words in opinion.words] == ["love"]


def test_a_word_glued_to_a_link_stays_a_word(fast):
    doc = fast.make_doc("no bribeshttps://t.co/a #truthhttp://t.co/b")
    assert [token.text for token in doc] == [
        "no",
        "bribes",
        "https://t.co/a",
        "#truth",
        "http://t.co/b",
    ]


def test_onnx_runtime_sends_no_telemetry(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    code = """
import os, sys, spacy
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.addaudithook(watch)
spacy.load("objsent_en")("I love rain")
"""
    assert python("-c", code).split() == ["1"]


def test_a_tagger_saved_in_format_1_gives_the_same_results(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    spec = json.loads((path := tmp_path / "objsent_tagger/spec.json").read_bytes())
    del spec["calibration"]["post_lexicon"]
    path.write_text(json.dumps(spec | {"format_version": 1}))
    assert results(spacy.load(tmp_path).pipe(TEXTS)) == results(nlp.pipe(TEXTS))
