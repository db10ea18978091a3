import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from objsent import InputError
from objsent.pipes.shifters import shifters_of
from tests.conftest import blank, signed

LEXICAL = ("normalizer", "shifters", "lexicon")
ALL = (*LEXICAL, "tagger", "linker")


@pytest.fixture(scope="module")
def lexical():
    return blank(*LEXICAL)


@pytest.mark.parametrize(
    ("text", "norm", "kind"),
    [
        ("AMAAAAZINGGG", "amazing", "word"),
        ("goooood", "good", "word"),
        ("can’t", "can not", "word"),
        ("gr8", "great", "word"),
        ("terible", "terrible", "word"),
        ("Terible", "terible", "word"),
        ("#NotImpressed", "not impressed", "hashtag"),
        ("#worstairlineever", "worst airline ever", "hashtag"),
        ("@SouthwestAir", "southwest air", "mention"),
        ("👍🏽", "thumbs up", "emoji"),
        ("❤️", "red heart", "emoji"),
        (":-(((", "sad face", "emoticon"),
        ("&lt;3", "red heart", "emoticon"),
        ("https://example.org/a?b=1", "link", "url"),
        ("RT", "rt", "retweet"),
        ("3.50", "3.50", "number"),
        ("U.S", "u.s", "word"),
    ],
)
def test_normal_forms(lexical, text, norm, kind):
    [token] = lexical(text)
    assert (token.text, token.norm_, token._.objsent_kind) == (text, norm, kind)


def test_glued_words_come_apart(lexical):
    tokens = [token.text for token in lexical("pasta/risotto,hated Apple's update😡😡")]
    assert tokens == ["pasta", "/", "risotto", ",", "hated", "Apple", "'s", "update", "😡", "😡"]


@given(st.text())
def test_any_text_is_kept_as_it_is(lexical, text):
    assert lexical(text).text == text


def test_a_scope_is_three_words_within_the_clause(lexical):
    doc = lexical("It isn't a very good one. Not now, never")
    found = [(s.kind, doc[s.scope_start : s.scope_end].text) for s in shifters_of(doc)]
    assert found == [
        ("negator", "a very good"),
        ("intensifier", "good one"),
        ("negator", "now"),
        ("negator", ""),
    ]


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        *[(text, 1) for text in ("not bad", "no problem", "too good", "absolutely", "slight good")],
        *[(text, 1) for text in ("slight problem", "nice, good", "not only good", "can't wait")],
        *[(text, -1) for text in ("not good", "so bad", "quite bad", "sad, angry", "#notgreat")],
        *[(text, -1) for text in ("never really enjoyed", "nothing but a thorn of roses")],
        ("no wifi", None),
    ],
)
def test_rules_r5_to_r8(lexical, text, sign):
    score = lexical(text)._.objsent.lexicon_score
    assert score <= 0 if sign is None else score * sign > 0


def test_a_users_lexicon_explains_its_score(tmp_path):
    (path := tmp_path / "words.csv").write_text("Word;Weight\nZesty;2\nlet _ down;-1,5\n🥑;1\n")
    nlp = blank(*LEXICAL, lexicon={"path": str(path)})
    doc = nlp("Very zesty 🥑 but it let my kids down, not zesty")
    found = [
        (doc[m.start : m.end].text, m.score, m.shifters) for m in doc._.objsent.lexicon_matches
    ]
    assert found == [
        ("zesty", 4, ["very"]),
        ("🥑", 2, ["very"]),
        ("let my kids down", -1.5, []),
        ("not zesty", -2, ["not"]),
    ]
    assert (doc._.objsent.lexicon_score, doc._.objsent.polarity) == (2.5, "positive")

    nlp.to_disk(tmp_path / "saved")
    path.unlink()
    assert spacy.load(tmp_path / "saved")("zesty")._.objsent.lexicon_score == 2


