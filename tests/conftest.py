import os
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from hypothesis import settings

import objsent
from objsent.cli.app import main

ROOT = Path(__file__).parent.parent
POST_TOKENIZER = {"nlp.tokenizer.@tokenizers": "objsent.PostTokenizer.v1"}

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def nlp():
    return spacy.load("objsent_en")


@pytest.fixture(scope="session")
def fast():
    return objsent.load("en", fast=True)


@pytest.fixture(scope="session", params=["nlp", "fast"])
def shipped(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs `objsent` in this process; returns (exit status or error message, standard output)."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["objsent", *map(str, arguments)])
        monkeypatch.setenv("COLUMNS", "160")
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, capsys.readouterr().out

    return run


def signed(doc):
    return [(opinion.object.text, opinion.polarity) for opinion in doc._.objsent.opinions]


def blank(*components, **configs):
    """A pipeline of the named components, with `objsent_` left off."""
    pipeline = spacy.blank("en", config=POST_TOKENIZER)
    for name in components:
        pipeline.add_pipe(f"objsent_{name}", config=configs.get(name, {}))
    return pipeline


def post(text, *opinions, **fields):
    """A record from (object, polarity, *opinion words) tuples."""

    def stretch(name, words):
        return {name: words, "start": text.index(words), "end": text.index(words) + len(words)}

    records = [
        {**stretch("object", name), "polarity": sign, "words": [stretch("text", w) for w in words]}
        for name, sign, *words in opinions
    ]
    return {"text": text, "opinions": records, **fields}


def python(*arguments, cwd=ROOT, **environment):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def need_training():
    for module in ("torch", "torchcrf", "transformers", "onnx"):
        pytest.importorskip(module, reason="needs the train extra")
