"""The shipped Spanish pipelines, as users call them. None of these texts was trained on."""

import json
import unicodedata

import pytest
import spacy
from spacy.tokens import DocBin

import objsent
from tests.conftest import ROOT, signed
from tests.test_pipeline import is_right, results

pytest.importorskip("objsent_es", reason="needs `pip install ./pipelines/es`")

REPORTS = [json.loads(line) for line in (ROOT / "tests/data/reports-es.jsonl").open("rb")]
MIXED = "Odio la lluvia, pero me encanta el sol."


@pytest.fixture(scope="module")
def es():
    return spacy.load("objsent_es")


@pytest.fixture(scope="module", params=[False, True], ids=["default", "fast"])
def spanish(request):
    return objsent.load("es", fast=request.param)


def test_objects_opinion_words_and_polarity(spanish):
    doc = spanish(MIXED)
    assert signed(doc) == [("lluvia", "negative"), ("sol", "positive")]
    assert [words.text for words in doc._.objsent.opinions[0].words] == ["Odio"]
    assert spanish("Qué película tan horrible")._.objsent.polarity == "negative"


def test_nine_in_ten_reported_cases_come_out_right(es):
    wrong = [case["text"] for case in REPORTS if not is_right(es, case)]
    assert len(wrong) <= len(REPORTS) / 10, wrong


def test_decomposed_accents_change_nothing_but_offsets(spanish):
    text = "El café de México es buenísimo, pero la conexión es pésima."
    composed, decomposed = (spanish(unicodedata.normalize(form, text)) for form in ("NFC", "NFD"))
    assert composed.cats == decomposed.cats
    assert signed(composed) == [(unicodedata.normalize("NFC", o), p) for o, p in signed(decomposed)]


def test_a_tally_ignores_case_and_accents_but_not_the_tilde(es):
    texts = ["La batería es pésima.", "la bateria es pesima", "LA BATERÍA ES HORRIBLE"]
    tally = objsent.aggregate(es.pipe([*texts, "La campaña es genial.", "La campana es horrible."]))
    assert tally["batería"].negative == 3
    assert (tally["campaña"].level, tally["campana"].level) == ("very positive", "very negative")


def test_named_targets():
    nlp = objsent.load("es", targets={"Renfe": ["@Renfe"], "Iberia": []})
    doc = nlp("Odio a @Renfe, siempre llega tarde")
    assert [(o.target, o.polarity) for o in doc._.objsent.opinions] == [("Renfe", "negative")]
    assert signed(nlp("Iberia vuela los martes a Lima")) == [("Iberia", "neutral")]


def test_results_survive_docbin(es):
    docs = [es(MIXED)]
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    assert results(DocBin().from_bytes(stored).get_docs(spacy.blank("es").vocab)) == results(docs)


def test_english_and_spanish_run_side_by_side(nlp):
    english = "I hate the rain, but I love the sun."
    alone = results([nlp(english)])
    spanish = objsent.load("es")(MIXED)
    assert results([nlp(english)]) == alone
    assert signed(spanish) == [("lluvia", "negative"), ("sol", "positive")]
    assert spanish._.objsent.lexicon_matches[0].entry == "odio"


def test_the_command_ranks_spanish_objects(cli, tmp_path):
    (path := tmp_path / "posts.txt").write_text(f"{MIXED}\nEl sol es una maravilla\n", "utf-8")
    status, _ = cli("analyze", path, "--lang", "es", "--out", tmp_path / "out")
    assert (status, objsent.Tally.load(tmp_path / "out/tally.json")["sol"].positive) == (0, 2)