@pytest.mark.parametrize(
    ("format", "files"),
    [
        ("hu-liu", {"positive-words.txt": "; a note\n\nzesty\n", "negative-words.txt": "drab\n"}),
        (
            "mpqa",
            {
                "clues.tff": "type=strongsubj len=1 word1=zesty pos1=adj priorpolarity=positive\n"
                "type=weaksubj len=1 word1=drab pos1=adj m priorpolarity=negative\n"
            },
        ),
        ("sentiwordnet", {"swn.txt": "# x\na\t1\t0.75\t0\tzesty#1\tg\na\t2\t0\t0.5\tdrab#1\tg\n"}),
        ("vader", {"vader.txt": "zesty\t2.0\t0.5\t[2, 2]\ndrab\t-1.2\t0.5\t[-1, -1]\n"}),
    ],
)
def test_published_formats_replace_the_shipped_lexicon(tmp_path, format, files):
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    path = tmp_path if format == "hu-liu" else tmp_path / next(iter(files))
    settings = {"path": str(path), "format": format}
    nlp = spacy.load("objsent_en", config={"components": {"objsent_lexicon": settings}})
    matches = nlp("zesty, drab, wonderful")._.objsent.lexicon_matches
    assert [(m.entry, m.polarity) for m in matches] == [("zesty", "positive"), ("drab", "negative")]


def test_a_broken_lexicon_names_its_line(tmp_path):
    (path := tmp_path / "words.csv").write_text("good,1\nbad,lots\n")
    with pytest.raises(InputError, match=r"words.csv, line 2"):
        blank(*LEXICAL, lexicon={"path": str(path)})("good")


def test_the_components_work_behind_spacys_own_tokenizer():
    nlp = spacy.blank("en")
    for name in ALL:
        nlp.add_pipe(f"objsent_{name}")
    assert not any(nlp.analyze_pipes()["problems"].values())
    doc = nlp("I don't like the keyboard, but the screen is great 👍🏽")
    assert signed(doc) == [("keyboard", "negative"), ("screen", "positive")]


def test_the_components_can_be_sourced_into_another_pipeline(nlp):
    mine = spacy.blank("en")
    for name in nlp.pipe_names:
        mine.add_pipe(name, source=nlp)
    assert signed(mine("The Zentrofone is soooo slow")) == [("Zentrofone", "negative")]


def test_a_line_break_may_end_a_sentence(nlp):
    assert signed(nlp("I love the hotel\r\nPool is filthy")) == [
        ("hotel", "positive"),
        ("Pool", "negative"),
    ]
    assert signed(nlp("I love the battery\nlife")) == [("battery\nlife", "positive")]


def test_the_linker_falls_back_on_the_lexicon_behind_another_tagger():
    nlp = blank(*LEXICAL)
    ruler = nlp.add_pipe("span_ruler", config={"spans_key": "things"})
    ruler.add_patterns([{"label": "THING", "pattern": w} for w in ("soup", "bread", "table")])
    nlp.add_pipe("objsent_linker", config={"candidates": "things"})
    doc = nlp("The soup was not good but the bread was fresh and delicious. We had a table.")
    assert signed(doc) == [("soup", "negative"), ("bread", "positive")]
    assert [w.text for w in doc._.objsent.opinions[1].words] == ["fresh", "delicious"]


def test_another_language_is_a_folder(tmp_path):
    (tmp_path / "words.txt").write_text("goed\n")
    (tmp_path / "lexicon.csv").write_text("goed,2\n")
    (tmp_path / "language.toml").write_text("""
normalizer = {link = "link", emoticons = {}, abbreviations = {ni = "niet"}}
lexicon = {positive_when_diminished = [], positive_alone = []}
[shifters]
negators = ["niet"]
intensifiers = []
diminishers = []
exceptions = []
clause_breaks = []
""")
    dutch = spacy.blank("nl")
    for name in LEXICAL:
        dutch.add_pipe(f"objsent_{name}", config={"language_data": str(tmp_path)})
    english = blank(*LEXICAL)
    assert dutch("ni goeeeed")._.objsent.lexicon_score == -2
    assert english("ni goeeeed")._.objsent.lexicon_score == 0


def test_a_language_without_data_says_what_to_do():
    nlp = spacy.blank("nl")
    nlp.add_pipe("objsent_normalizer")
    with pytest.raises(InputError, match="language_data"):
        nlp("goed")
