import json

import pytest
import spacy

import objsent
from tests.conftest import blank, python, signed
from tests.test_pipeline import PAPER

needs_parser = pytest.mark.skipif(
    not spacy.util.is_package("en_core_web_sm"), reason="needs en_core_web_sm"
)


def with_components(*names):
    nlp = spacy.load("en_core_web_sm")
    for name in ("normalizer", "shifters", "lexicon", *names, "linker"):
        nlp.add_pipe(f"objsent_{name}")
    return nlp


@pytest.fixture(scope="module")
def rules():
    return with_components("rules")


@needs_parser
@pytest.mark.parametrize("text", PAPER)
def test_the_papers_examples_1_and_2(rules, text):
    assert dict(signed(rules(text))) == PAPER[text]


@needs_parser
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I have a nice bag.", [("bag", "positive")]),
        ("The phone is good at sound.", [("sound", "positive")]),
        ("I hate traffic and noise.", [("traffic", "negative"), ("noise", "negative")]),
        ("The battery life is not good.", [("battery life", "negative")]),
        ("I love it.", []),
    ],
)
def test_rules_r1_to_r4(rules, text, expected):
    assert signed(rules(text)) == expected


@needs_parser
def test_the_tagger_joins_someone_elses_pipeline():
    doc = with_components("tagger")("I love Paris but the hotel was filthy.")
    assert signed(doc) == [("Paris", "positive"), ("hotel", "negative")]
    assert [entity.text for entity in doc.ents] == ["Paris"]


@needs_parser
def test_the_workflow_step_writes_training_labels(tmp_path, cli):
    python("-m", "scripts.rules", "examples/posts.csv", tmp_path)
    status, output = cli(
        "evaluate", tmp_path / "labels.jsonl", "--model", tmp_path / "pipeline", "--json"
    )
    assert not status
    assert json.loads(output)["object_f"] == 1


def test_rules_without_a_parse_say_so():
    with pytest.raises(objsent.InputError, match="parser"):
        blank("normalizer", "shifters", "lexicon", "rules")("a nice bag")
