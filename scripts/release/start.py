"""The untrained pipelines that the shipped ones start from."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from spacy.util import fix_random_seed, load_config, load_model_from_config

from objsent.network.build import pretrained_transformer, pretrained_vectors
from objsent.tagging.runner import runner_model
from objsent.training.saving import tagger_of
from objsent.training.torch_runner import EncoderChoice, TorchRunner
from scripts.configs import overrides_for
from scripts.release.recipes import RECIPES


def save_start(variant: str, lang: str, spellings: Mapping[str, int], out: Path) -> None:
    """A transformer keeps every layer, whatever the config says: it is shrunk after training."""
    fix_random_seed(0)
    config = Path("configs") / f"{variant}.cfg"
    overrides = overrides_for(config, Path(), lang)
    overrides["components.objsent_linker.threshold"] = RECIPES[lang].threshold
    settings = load_config(config, overrides, interpolate=True)
    nlp = load_model_from_config(settings, auto_fill=True)
    model = settings["components"]["objsent_tagger"]["model"]
    encoder, features = model["encoder"], model["features"]
    if "width" in encoder:
        load = partial(pretrained_vectors, encoder["name"], encoder["width"])
    else:
        features = RECIPES[lang].features
        load = partial(pretrained_transformer, encoder["name"], encoder["dropout"], None)
    choice = EncoderChoice(partial(load, lambda: spellings))
    runner = TorchRunner(choice, features, model["hidden_width"], model["depth"], head_rate=1.0)
    runner.start_afresh([])
    tagger_of(nlp).model = runner_model(runner)
    nlp.to_disk(out)
