import pytest
import spacy

import objsent
from objsent.linking.targets import TargetFinder
from objsent.sources.targets import read_targets
from tests.conftest import blank

TARGETS = {"Apple": ["@apple", "$AAPL", "AAPL"], "Ariana Grande": [], "U.S.": ["US"]}


@pytest.fixture(scope="module")
def watching():
    return objsent.load("en", targets=TARGETS)


def judged(doc):
    return [(o.target, o.object.text, o.polarity) for o in doc._.objsent.opinions if o.target]


def test_every_mention_is_judged(watching):
    assert judged(watching("I love @Apple")) == [("Apple", "@Apple", "positive")]
    assert judged(watching("AAPL is a terrible stock")) == [("Apple", "AAPL", "negative")]
    doc = watching("Apple reports its results on Tuesday.")
    assert judged(doc) == [("Apple", "Apple", "neutral")]
    assert not doc.spans["objects"]


def test_other_objects_are_still_found(watching):
    [opinion] = watching("The soup is awful.")._.objsent.opinions
    assert (opinion.object.text, opinion.target) == ("soup", None)


def test_the_tally_shows_how_many_mentions_carry_an_opinion(watching):
    texts = ["I love @apple", "I hate #Apple", "Apple reports its results on Tuesday.", "pineapple"]
    apple = objsent.aggregate(watching.pipe(texts))["apple"]
    assert (apple.object, apple.kind) == ("Apple", "target")
    assert (apple.positive, apple.negative, apple.neutral, apple.mentions) == (1, 1, 1, 3)


def test_targets_are_saved_with_the_pipeline(watching, tmp_path):
    watching.to_disk(tmp_path)
    assert judged(spacy.load(tmp_path)("I love $AAPL")) == [("Apple", "$AAPL", "positive")]


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        ("#ArianaGrande and ariana  grande", ["#ArianaGrande", "ariana  grande"]),
        ("pineapple, apples", []),
        ("Apple's plan - Apple.", ["Apple", "Apple"]),
        ("tell us about the US or the U.S. today", ["US", "U.S"]),
        ("I saw Ariana. Grande lattes followed", []),
    ],
)
def test_mentions_are_whole_names(text, mentions):
    doc = blank()(text)
    assert [doc[s:e].text for s, e, _ in TargetFinder(TARGETS, {"us"}).find(doc)] == mentions


def test_an_alias_of_two_targets_is_refused():
    with pytest.raises(objsent.InputError, match="both"):
        TargetFinder({"Apple": ["mac"], "McDonald's": ["Mac"]}, ())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.json", '{"Apple": ["@apple", "AAPL"], "Dell": []}'),
        ("t.txt", "Apple, @apple, AAPL\n\nDell\n"),
        ("t.csv", "Brands\nalias,Remark,Target,alias 2\n@apple,big,Apple,AAPL\n,,Dell,\n"),
        ("t.csv", '\ufeffName;Aliases\r\nApple;"@apple, AAPL"\r\nDell;\r\n'),
    ],
)
def test_target_files(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8", newline="")
    assert read_targets(tmp_path / name) == {"Apple": ["@apple", "AAPL"], "Dell": []}
