"""What each feature and data lever adds on dev, in short runs of the fast config, untaught."""

import tempfile
from pathlib import Path
from typing import Any

import typer
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config

from corpus.benchmarks import objects
from objsent.labels.files import read_labels

_FEATURES = "components.objsent_tagger.model.features"
_SHARES = "corpora.train.shares"
_WORD_FEATURES = ["shape", "shifters", "lexicon"]
_BASE = {
    _FEATURES: _WORD_FEATURES,
    _SHARES: {"posts": 1},
    "components.objsent_tagger.model.encoder.width": 128,
    "training.optimizer.learn_rate.warmup_steps": 100,
}
_VARIANTS: dict[str, dict[str, Any]] = {
    "base": {},
    "another seed": {"system.seed": 1},
    "no shifters or lexicon": {_FEATURES: ["shape"]},
    "POS": {_FEATURES: [*_WORD_FEATURES, "pos"]},
    "TF-IDF": {_FEATURES: [*_WORD_FEATURES, "tfidf"]},
    "swapped and flipped": {_SHARES: {"posts": 0.75, "swapped": 0.15, "flipped": 0.1}},
}
_POS_PIPES = ["tok2vec", "tagger", "attribute_ruler"]


def main(corpus: Path, steps: int = 600, parser: str = "en_core_web_sm") -> None:
    dev = {name: list(read_labels(corpus / "dev" / f"{name}.jsonl")) for name in ("posts", "mixed")}
    run = {"paths.corpus": str(corpus), "training.max_steps": steps}
    run["training.eval_frequency"] = steps + 1
    for name, variant in _VARIANTS.items():
        config = load_config(Path("configs/fast.cfg"), run | _BASE | variant)
        if name == "POS":
            config["components"] |= {pipe: {"source": parser} for pipe in _POS_PIPES}
            config["nlp"]["pipeline"][:0] = _POS_PIPES
            config["training"]["annotating_components"][:0] = _POS_PIPES
            config["training"]["frozen_components"] = _POS_PIPES
        with tempfile.TemporaryFile("w") as log:
            nlp, _ = train(init_nlp(config), stdout=log)
        scores = (f"{part} {100 * objects(nlp, dev[part])['object_f']:.1f}" for part in dev)
        print(f"{name}: {', '.join(scores)}", flush=True)


if __name__ == "__main__":
    typer.run(main)
