import csv
import io
import json
import random
import shutil
from collections import Counter

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

import objsent
from objsent.classifiers.classes import CLASSES, with_band
from objsent.classifiers.forest import Forest
from objsent.classifiers.labels import label_meanings
from objsent.classifiers.linear import Linear
from objsent.classifiers.terms import Terms
from objsent.classifiers.views import Views
from objsent.classifiers.window import Window
from objsent.training.classifiers import classifier_pipeline
from tests.conftest import blank, python

pytest.importorskip("sklearn", reason="needs the classifiers extra")
pytest.importorskip("gensim", reason="needs the classifiers extra")

METHODS = ("hybrid-svm", "cluster-forest", "ensemble")
SMALL = {"cluster-forest": {"vector_size": 16, "words_per_cluster": 1, "trees": 20}}
WORDS = {
    "en": {
        "frame": "The {} was {} on {}",
        "things": "soup room bus film phone garden ticket coffee",
        "days": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
        "positive": "great wonderful excellent amazing",
        "negative": "awful terrible horrible disgusting",
        "neutral": "listed scheduled counted",
    },
    "es": {
        "frame": "La {} fue {} el {}",
        "things": "sopa casa mesa cena clase calle tienda silla",
        "days": "lunes martes miércoles jueves viernes sábado domingo",
        "positive": "excelente maravillosa genial buena",
        "negative": "horrible terrible pésima mala",
        "neutral": "anotada medida contada",
    },
}
PLAIN = ["The soup was wonderful on Friday", "The soup was terrible on Friday"]


def rows(count=240, classes=("positive", "negative", "neutral"), lang="en"):
    rng, words = random.Random(0), WORDS[lang]
    labels = [classes[index % len(classes)] for index in range(count)]
    parts = ([rng.choice(words[k].split()) for k in ("things", label, "days")] for label in labels)
    return [(words["frame"].format(*p), label) for p, label in zip(parts, labels, strict=True)]


def fitted(method, data=None, settings=None, **options):
    settings = SMALL.get(method, {}) | (settings or {})
    nlp, classifier = classifier_pipeline(method, settings=settings, **options)
    classifier.fit(nlp, *zip(*(data or rows()), strict=True))
    return nlp, classifier


def write(path, data, header=("text", "label")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *data])
    return path


def polarities(nlp, texts):
    return [doc._.objsent.polarity for doc in nlp.pipe(texts)]


@pytest.fixture(scope="module", params=METHODS)
def trained(request):
    return fitted(request.param)[0]


def test_each_method_learns_both_signs(trained):
    assert polarities(trained, PLAIN) == ["positive", "negative"]


def test_neutral_is_learned_and_is_the_answer_without_evidence(trained):
    texts = ["The soup was scheduled on Friday", "", " ", "zzyzx"]
    assert polarities(trained, texts) == ["neutral"] * 4


@given(
    st.lists(
        st.lists(st.sampled_from([*PLAIN, "not", "<b>", "😀", "#fail", "!"]) | st.text(max_size=5)),
        max_size=5,
    )
)
def test_odds_sum_to_one_and_ignore_the_batch(trained, posts):
    texts = list(map(" ".join, posts))
    for text, doc in zip(texts, trained.pipe(texts), strict=True):
        assert sum(doc.cats.values()) == pytest.approx(1)
        assert doc.cats == pytest.approx(trained(text).cats, abs=1e-9)


def test_html_tags_are_not_read(trained):
    tagged = trained('The soup was <b class="awful">great</b> <br />')
    words = Views([tagged]).words().keys
    assert words.tolist() == Views([trained("The soup was great")]).words().keys.tolist()


def test_words_between_angle_brackets_are_read():
    nlp = blank("normalizer", "shifters")
    marked, plain = (nlp(f"waited {a}an awful hour{b}") for a, b in (("<", " >"), ("", "")))
    assert Views([marked]).words().keys.tolist() == Views([plain]).words().keys.tolist()


def test_a_negated_word_is_another_term():
    data = rows(classes=("positive", "negative"))
    flipped = {"positive": "negative", "negative": "positive"}
    data += [(text.replace("was", "wasn't"), flipped[label]) for text, label in data]
    nlp, _ = fitted("hybrid-svm", data)
    assert polarities(nlp, ["It is great", "It is never great"]) == ["positive", "negative"]


