import csv

import pytest

from objsent.lexicon.formats import read_lexicon

ES = ("--lang", "es")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    def write(name, *lines):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return tmp_path / name

    return write


def test_mining_takes_framed_words_from_posts_with_faces(cli, write, tmp_path):
    posts = write(
        "posts.txt",
        "=cmd() es un verdadero asco 😡",
        "Este wifi ES UN ASCO :(",
        "Este wifi ES UN ASCO :(",
        "mis gatos son unos amors 😍",
        "hoy es un lunes",
        "es un 10 :)",
    )
    assert cli("lexicon", "mine", posts, *ES, "--out", "found.csv")[0] == 0
    with (found := tmp_path / "found.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["entry"], row["posts"]) for row in rows] == [("asco*", "2"), ("amors*", "1")]
    assert not rows[0]["example"].startswith("=")
    weights = read_lexicon(found)
    assert weights["asco*"] < 0 < weights["amors*"]

    assert "may hold your review" in cli("lexicon", "mine", posts, *ES, "--out", found)[0]
    assert "Check --lang" in cli("lexicon", "mine", posts, "--out", "english.csv")[0]


def test_expanding_gives_conjugations_genders_and_plurals(cli, write, tmp_path):
    pytest.importorskip("simplemma")
    entries = write(
        "entries.csv", "odiar*,-2", "odio,-3", "odias,0", "Chido*,2", "valer* la pena,2", "👍,1"
    )
    assert cli("lexicon", "expand", entries, *ES, "--out", "forms.csv")[0] == 0
    forms = read_lexicon(tmp_path / "forms.csv")
    expected = {"odiábamos": -2, "odio": -3, "chidas": 2, "valió la pena": 2}
    assert {form: forms.get(form) for form in expected} == expected
    assert "odias" not in forms

    _, out = cli("lexicon", "explain", "valio la pena 👍", *ES, "--lexicon", "forms.csv")
    assert "Sum +3: positive" in out
    assert "is an input" in cli("lexicon", "expand", entries, *ES, "--out", entries)[0]


def test_a_pattern_may_hold_commas_but_not_start_with_a_gap(cli, write, tmp_path):
    pytest.importorskip("simplemma")
    entries = write("entries.csv", "entry,weight", '"ni trabajar*, ni dejan _",-2')
    assert cli("lexicon", "expand", entries, *ES, "--out", "forms.csv")[0] == 0
    assert "ni trabajan , ni dejan _" in read_lexicon(tmp_path / "forms.csv")
    write("entries.csv", "_ de pena,-2")
    assert "start with a word" in cli("lexicon", "expand", entries, *ES, "--out", "forms.csv")[0]


def test_posts_may_be_in_one_of_several_sheets(cli, tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for title, text in (("Old", "it is a mess :("), ("New", "it is a joy :)")):
        sheet = book.create_sheet(title)
        sheet.append(["text"])
        sheet.append([text])
    book.save(tmp_path / "posts.xlsx")
    assert cli("lexicon", "mine", "posts.xlsx", "--sheet", "New", "--out", "found.csv")[0] == 0
    assert list(read_lexicon(tmp_path / "found.csv")) == ["joy*"]


def test_a_byte_order_mark_is_no_part_of_the_first_entry(write):
    assert read_lexicon(write("vader.txt", "\ufeffgood\t2\t0.5"), "vader") == {"good": 1.5}


def test_fitting_moves_weights_but_keeps_their_signs(cli, write, tmp_path):
    pytest.importorskip("simplemma")
    entries = write("entries.csv", "fresco*,1", "ganar,3", "lento,-1", "raro,-1.2", "cara,0")
    rows = ["pan fresco,positive", "frutas frescas,positive", "ganar,neutral", "lento,positive"]
    posts = write("posts.csv", "text,label", *rows * 40)
    assert cli("lexicon", "fit", entries, posts, *ES, "--out", "fitted.csv")[0] == 0
    fitted = read_lexicon(tmp_path / "fitted.csv", keep_zeros=True)
    assert fitted["fresco*"] > 2 > fitted["ganar"] > 0
    assert (fitted["lento"], fitted["raro"], fitted["cara"]) == (-0.5, -1.2, 0)

    write("posts.csv", "text,label", rows[0])
    assert "two polarities" in cli("lexicon", "fit", entries, posts, *ES, "--out", "x.csv")[0]


def test_a_new_language_needs_only_a_folder(cli, write, tmp_path):
    write("language.toml", "")
    posts = write("posts.txt", *(f"dit is een ramp {n} :(" for n in range(3)))
    dutch = ("--lang", "nl", "--language-data", tmp_path)
    assert "--frame" in cli("lexicon", "mine", posts, *dutch, "--out", "lexicon.csv")[0]
    cli("lexicon", "mine", posts, *dutch, "--frame", "is een", "--out", "found.csv")
    cli("lexicon", "words", posts, *dutch, "--out", "words.txt")
    _, out = cli("lexicon", "explain", "#ditiseenramp", *dutch, "--lexicon", "found.csv")
    assert "negative" in out


def test_explaining_shows_each_term(cli):
    status, out = cli("lexicon", "explain", "¿Es feo? [b] muy bonito", "hola", *ES)
    lines = [line.split() for line in out.splitlines()]
    assert status == 0
    assert lines[0] == ["¿Es", "feo?", "[b]", "muy", "bonito"]
    assert lines[2][-3:] == ["a", "question", "+0"]
    assert float(lines[3][-1]) == 2 * float(lines[3][2]) and lines[3][3] == "muy"
    assert "Sum +0: neutral" in out


def test_a_reviewed_file_may_have_a_title_and_reordered_columns(write):
    path = write("review.csv", "My review;;", "", "notes;Weight;Entry", "sure;-1,5;mala  onda")
    assert read_lexicon(path) == {"mala onda": -1.5}
