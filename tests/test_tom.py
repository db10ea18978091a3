import re
import sys
import unicodedata

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

import objsent
from objsent import InputError
from objsent.loading import lexicon_pipeline
from objsent.pipes.shifters import KINDS
from objsent.text.phrases import Phrases

LEXICAL = ("normalizer", "shifters", "lexicon")
WEIGHTS = """bonito,2
premio,1
accidente,-1
corrupto,-2
mediocre,-3
pésimo,-3
gusta,2
año,1
crítico,-2
critico,-1
vale la pena,2
me vale,-1
"ni _, ni dejan _",-2
"""


def bare_spanish(**configs):
    nlp = spacy.blank("es")
    for name in LEXICAL:
        nlp.add_pipe(f"objsent_{name}", config=configs.get(name, {}))
    return nlp


@pytest.fixture(scope="module", params=["spaCy's tokenizer", "post tokenizer"])
def tom(request):
    return objsent.load("es", method="tom") if "post" in request.param else bare_spanish()


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    (path := tmp_path_factory.mktemp("tom") / "weights.csv").write_text(WEIGHTS, encoding="utf-8")
    return str(path)


@pytest.fixture(scope="module", params=["spaCy's tokenizer", "post tokenizer"])
def small(request, weights):
    """TOM with weights that the tests know."""
    if "post" in request.param:
        return lexicon_pipeline("es", {"lexicon": {"path": weights}})
    return bare_spanish(lexicon={"path": weights})


def score(nlp, text):
    return nlp(text)._.objsent.lexicon_score


def test_the_papers_worked_cases(tom):
    assert score(tom, "muy bonito") == 2 * score(tom, "bonito") > 0
    assert tom("me vale")._.objsent.polarity == "negative"
    assert tom("vale la pena")._.objsent.polarity == "positive"
    for text in ("ni trabajan, ni dejan trabajar", "ni hablan ni dejan hablar"):
        [match] = (doc := tom(text))._.objsent.lexicon_matches
        assert (doc[match.start : match.end].text, match.polarity) == (text, "negative")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("muy bonito", 4),
        ("poco bonito", 1),
        ("muy el bonito", 2),  # one word away
        ("bonito muy", 2),  # it looks right
        ("gusta un montón", 4),  # left
        ("un montón gusta", 2),
        ("gusta mucho", 4),  # both
        ("mucho accidente", -2),
        ("gusta, mucho", 2),
        ("vale la pena mucho", 4),  # a phrase is one word
        ("realmente vale la pena", 4),
        ("muy", 0),  # a shifter weighs nothing
        ("no bonito", 0),
        ("no es un accidente", 0),
        ("no es un corrupto", -1),  # very negative
        ("no es mediocre", -2),
        ("no es muy mediocre", -2),
        ("no es que sea bonito", 2),  # four words on
        ("no, bonito", 2),
        ("no solo bonito", 2),
        ("¿Es bonito?", 0),
        ("¿Es bonito, corrupto o mediocre? Un premio", 1),
        ("Un premio, es bonito?", 1),
        ("Un premio\nes bonito?!", 1),
        ("bonito ¿o mediocre?", 2),
        ("¿Es mediocre. Bonito", 2),
        ("¡Bonito!", 2),
        ("bonito https://example.org/?q=1", 2),
        ("ni comen, ni dejan comer", -2),
        ("PESIMO", -3),
        (unicodedata.normalize("NFD", "pésimo año"), -2),
        ("ano", 0),
        ("crítico critico", -3),
        ("vonito", 2),
        ("BONITOOOO", 2),
        ("mui bonito", 4),
        ("#MuyBonito", 4),
        ("#pesimoservicio", -3),
        ("bonito.mediocre", -1),
    ],
)
def test_scores(small, text, expected):
    assert score(small, text) == expected


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("poco accidente", "negative"),
        ("", "neutral"),
        ("premio", "neutral"),
        ("premio, poco premio", "positive"),
    ],
)
def test_the_neutral_band_is_0_to_1(small, text, polarity):
    assert small(text)._.objsent.polarity == polarity


@pytest.mark.parametrize(
    ("component", "config", "text", "expected"),
    [
        ("normalizer", {"correct_spelling": False}, "vonito", 0),
        ("shifters", {"kinds": []}, "no muy bonito", 2),
        ("shifters", {"kinds": ["intensifier"]}, "no muy bonito", 4),
        ("shifters", {"negation": "flip"}, "no bonito", -2),
        ("shifters", {"very_negative": -3}, "no corrupto", 0),
        ("shifters", {"degree_scope": 2}, "muy el bonito", 4),
        ("lexicon", {"phrases": False}, "vale la pena. ni van, ni dejan ir", -2),
        ("lexicon", {"patterns": False}, "vale la pena. ni van, ni dejan ir", 2),
        ("lexicon", {"drop_questions": False}, "¿bonito?", 2),
    ],
)
def test_each_stage_switches_off(weights, component, config, text, expected):
    configs = {"lexicon": {"path": weights}}
    configs.setdefault(component, {}).update(config)
    assert score(lexicon_pipeline("es", configs), text) == expected