@pytest.mark.parametrize("method", METHODS)
def test_training_is_repeatable(method):
    first, second = (fitted(method)[0](PLAIN[0]).cats for _ in range(2))
    assert first == second


@pytest.mark.parametrize("method", METHODS)
def test_spanish(method, cli, tmp_path):
    small = [f"--set={key}={value}" for key, value in SMALL.get(method, {}).items()]
    file = write(tmp_path / "es.csv", rows(lang="es"))
    options = ["--lang", "es", *small]
    assert cli("train", method, file, "--out", tmp_path / "es", *options)[0] == 0
    texts = ["La sopa fue buena el lunes", "La sopa fue horrible el lunes"]
    assert polarities(spacy.load(tmp_path / "es"), texts) == ["positive", "negative"]


def test_saved_pipelines_run_without_the_extra_or_pickle(tmp_path):
    expected = {}
    for method in METHODS:
        nlp, _ = fitted(method)
        nlp.to_disk(tmp_path / method)
        expected[method] = nlp(PLAIN[0]).cats
    program = f"""
import json, pickle, sys
sys.modules.update(dict.fromkeys(["sklearn", "gensim", "scipy", "torch"]))
import spacy
from spacy.util import registry
registry._entry_point_factories.get_all = dict  # spacy-transformers' need torch
import objsent.pipes.cluster_forest, objsent.pipes.ensemble, objsent.pipes.hybrid_svm
pickle.load = pickle.loads = None
print(json.dumps({{m: spacy.load(m)({PLAIN[0]!r}).cats for m in {METHODS}}}))
"""
    assert json.loads(python("-c", program, cwd=tmp_path)) == expected


def test_foreign_and_damaged_files_are_refused(tmp_path):
    nlp, classifier = fitted("cluster-forest")
    nlp.to_disk(tmp_path / "whole")

    def refusal(name, data):
        shutil.copytree(tmp_path / "whole", tmp_path / "copy", dirs_exist_ok=True)
        (tmp_path / "copy" / classifier.name / name).write_bytes(data)
        with pytest.raises(objsent.InputError) as error:
            spacy.load(tmp_path / "copy")
        return str(error.value)

    def archive(**arrays):
        np.savez(file := io.BytesIO(), **arrays)
        return file.getvalue()

    whole = classifier.dump()["arrays.npz"]
    arrays = dict(np.load(io.BytesIO(whole)))
    looped = arrays | {"forest.right": np.zeros_like(arrays["forest.right"])}
    assert "Upgrade objsent" in refusal("classifier.json", b'{"format": 2}')
    assert "damaged" in refusal("arrays.npz", whole[:200])
    assert "allow_pickle" in refusal("arrays.npz", archive(**{"a.b": np.array([{}])}))
    assert "loop" in refusal("arrays.npz", archive(**looped))
    from_leaves = arrays | {"forest.right": arrays["forest.right"] * (arrays["forest.least"] > 0)}
    assert "loop" in refusal("arrays.npz", archive(**from_leaves))


def test_it_replaces_the_polarity_of_a_shipped_pipeline_and_keeps_its_objects(cli, tmp_path):
    opposite = {"positive": "negative", "negative": "positive"}
    data = [(text, opposite[label]) for text, label in rows(classes=("positive", "negative"))]
    (tmp_path / "mine.csv").write_text("wonderful,-2\nterrible,2\n")
    options = ["--base", "objsent_en:fast", "--lexicon", tmp_path / "mine.csv"]
    file, out = write(tmp_path / "posts.csv", data), tmp_path / "model"
    assert cli("train", "ensemble", file, "--out", out, *options)[0] == 0
    doc = spacy.load(out)("The soup was wonderful")
    assert doc._.objsent.polarity == "negative"
    shipped = objsent.load(fast=True)(doc.text)
    assert doc._.objsent.record["opinions"] == shipped._.objsent.record["opinions"] != []


def test_a_trained_component_can_be_sourced(trained):
    nlp = blank("normalizer", "shifters", "lexicon")
    nlp.add_pipe(trained.pipe_names[-1], source=trained)
    assert nlp(PLAIN[1]).cats == trained(PLAIN[1]).cats


