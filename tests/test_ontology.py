import tomllib

import pytest

from objsent import InputError, Ontology, Tally
from tests.conftest import ROOT, post

P, N = "positive", "negative"
DINER = Ontology(
    aliases={"Acme": ["@AcmeDiner"], "waiter": ["server"]},
    concepts={"staff": ["server", "hostess"], "service": ["staff", "queue", "waiter"]},
)


def tally_of(*posts, ontology=DINER, **options):
    tally = Tally("en", ontology)
    for record in posts:
        tally.add(record, **options)
    return tally


def says(*opinions):
    return post("and " + " and ".join(name for name, _ in opinions), *opinions)


def test_aliases_share_a_row_under_the_given_name():
    tally = tally_of(says(("#acme", P), ("@acmediner", P)), says(("@AcmeDiner", N)))
    assert [(row.object, row.positive, row.negative) for row in tally] == [("Acme", 1, 1)]
    assert tally["@AcmeDiner"] == tally["acme"]


def test_concepts_roll_up_and_count_a_post_once():
    posts = [says(("waiters", N), ("hostess", N)), says(("server", P), ("queue", N))]
    tally = tally_of(*posts, says(("service", N), ("queue", N)), says(("soup", P)), group="Quay")
    assert {row.key: (row.kind, row.positive, row.negative) for row in tally} == {
        "service": ("concept", 1, 3),
        "staff": ("concept", 1, 1),
        "waiter": ("aspect", 1, 1),
        "hostess": ("aspect", 0, 1),
        "queue": ("aspect", 0, 2),
        "soup": ("aspect", 1, 0),
    }
    assert [row.key for row in tally.members("service")] == ["queue", "staff", "waiter"]
    assert (tally.opinions, tally.baseline) == (7, pytest.approx(-3 / 7))
    assert [(group.positive, group.negative) for group in tally.by_group()] == [(2, 5)]


def test_ignoring_a_member_or_a_concept():
    record = says(("server", N), ("queue", N))
    assert {row.key for row in tally_of(record, ignore={"waiter"})} == {"queue", "service"}
    assert "service" not in tally_of(record, ignore={"service"})


def test_a_search_finds_aliases_members_and_plurals():
    found = DINER.search_keys("Services", "en")
    assert {"service", "staff", "waiters", "server", "hostesses", "queue"} <= found
    assert "acme" not in found
    assert "queue" not in DINER.search_keys("staff", "en")
    assert Ontology().search_keys("#Bags", "en") >= {"bag", "bags"}


def test_a_listed_plural_takes_its_singular_unless_it_is_a_name():
    tally = tally_of(
        says(("seat", P), ("window", P)), ontology=Ontology(concepts={"all": ["seats", "Windows"]})
    )
    assert [row.object for row in tally.members("all")] == ["seats"]


def test_a_tally_keeps_its_ontology_and_adds_only_to_its_like(tmp_path):
    tally = tally_of(says(("server", P)))
    tally.save(tmp_path / "tally.json")
    assert (Tally() + Tally.load(tmp_path / "tally.json") + tally)["service"].positive == 2
    with pytest.raises(InputError, match="different ontologies"):
        tally + tally_of(says(("server", P)), ontology=None)


