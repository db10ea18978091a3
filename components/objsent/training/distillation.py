"""Recording a teacher's odds on posts, for a smaller model to learn from."""

from collections.abc import Iterable, Iterator

import numpy as np
from spacy.language import Language
from spacy.util import minibatch

from objsent.annotations import Analysis
from objsent.pipes.tagger import FACTORY
from objsent.records import PostRecord
from objsent.tagging.batch import Heads
from objsent.tagging.decoding import softmax
from objsent.tagging.lattice import Lattice
from objsent.tagging.tags import FORBIDDEN
from objsent.tagging.windows import Windows
from objsent.training.saving import tagger_of
from objsent.training.targets import pack_teacher, window_targets

_BATCH = 1024


def teach(nlp: Language, posts: Iterable[PostRecord]) -> Iterator[PostRecord]:
    """Adds `teacher` to each post that fits one window. The post's own labels overrule it."""
    tagger = tagger_of(nlp)
    position = nlp.pipe_names.index(FACTORY)
    for batch in minibatch(posts, _BATCH):
        docs = list(nlp.pipe((p["text"] for p in batch), disable=nlp.pipe_names[position:]))
        outputs = list(tagger.predict(docs))
        tagger.set_annotations(docs, outputs)
        odds: dict[int, list[str]] = {}
        for windows, heads in outputs:
            known = [window_targets(batch[w.doc], docs[w.doc], w, False).allowed for w in windows]
            for window, packed in zip(windows, _odds(windows, heads, known), strict=True):
                odds.setdefault(window.doc, []).append(packed)
        analysed = nlp.pipe(docs, disable=nlp.pipe_names[: position + 1])
        for number, (post, doc) in enumerate(zip(batch, analysed, strict=True)):
            if len(odds.get(number, ())) == 1:
                post = {**post, "teacher": odds[number][0]}
                if "opinions" not in post:  # for the links between objects and opinion words
                    post |= {"opinions": Analysis(doc).record["opinions"], "partial": True}
            yield post


def _odds(windows: Windows, heads: Heads, allowed: list[np.ndarray]) -> Iterator[str]:
    emissions = heads.tags.copy()
    for row, mask in enumerate(allowed):
        emissions[row, : len(mask)] += ~mask * FORBIDDEN
    lattice = Lattice(emissions, heads.transitions, windows.lengths)
    polarity, post = softmax(heads.polarity), softmax(heads.post)
    for row, length in enumerate(windows.lengths):
        tags = lattice.marginals[row, :length]
        yield pack_teacher(tags, lattice.transition_counts(row), polarity[row, :length], post[row])