def test_a_tagger_turns_on_the_pos_view_and_the_adjective_filter(cli, tmp_path):
    if not spacy.util.is_package("en_core_web_sm"):
        pytest.skip("needs en_core_web_sm")
    file = write(tmp_path / "posts.csv", [*rows(90), ("I love you", "positive")])
    said = {
        (method, bool(base)): cli("train", method, file, "--out", tmp_path / method, *base)[1]
        for method in ("hybrid-svm", "ensemble")
        for base in ([], ["--base", "en_core_web_sm"])
    }
    assert "adjective filter did not run" in said["hybrid-svm", False]
    assert "adjective filter ran" in said["hybrid-svm", True]
    assert " 0 without an adjective" not in said["hybrid-svm", True]
    assert "POS view needs" in said["ensemble", False]
    assert "words with part of speech" in said["ensemble", True]
    nlp, original = spacy.load(tmp_path / "ensemble"), spacy.load("en_core_web_sm")
    assert polarities(nlp, [*PLAIN, ""]) == ["positive", "negative", "neutral"]
    assert nlp.vocab["cos"].norm_ == original.vocab["cos"].norm_ != "cos"
    with pytest.raises(objsent.InputError, match="part-of-speech tagger"):
        nlp(PLAIN[0], disable=["tagger", "attribute_ruler", "lemmatizer"])


def test_the_hybrid_leaves_out_retweets_and_repeats_and_reads_no_labels(cli, tmp_path):
    texts = sorted({text for text, _ in rows()})
    noise = [f"{texts[0]} http://a.co/1", f"@ann {texts[1]}!", "RT @bob: so good"]
    (file := tmp_path / "posts.txt").write_text("\n".join(texts + noise))
    status, said = cli("train", "hybrid-svm", file, "--out", tmp_path / "model")
    assert status == 0
    assert "left out 3 retweets or repeats" in said
    assert f"Learned from {len(texts)} posts" in said
    options = ["--set", "clue_filter=true"]
    assert (
        "without a lexicon word"
        in cli("train", "hybrid-svm", file, "--out", tmp_path / "model", *options)[1]
    )


def test_training_again_replaces_the_old_classifier_and_nothing_else(cli, tmp_path):
    file, out = write(tmp_path / "posts.csv", rows()), tmp_path / "model"
    assert cli("train", "hybrid-svm", file, "--out", out)[0] == 0
    (out / "mine").mkdir()
    assert cli("train", "ensemble", file, "--out", out, "--base", out)[0] == 0
    assert polarities(spacy.load(out), PLAIN) == ["positive", "negative"]
    assert (out / "mine").exists()
    assert not (out / "objsent_hybrid_svm").exists()


def test_the_hybrid_learns_words_that_its_lexicon_lacks(tmp_path):
    (lexicon := tmp_path / "mine.csv").write_text("great,2\nawful,-2\n")
    things = [f"{a} {b}" for a in WORDS["en"]["things"].split() for b in ("x", "y", "z")]
    data = [(f"{t} {w}", None) for t in things for w in ("great zesty", "awful soggy")]
    nlp, _ = fitted("hybrid-svm", data, lexicon=lexicon)
    assert polarities(nlp, ["zesty", "soggy"]) == ["positive", "negative"]


def test_the_window_follows_the_stream_whatever_the_batch_size():
    data = rows(classes=("positive", "negative"))
    still, _ = fitted("ensemble", data)
    nlp, ensemble = fitted("ensemble", data, {"window": 4})
    assert ensemble.depends_on_order
    assert not still.get_pipe("objsent_ensemble").depends_on_order
    # The text side knows only "awful", and the lexicon is swayed by the rest.
    probe = "awful zork love love best"
    assert nlp(probe)._.objsent_decided_by == "fallback"
    for liked, disliked in (("zork", "blip"), ("blip", "zork")):
        stream = [f"great {liked}", f"terrible {disliked}"] * 2 + [probe]
        answers = []
        for size in (1, 2, 100):
            *_, doc = nlp.pipe(stream, batch_size=size)
            assert doc._.objsent_decided_by == "window"
            answers.append(doc.cats)
        assert answers[0] == answers[1] == answers[2]
        assert doc._.objsent.polarity == ("positive" if liked == "zork" else "negative")
        assert list(still.pipe(stream))[-1].cats == still(probe).cats
    ensemble.clear_window()
    assert nlp(probe).cats == still(probe).cats


