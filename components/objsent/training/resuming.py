"""`spacy train` that takes up an interrupted run from its last checkpoint."""

import json
import shutil
from pathlib import Path
from typing import Any

from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_LAST, train
from spacy.util import load_config

from objsent.pipes.tagger import FACTORY
from objsent.training.saving import tagger_of

_REWARM_STEPS = 50  # a checkpoint does not hold the optimizer's moments


def train_or_resume(
    config_path: Path, out: Path, overrides: dict[str, Any], inputs: str, use_gpu: int = -1
) -> None:
    """`inputs` identifies the training data. A checkpoint of other data or settings is not used."""
    config = load_config(config_path, overrides)
    identity = config.to_str() + inputs
    stamp, checkpoint = out / "run.txt", out / "resumed"
    if not stamp.is_file() or stamp.read_text(encoding="utf-8") != identity:
        for stale in (out / DIR_MODEL_LAST, checkpoint):
            shutil.rmtree(stale, ignore_errors=True)
        out.mkdir(parents=True, exist_ok=True)
        stamp.write_text(identity, encoding="utf-8")

    total = config.interpolate()["training"]["max_steps"]
    if _steps(out / DIR_MODEL_LAST) >= total:
        print(f"{out} is already trained.")
        return
    if _steps(out / DIR_MODEL_LAST):  # spaCy clears that folder when it starts
        shutil.rmtree(checkpoint, ignore_errors=True)
        (out / DIR_MODEL_LAST).rename(checkpoint)
    if done := _steps(checkpoint):
        print(f"Resuming after step {done:,} of {total:,}.")
        config = load_config(config_path, overrides | _remainder(config, checkpoint, done))
    nlp = init_nlp(config, use_gpu=use_gpu)
    tagger_of(nlp).spec.steps = done
    train(nlp, out, use_gpu=use_gpu)
    shutil.rmtree(checkpoint, ignore_errors=True)


def _steps(checkpoint: Path) -> int:
    """spaCy writes the vocabulary last, so a checkpoint whose vocabulary is older was cut short."""
    spec, last = checkpoint / FACTORY / "spec.json", checkpoint / "vocab" / "strings.json"
    if not last.is_file() or last.stat().st_mtime < spec.stat().st_mtime:
        return 0
    return int(json.loads(spec.read_bytes())["steps"])


def _remainder(config: Any, checkpoint: Path, done: int) -> dict[str, Any]:
    """Overrides for the rest of the run: its steps, its learning rates and a new shuffle."""
    settings = config.interpolate()
    total, rates = (
        settings["training"]["max_steps"],
        settings["training"]["optimizer"]["learn_rate"],
    )
    overrides = {
        "paths.start_from": str(checkpoint),
        "system.seed": settings["system"]["seed"] + done,
        "training.max_steps": total - done,
    }
    if isinstance(rates, dict) and rates["@schedules"] == "warmup_linear.v1":
        left = min(1, (total - done) / max(total - rates["warmup_steps"], 1))
        warmup = max(rates["warmup_steps"] - done, min(_REWARM_STEPS, (total - done) // 10))
        overrides["training.optimizer.learn_rate.initial_rate"] = rates["initial_rate"] * left
        overrides["training.optimizer.learn_rate.warmup_steps"] = warmup
    return overrides