def test_a_file_as_windows_saves_it(tmp_path):
    content = '\ufeff[Aliases]\r\n"café" = "cafetería" # one\r\n\r\n[Concepts]\r\n'
    (tmp_path / "o.toml").write_bytes(content.encode())
    assert Ontology.load(tmp_path / "o.toml") == Ontology({"café": ["cafetería"]})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[aliases]\nbag = luggage", "line 2"),
        ("[aliases]\nbag = [“luggage”]", "straight quotes"),
        ('bag = ["luggage"]', "'bag' is not a section"),
        ('aliases = ["bag"]', r"Under \[aliases\]"),
        ('[aliases]\nbag = "luggage, baggage"', "needs a list"),
        ('[aliases]\nbooking.com = ["bcom"]', "needs a list.*quotes"),
        ("[aliases]\nbag = [1]", "'bag' needs a list"),
        ('[aliases]\na = ["x"]\nb = ["X"]', "'X' stands for both 'a' and 'b'"),
        ('[concepts]\na = ["b"]\nb = ["a"]', "part of itself: a -> b -> a"),
        ("# nothing", "names no aliases or concepts"),
        ("[aliases]\ncaf\udce9 = []", "not UTF-8"),
    ],
)
def test_mistakes_name_the_file_and_the_cause(tmp_path, content, message):
    (tmp_path / "o.toml").write_bytes(content.encode(errors="surrogateescape"))
    with pytest.raises(InputError, match=f"o.toml.*{message}"):
        Ontology.load(tmp_path / "o.toml")


def shop(ontology=None):
    said = [("@ZephyrRail", "late", 30), ("Zephyr", "late", 8), ("ZR", "late", 4)]
    said += [("Zephyr lounge", "cold", 4), ("@ZephyrCoach", "slow", 5), ("Okafor", "rude", 4)]
    said += [("sofa", "sagging", 20), ("couch", "sagging", 9), ("table", "wobbly", 9)]
    said += [("delivery service", "poor", 12), ("delivery svc", "poor", 3)]
    said += [("Model 3", "noisy", 5), ("Model 4", "noisy", 5)]
    said += [('o"dd\\\x1b sofa', "odd", 3), ('o"dd\\\x1b couch', "odd", 2)]
    said += [("Ada Okafor", "rude", 2)]
    said += [(f"{kind} table", "small", 2) for kind in ("dining", "garden", "bedside")]
    tally = Tally("en", ontology)
    for name, words, times in said:
        for number in range(times):
            tally.add(post(f"@zephyrrail the {name} is {words} {number}", (name, N, words)))
    for _ in range(9):  # close in meaning, but judged side by side
        tally.add(post("mother father ill", ("mother", N, "ill"), ("father", N, "ill")))
    return tally


def drafted(cli, folder, tally):
    tally.save(folder / "tally.json")
    status, draft = cli("suggest-aliases", folder)
    assert not status
    return draft


def test_the_draft_merges_what_is_one_thing_and_no_more(cli, tmp_path):
    draft = drafted(cli, tmp_path, shop())
    assert tomllib.loads(draft) == {
        "aliases": {
            "@ZephyrRail": ["Zephyr", "ZR"],
            "sofa": ["couch"],
            "delivery service": ["delivery svc"],
            'o"dd\\\x1b sofa': ['o"dd\\\x1b couch'],
        },
        "concepts": {},
    }
    assert "\x1b" not in draft
    accepted = Ontology(**tomllib.loads(draft.replace('# "', '"')))
    assert accepted.concepts["table"] == ["bedside table", "dining table", "garden table"]
    assert accepted.aliases["Okafor"] == ["Ada Okafor"]
    assert shop(accepted)["couch"].negative == 29


def test_the_draft_keeps_the_runs_ontology(cli, tmp_path):
    known = Ontology({"couch": ["settee"]}, {"furniture": ["couch", "table"]})
    draft = Ontology(**tomllib.loads(drafted(cli, tmp_path, shop(known))))
    assert (draft.aliases["couch"], draft.concepts) == (["settee", "sofa"], known.concepts)


def test_the_draft_never_overwrites(cli, tmp_path):
    old = ROOT / "tests/data/tally-v1.json"
    assert not cli("suggest-aliases", old, "--out", tmp_path / "o.toml")[0]
    assert not Ontology.load(tmp_path / "o.toml")
    assert "may hold your edits" in cli("suggest-aliases", old, "--out", tmp_path / "o.toml")[0]
    assert "objsent analyze" in cli("suggest-aliases", tmp_path)[0]
    assert "not a saved tally" in cli("suggest-aliases", ROOT / "examples/posts.csv")[0]
