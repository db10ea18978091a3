"""Train the trf config on one benchmark's own data, in three classes, as the papers do."""

from pathlib import Path

import typer
from spacy.util import load_config
from thinc.api import prefer_gpu

from objsent.training.resuming import train_or_resume
from scripts import evaluate

_CONFIG = Path("configs/trf.cfg")


def main(name: str, corpus: Path, out: Path, steps: int = 600, threshold: float = 0.7) -> None:
    """NAME is laptop14 or aste-14res."""
    shares = load_config(_CONFIG)["corpora"]["train"]["shares"]
    overrides = {
        "paths.corpus": str(corpus),
        "corpora.train.shares": dict.fromkeys(shares, 0) | {f"only-{name}": 1},
        "corpora.dev.path": str(corpus / "dev" / f"{name}.jsonl"),
        "components.objsent_tagger.neutral_objects": True,
        "components.objsent_linker.neutral_objects": True,
        "components.objsent_linker.threshold": threshold,
        "training.max_steps": steps,
        "training.eval_frequency": 100,
        "training.optimizer.learn_rate.warmup_steps": steps // 12,
    }
    train_or_resume(_CONFIG, out, overrides, name, use_gpu=0 if prefer_gpu() else -1)
    evaluate.main(str(out / "model-best"), corpus / "test", out / "metrics.json", [name])


if __name__ == "__main__":
    typer.run(main)