def test_neutral_posts_stay_neutral_with_the_window_on():
    data = rows()
    texts = [text for text, _ in data]
    off, on = (polarities(fitted("ensemble", data, {"window": n})[0], texts) for n in (0, 50))
    assert "neutral" in off
    assert {after for before, after in zip(off, on, strict=True) if before == "neutral"} == {
        "neutral"
    }


def test_the_window_forgets_all_but_its_last_posts():
    rng = random.Random(0)
    stream = [(rng.sample(range(60), 5), rng.random() < 0.7) for _ in range(50)]
    whole, last = Window(20), Window(20)
    for window, posts in ((whole, stream), (last, stream[30:])):
        for terms, is_positive in posts:
            window.add(terms, is_positive)
    assert [whole.log_odds(t) for t, _ in stream] == [last.log_odds(t) for t, _ in stream]


def test_a_word_of_every_post_sways_no_lopsided_window():
    window = Window(20)
    for index in range(20):
        window.add([99, index], index > 1)
    assert window.log_odds([99]) == pytest.approx(window.log_odds([]))
    assert window.log_odds([0]) < window.log_odds([]) < window.log_odds([5])


def test_naive_bayes_as_arrays_answers_as_scikit_learn_does():
    from sklearn.naive_bayes import MultinomialNB

    rng = np.random.default_rng(0)
    terms = Terms.of(50, np.arange(50).repeat(5), rng.integers(60, size=250, dtype=np.uint64))
    model = Linear.fit(bayes := MultinomialNB(), terms, rng.random(50) < 0.7)
    expected = bayes.predict_proba(terms.matrix(model.keys))[:, 1]
    assert model.probability(terms) == pytest.approx(expected, abs=1e-5)


def test_the_forest_votes_as_scikit_learn_does():
    from sklearn.ensemble import RandomForestClassifier

    rng = np.random.default_rng(0)
    counts = rng.poisson(0.4, (3000, 30)).astype(np.uint8)
    estimator = RandomForestClassifier(15, class_weight="balanced", random_state=0)
    forest = Forest.fit(estimator, counts[:400], rng.integers(3, size=400))
    assert forest.votes(counts) == pytest.approx(estimator.predict_proba(counts), abs=1e-6)


@given(st.lists(st.lists(st.integers(0, 3), max_size=6), min_size=1, max_size=4), st.integers(1, 3))
def test_ngrams_stay_within_their_post(posts, longest):
    owners = np.arange(len(posts)).repeat(list(map(len, posts)))
    keys = np.array([hash((word, 1)) % 2**63 for post in posts for word in post], np.uint64)
    found = Counter(Terms.of(len(posts), owners, keys).ngrams(longest).posts.tolist())
    for index, post in enumerate(posts):
        runs = {tuple(post[at : at + n + 1]) for at in range(len(post)) for n in range(longest)}
        assert found[index] == len(runs)


@given(st.integers(0, 1000), st.sampled_from([0.5, 0.6005, 0.9005]))
def test_the_band_makes_faint_posts_neutral(thousandths, band):
    positive = thousandths / 1000
    [odds] = with_band(np.array([[1 - positive, positive, 0]]), band)
    sign = "positive" if positive > 0.5 else "negative"
    best = max(("neutral", "negative", "positive"), key=lambda name: odds[CLASSES.index(name)])
    assert best == ("neutral" if max(positive, 1 - positive) <= band else sign)


@pytest.mark.parametrize(
    ("labels", "meant"),
    [
        ("Positive|NEG| neutral |pos.|+|-", "+-0++-"),
        ("positivo|Negativa|neutro|NEU", "+-00"),
        ("0|1", "-+"),
        ("0.0|1,0|positive", "-++"),
        ("−1|0|+1", "-0+"),
        ("0|2|4", "-0+"),
        ("1|2|3|4|5", "--0++"),
    ],
)
def test_labels_as_people_type_them(labels, meant):
    names = {"+": "positive", "-": "negative", "0": "neutral"}
    expected = {label: names[sign] for label, sign in zip(labels.split("|"), meant, strict=True)}
    assert label_meanings([*labels.split("|"), "", "NA", "NaN"], {}) == expected


