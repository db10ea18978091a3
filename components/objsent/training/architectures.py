"""The trainable tagger and its encoders, as config blocks. Needs the `train` extra."""

from functools import partial
from typing import Any

from spacy.util import registry
from thinc.api import Model

from objsent.extras import require_train_extra
from objsent.tagging.runner import runner_model
from objsent.training.corpora import spellings_in


@registry.architectures("objsent.TorchTagger.v1")
def make_torch_tagger(
    encoder: Any, features: list[str], hidden_width: int, depth: int, head_rate: float
) -> Model:  # type: ignore[type-arg]
    """`head_rate` multiplies the learning rate of everything but a pretrained transformer."""
    from objsent.training.torch_runner import TorchRunner

    runner = TorchRunner(encoder, features, hidden_width, depth, head_rate)
    return runner_model(runner, [encoder.outer] if encoder.outer else [])


@registry.architectures("objsent.TransformerEncoder.v1")
def make_transformer_encoder(
    name: str,
    dropout: float = 0.0,
    frozen_layers: int = 0,
    layers: int | None = None,
    texts: str | None = None,
) -> Any:
    """A BERT, RoBERTa or XLM-R model from the Hugging Face hub or a folder. Can be exported.

    `layers` keeps that many. A multilingual model keeps only the word pieces of `texts`, a folder
    of training files.
    """
    require_train_extra()
    from objsent.network.build import pretrained_transformer
    from objsent.training.torch_runner import EncoderChoice

    return EncoderChoice(
        partial(pretrained_transformer, name, dropout, layers, partial(spellings_in, texts)),
        frozen_layers=frozen_layers,
    )


@registry.architectures("objsent.StaticEncoder.v1")
def make_static_encoder(name: str, width: int, texts: str | None = None) -> Any:
    """Static vectors taken from that model's input embeddings. Can be exported."""
    require_train_extra()
    from objsent.network.build import pretrained_vectors
    from objsent.training.torch_runner import EncoderChoice

    return EncoderChoice(partial(pretrained_vectors, name, width, partial(spellings_in, texts)))


@registry.architectures("objsent.SpacyEncoder.v1")
def make_spacy_encoder(tok2vec: Model) -> Any:  # type: ignore[type-arg]
    """Any spaCy tok2vec layer, such as a spacy-transformers model. Cannot be exported."""
    require_train_extra()
    from objsent.network.build import given_vectors
    from objsent.training.torch_runner import EncoderChoice

    return EncoderChoice(lambda: given_vectors(tok2vec.get_dim("nO")), outer=tok2vec)
