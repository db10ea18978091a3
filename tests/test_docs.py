"""Every `python` and `sh` block of the docs runs, in order, page by page."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

from tests.conftest import ROOT, need_training

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# Blocks that need an extra, or the Spanish pipelines.
NEEDS = {
    "objsent train": "gensim",
    ".fit(": "gensim",
    "lexicon expand": "simplemma",
    "lexicon fit": "scipy",
    "pandas": "pandas",
    "objsent_es": "objsent_es",
}


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {}
    for language, code in blocks(page):
        if "finetune" in code:
            need_training()
        for mark, module in NEEDS.items():
            if mark in code:
                pytest.importorskip(module)
        if 'nlp = spacy.load("en_core_web_sm")' in code and not spacy.util.is_package(
            "en_core_web_sm"
        ):
            pytest.skip("needs en_core_web_sm")
        if language == "python":
            exec(code, names)
        else:
            subprocess.run(["sh", "-ec", code], check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        text = (page.parent / (target or page.name)).read_bytes().decode(errors="replace")
        headings = [
            h.lower().replace(" ", "-") for h in re.findall(r"^#+ (.*)", text, re.MULTILINE)
        ]
        assert not anchor or anchor in headings, f"{target}#{anchor}"