@pytest.mark.parametrize(
    "labels", ["0|1|2", "1|2", "0|1|4", "0|0.5|1", "N|P", "pos|possible", "inf"]
)
def test_ambiguous_labels_are_refused(labels):
    with pytest.raises(objsent.InputError, match="--positive, --negative or --neutral"):
        label_meanings(labels.split("|"), {})


def test_a_dash_without_a_plus_is_no_label():
    assert label_meanings(["0", "1", "-"], {}) == {"0": "negative", "1": "positive"}
    assert label_meanings(["-"], {"negative": ["-"]}) == {"-": "negative"}


def test_explained_labels_overrule_the_usual_scale():
    given = {"positive": ["0"], "negative": ["1.0", "Bad"]}
    expected = {"0": "positive", "1": "negative", "bad": "negative"}
    assert label_meanings(expected, given) == expected
    with pytest.raises(objsent.InputError, match="'1'"):
        label_meanings(["0", "1"], {"positive": ["0"]})


def test_from_a_file_to_an_analysis(cli, tmp_path):
    codes = {"negative": 0, "neutral": 1, "positive": 2}
    data = [(text, codes[label]) for text, label in rows()] + [("Unlabelled", ""), ("", 2)]
    file, out = write(tmp_path / "posts.csv", data, ("Text", "Label")), tmp_path / "model"
    assert "'0', '1', '2'" in cli("train", "ensemble", file, "--out", out)[0]
    assert not out.exists()
    meanings = [f"--{name}={code}" for name, code in codes.items()]
    status, said = cli("train", "ensemble", file, "--out", out, *meanings)
    assert status == 0
    assert "without text: 1" in said
    assert "without a label: 1" in said
    assert "80 negative, 80 positive, 80 neutral" in said
    assert "Tuesday" not in (out / "vocab" / "strings.json").read_text()
    (tmp_path / "new.txt").write_text("\n".join(PLAIN))
    assert cli("analyze", tmp_path / "new.txt", "--model", out, "--out", tmp_path / "out")[0] == 0
    lines = (tmp_path / "out" / "posts.jsonl").read_text().splitlines()
    assert [json.loads(line)["polarity"] for line in lines] == ["positive", "negative"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (rows(12), "Too little to learn from: 4 positive and 4 negative"),
        (rows(classes=("positive", "neutral")), " 0 negative"),
        (rows(3) * 50, "1 positive and 1 negative posts, without repeats"),
        ([], "No posts"),
    ],
)
def test_too_little_data_is_refused(cli, tmp_path, method, data, message):
    file = write(tmp_path / "posts.csv", data)
    assert message in cli("train", method, file, "--out", tmp_path / "model")[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--set", "widow=3"], "ensemble has window=0"),
        (["--set", "window"], "KEY=VALUE"),
        (["--set", "window=-1"], "0 or more"),
        (["--set", "neutral_below=70"], "from 0.5 to below 1"),
        (["--label-column", "mood"], "--label-column"),
        (["--lexicon", "missing.csv"], "missing.csv"),
        (["--lexicon-format", "mpqa"], "with --lexicon"),
        (["--base", "objsent_en:fast", "--lang", "es"], "not for 'es'"),
        (["--out", "."], "something other than a pipeline"),
    ],
)
def test_bad_options_are_named(cli, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    file = write(tmp_path / "posts.csv", rows())
    assert message in cli("train", "ensemble", file, "--out", "model", *options)[0]


def test_misuse_in_python_is_named():
    nlp = blank("normalizer", "ensemble")
    with pytest.raises(objsent.InputError, match="learned nothing yet"):
        nlp("good")
    ensemble = nlp.get_pipe("objsent_ensemble")
    with pytest.raises(objsent.InputError, match="must come after"):
        ensemble.fit(nlp, ["good"], ["positive"])
    with pytest.raises(objsent.InputError, match="not 1"):
        ensemble.fit(nlp, ["good"], [1])
    with pytest.raises(objsent.InputError, match="needs objsent_lexicon before it"):
        fitted("ensemble")[0]("good", disable=["objsent_lexicon"])
