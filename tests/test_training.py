"""Training for real, on posts written for the project and a tiny encoder made here."""

import json
import random
from itertools import islice

import pytest
import spacy
import srsly

import objsent
from corpus.standoff import LABELS
from corpus.written import read_written
from objsent.locations import pipeline_folder
from objsent.scoring import score_posts
from objsent.training.augmentation import flip_polarity, join_posts, swap_objects
from tests.conftest import ROOT, need_training, post, signed

need_training()

WRITTEN = list(islice(read_written(LABELS / "en/written.txt"), 400))
ENCODER = "components.objsent_tagger.model.encoder"


def object_f1(nlp, posts):
    predicted = (doc._.objsent.record for doc in nlp.pipe(p["text"] for p in posts))
    return score_posts(zip(posts, predicted, strict=True))["object_f"]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    import transformers

    folder = tmp_path_factory.mktemp("encoder")
    pieces = pipeline_folder("objsent_en") / "objsent_tagger/pieces.json"
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(pieces), pad_token="[PAD]")
    tokenizer.model_max_length = 512
    tokenizer.save_pretrained(folder)
    transformers.set_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    transformers.BertModel(transformers.BertConfig(num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    return str(folder)


def settings(folder, config, encoder, posts, steps):
    for path in (folder / "train/posts.jsonl", folder / "dev/posts.jsonl"):
        path.parent.mkdir(exist_ok=True)
        srsly.write_jsonl(path, posts)
    name = "paths.transformer" if config == "trf" else f"{ENCODER}.name"
    return {
        name: encoder,
        "paths.corpus": str(folder),
        "corpora.train.shares": {"posts": 1},
        "training.batcher": {
            "@batchers": "spacy.batch_by_sequence.v1",
            "size": 8,
            "get_length": None,
        },
        "training.max_steps": steps,
        "training.eval_frequency": steps // 2,
        "training.optimizer.learn_rate.initial_rate": 5e-3 if config == "fast" else 1e-3,
        "training.optimizer.learn_rate.warmup_steps": 5,
    }


@pytest.mark.parametrize("config", ["default", "fast", "trf"])
def test_spacy_train_overfits_and_the_saved_pipeline_agrees(tmp_path, encoder, config):
    from spacy.cli.train import train

    from objsent.saving import save_pipeline
    from objsent.training.saving import export_tagger

    posts = WRITTEN[:8]
    overrides = settings(tmp_path, config, encoder, posts, 120)
    train(ROOT / f"configs/{config}.cfg", tmp_path / "run", overrides=overrides)
    trained = spacy.load(tmp_path / "run/model-last")
    assert object_f1(trained, posts) > 0.9

    export_tagger(trained)
    save_pipeline(trained, tmp_path / "saved")
    saved = spacy.load(tmp_path / "saved")
    assert saved.get_pipe("objsent_tagger").is_trainable == (config == "trf")
    assert object_f1(saved, posts) > 0.9
    assert saved.config["paths"]["train"] is None
    assert str(tmp_path) not in (tmp_path / "saved/config.cfg").read_text()
    assert [signed(doc) for doc in saved.pipe(["", " "])] == [[], []]
    assert len(saved("word " * 700)) == 700


def test_an_interrupted_run_resumes(tmp_path, encoder, monkeypatch, capsys):
    from objsent.training.resuming import train_or_resume
    from objsent.training.torch_runner import TorchRunner

    overrides = settings(tmp_path, "fast", encoder, WRITTEN[:8], 20)
    learn, calls = TorchRunner.learn, []

    def interrupt_once(*arguments):
        calls.append(None)
        if len(calls) == 13:
            raise KeyboardInterrupt
        return learn(*arguments)

    monkeypatch.setattr(TorchRunner, "learn", interrupt_once)
    arguments = (ROOT / "configs/fast.cfg", tmp_path / "run", overrides)
    with pytest.raises(KeyboardInterrupt):
        train_or_resume(*arguments, "data")
    for _ in range(2):
        train_or_resume(*arguments, "data")
    output = capsys.readouterr().out
    assert "Resuming after step 12 of 20" in output
    assert "already trained" in output
    assert len(calls) == 22
    train_or_resume(*arguments, "other data")
    assert len(calls) == 22 + 21


def test_a_student_learns_from_the_teachers_odds_alone(nlp, tmp_path, encoder):
    from spacy.cli.train import train

    from objsent.training.distillation import teach

    taught = list(teach(nlp, ({"text": p["text"]} for p in WRITTEN[:8])))
    only_odds = [{"text": p["text"], "teacher": p["teacher"]} for p in taught]
    overrides = settings(tmp_path, "fast", encoder, only_odds, 150)
    train(ROOT / "configs/fast.cfg", tmp_path / "run", overrides=overrides)
    assert object_f1(spacy.load(tmp_path / "run/model-last"), taught) > 0.85


@pytest.mark.parametrize("options", [[], ["--fast"]])
def test_fine_tuning_for_zero_steps_changes_nothing(cli, tmp_path, options):
    srsly.write_jsonl(labels := tmp_path / "labels.jsonl", WRITTEN)
    assert not cli("finetune", labels, "--out", tmp_path / "same", "--steps", 0, *options)[0]
    before = json.loads(cli("evaluate", labels, "--json", *options)[1])
    after = json.loads(cli("evaluate", labels, "--json", "--model", tmp_path / "same")[1])
    assert after["object_f"] == pytest.approx(before["object_f"], abs=0.005)


def test_corrected_output_teaches_a_new_word(cli, tmp_path):
    things = ["boots", "jacket", "tent", "stove", "lamp", "rope", "map", "kettle"]
    (raw := tmp_path / "raw.txt").write_text("".join(f"The {t} felt so zorby.\n" for t in things))
    cli("analyze", raw, "--out", tmp_path)
    corrected = [
        record | post(record["text"], (thing, "negative", "zorby"), polarity="negative")
        for record, thing in zip(srsly.read_jsonl(tmp_path / "posts.jsonl"), things, strict=True)
    ]
    srsly.write_jsonl(tmp_path / "posts.jsonl", corrected)
    status, output = cli("finetune", tmp_path / "posts.jsonl", "--out", tmp_path / "mine")
    assert not status
    assert "16 spans, 0 failed to align" in output
    tuned = objsent.load(model=tmp_path / "mine")
    assert signed(tuned("The pillow felt so zorby.")) == [("pillow", "negative")]
    assert signed(tuned("I love the pillow.")) == [("pillow", "positive")]
    assert "zorby" not in (tmp_path / "mine/vocab/strings.json").read_text(encoding="utf-8")


def test_fine_tuning_leaves_other_folders_alone(cli, tmp_path):
    srsly.write_jsonl(labels := tmp_path / "labels.jsonl", WRITTEN[:2])
    assert "something other than a pipeline" in cli("finetune", labels, "--out", tmp_path)[0]


@pytest.mark.parametrize("augment", [swap_objects, flip_polarity, join_posts])
def test_made_up_posts_keep_their_labels_in_place(augment):
    posts = list(augment(WRITTEN, random.Random(0)))
    assert len({p["text"] for p in posts} - {p["text"] for p in WRITTEN}) > 20
    for record in posts:
        for opinion in record["opinions"]:
            assert record["text"][opinion["start"] : opinion["end"]] == opinion["object"]
            assert all(record["text"][w["start"] : w["end"]] == w["text"] for w in opinion["words"])