def test_the_band_switches_off(weights):
    nlp = lexicon_pipeline("es", {"lexicon": {"path": weights, "positive_above": 0}})
    assert nlp("premio")._.objsent.polarity == "positive"


@pytest.mark.parametrize(
    ("text", "norm"),
    [
        ("JAJAJAJJA", "jajaja"),
        ("jejeje", "jejeje"),
        ("holaaaa", "hola"),
        ("buenisimoooo", "buenísimo"),
        ("tambien", "también"),
        ("kiero", "quiero"),
        ("xq", "porque"),
        ("x", "por"),
        ("X", "x"),
        ("XIII", "xiii"),
        ("Nº", "número"),
        ("campana", "campana"),
        (unicodedata.normalize("NFD", "Pésima"), "pésima"),
        (":(", "cara triste"),
    ],
)
def test_normal_forms(tom, text, norm):
    assert [token.norm_ for token in tom(text)] == [norm]


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("La neta está bien chido wey", "positive"),
        ("q servicio tan chafa", "negative"),
        ("Nos encantaron las habitaciones", "positive"),
        ("la bateria es pesima", "negative"),
        ("no me gustó", "negative"),
        ("no puedo 😭", "negative"),
        ("👍🏽", "positive"),
        ("Irá mañana a Buenos Aires", "neutral"),
        ("Siento ira", "negative"),
    ],
)
def test_everyday_posts(tom, text, polarity):
    assert tom(text)._.objsent.polarity == polarity


def test_the_lexicon_is_large_and_shifters_weigh_nothing(tom):
    entries = tom.get_pipe("objsent_lexicon").data["weights"]
    shifters = {s for kind in KINDS for s in tom.get_pipe("objsent_shifters").data[f"{kind}s"]}
    assert sum(" " not in entry for entry in entries) >= 20_000
    assert sum(" " in entry for entry in entries) >= 300
    assert len(shifters) >= 56
    assert not shifters & entries.keys()


PIECES = ["no", "muy", "mucho", "bonito", "pésimo", "ni", "dejan", "¿", "?", "😍", "#", ",", "\n"]


@given(st.lists(st.sampled_from(PIECES) | st.just(" ") | st.text(max_size=3), max_size=30))
def test_any_text_is_kept_and_its_matches_lie_in_it(tom, pieces):
    doc = tom(text := "".join(pieces))
    assert doc.text == text
    assert all(0 <= m.start < m.end <= len(doc) for m in doc._.objsent.lexicon_matches)
    assert sum(doc.cats.values()) == pytest.approx(1)


@given(
    st.sets(st.from_regex(r"[abc]( [abc_]){0,3}", fullmatch=True)),
    st.lists(st.sampled_from("abc"), max_size=12),
)
def test_phrases_match_as_regular_expressions_would(phrases, words):
    ordered = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    patterns = (f"({p.replace(' ', '').replace('_', '.{1,3}?')})" for p in ordered)
    expected = re.finditer("|".join(patterns) or "x", "".join(words))
    assert Phrases(phrases).find(words) == [(ordered[m.lastindex - 1], *m.span()) for m in expected]


def test_it_survives_saving(tom, tmp_path):
    text = "¿Bonito? No es un corrupto, me gusta mucho"
    expected = tom(text)._.objsent.lexicon_matches
    tom.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(text)
    [copy] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(tom.vocab)
    assert doc._.objsent.lexicon_matches == expected
    assert [match.score for match in copy._.objsent.lexicon_matches] == [m.score for m in expected]


def test_english_keeps_its_own_policy_beside_spanish(tom):
    english, english_tom = (objsent.load("en", method=name) for name in ("lexicon", "tom"))
    assert score(tom, "no bonito") == score(english_tom, "not lovely") == 0
    assert score(english, "not lovely") == -score(english, "lovely") < 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "tim"}, "lexicon, tom"),
        ({"method": "tom", "fast": True}, "cannot go with"),
        ({"method": "tom", "lang": "nl"}, "No language data"),
    ],
)
def test_a_wrong_method_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        objsent.load(**arguments)


def test_asking_for_spanish_when_it_is_not_installed_names_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "objsent_es", None)
    nlp = bare_spanish()
    nlp.add_pipe("objsent_tagger")
    for ask in (lambda: objsent.load("es"), lambda: nlp("hola")):
        with pytest.raises(InputError, match=r"pip install \. \./pipelines/es\nTOM"):
            ask()
