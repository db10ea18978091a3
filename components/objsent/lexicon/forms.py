"""From a reviewed list of entries to the forms that a lexicon lists."""

from collections.abc import Collection, Mapping
from typing import Any

from spacy.language import Language

from objsent.language import language_section
from objsent.lexicon.inflection import expand, inflect, starred
from objsent.pipes.lexicon import MATCHES, normal_form
from objsent.pipes.normalizer import norms_of
from objsent.text.spelling import Accents


def builder_data(nlp: Language) -> dict[str, Any]:
    return language_section(
        "builder", nlp.vocab.lang, nlp.get_pipe_config(MATCHES)["language_data"]
    )


def forms_of(nlp: Language, entries: Collection[str]) -> dict[str, str]:
    """Each normal form that `entries` stand for, and its entry.

    A form that several share goes to the one that names it outright, or else to the one with the
    fewest forms: "amargo" is an adjective before it is a form of "amargar".
    """
    data, words = builder_data(nlp), norms_of(nlp).words
    inflections = inflect(starred(entries), nlp.vocab.lang, data.get("endings", {}), set(words))
    strip = Accents(data.get("optional_accents", "")).strip
    for lemma, forms in inflections.items():  # a rare form must not be corrected into another word
        forms[:] = [f for f in forms if f == lemma or strip(normal_form(nlp, f)) == strip(f)]
    spellings = {entry: expand(entry, inflections) for entry in entries}
    commonest = {strip(word): word for word in reversed(words)}  # "gana" rather than "ganá"
    claimed: dict[str, tuple[str, str]] = {}
    for entry in sorted(entries, key=lambda entry: len(spellings[entry])):
        for spelling in spellings[entry]:
            if form := normal_form(nlp, spelling):
                bare = strip(form)
                claimed.setdefault(bare, (bare if commonest.get(bare) == bare else form, entry))
    return dict(sorted(claimed.values()))


def form_weights(forms: Mapping[str, str], weights: Mapping[str, float]) -> dict[str, float]:
    """An entry of weight 0 only keeps its forms from the others."""
    return {form: weights[entry] for form, entry in forms.items() if weights[entry]}
