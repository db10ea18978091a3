"""Going on training a pipeline with a user's labels."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import islice

from spacy.language import Language
from spacy.util import fix_random_seed, minibatch
from thinc.api import Adam, warmup_linear

from objsent.pipes.tagger import FACTORY
from objsent.records import PostRecord
from objsent.tagging.runner import runner_model
from objsent.training.corpora import make_example
from objsent.training.saving import exported_files, tagger_of
from objsent.training.torch_runner import TorchRunner

_BATCH = 16
_DROPOUT = 0.1
_EPOCHS = 5
_MIN_STEPS = 30
_LEARN_RATES = {"transformer": 5e-5, "static": 1e-4, "given": 2e-5}


def default_steps(posts: int) -> int:
    return max(_MIN_STEPS, math.ceil(_EPOCHS * posts / _BATCH))


def finetune_steps(
    nlp: Language, posts: Sequence[PostRecord], steps: int, learn_rate: float | None, seed: int
) -> Iterator[float]:
    """Yields each step's loss. Once it is exhausted, `nlp` has the new weights."""
    fix_random_seed(seed)
    tagger = tagger_of(nlp)
    rate = learn_rate or _LEARN_RATES[tagger.spec.encoder["kind"]]
    exported = None if tagger.is_trainable else tagger.model
    if exported is not None:
        files = tagger.dump()
        tagger.model = runner_model(TorchRunner.for_restoring())
        tagger.restore(files)

    rates = [*islice(warmup_linear(rate, steps // 10, steps), steps + 1)]
    optimizer = Adam(rates, eps=1e-6, L2=0.0, use_averages=False)
    earlier = nlp.pipe_names[: nlp.pipe_names.index(FACTORY)]
    batches = minibatch(_endless(posts, random.Random(seed)), min(_BATCH, len(posts)))
    for batch in islice(batches, steps):
        examples = [make_example(nlp, post) for post in batch]
        for name in earlier:
            for example in examples:
                example.predicted = nlp.get_pipe(name)(example.predicted)
        yield tagger.update(examples, drop=_DROPOUT, sgd=optimizer)[FACTORY]
        optimizer.step_schedules()

    if exported is not None:
        files = exported_files(nlp, tagger)
        tagger.model = exported
        tagger.restore(files)


def _endless(posts: Sequence[PostRecord], rng: random.Random) -> Iterator[PostRecord]:
    while True:
        yield from rng.sample(posts, len(posts))
