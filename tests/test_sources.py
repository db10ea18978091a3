import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from objsent import InputError
from objsent.sources.columns import Columns
from objsent.sources.posts import read_posts

TEXTS = ["Good tea, bad cake", "Nice café"]


def texts_of(tmp_path, name, content, encoding="", **columns):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [post.text for post in read_posts(tmp_path / name, Columns(**columns), encoding)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text\n1,"Good tea, bad cake"\n2,Nice café'),
        ("a.CSV", '\ufeff"ID", " Text "\r\n\r\n1, "Good tea, bad cake"\r\n,\r\n2,Nice café,\r\n'),
        ("a.csv", "sep=;\nid;Tweet Text\n1;Good tea, bad cake\n2;Nice café\n"),
        ("a.csv", 'Export, May\n\nid,review\r1,"Good tea, bad cake"\rid,review\r2,Nice café\r'),
        ("a.csv", "text\nGood tea, bad cake\nNice café\n"),
        ("a.tsv", "text\tid\nGood tea, bad cake\t1\nNice café\t2\n"),
        ("a.txt", "id\ttext\n1\tGood tea, bad cake\n2\tNice café\n"),
        ("a.txt", "\ufeffGood tea, bad cake\r\n\r\nNice café"),
        ("a.jsonl", '{"Text": "Good tea, bad cake"}\n\n"Nice caf\\u00e9"\n'),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    assert texts_of(tmp_path, name, content) == TEXTS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named_then_read(tmp_path, encoding):
    content = "\n".join(TEXTS).encode(encoding)
    with pytest.raises(InputError, match=rf"a.txt, line \d.*--encoding {encoding}"):
        texts_of(tmp_path, "a.txt", content)
    assert texts_of(tmp_path, "a.txt", content, encoding) == TEXTS


@given(st.lists(st.text(st.characters(codec="utf-8", min_codepoint=1)), min_size=1))
def test_any_text_survives_csv_and_jsonl(tmp_path_factory, texts):
    folder, table = tmp_path_factory.mktemp("posts"), io.StringIO()
    csv.writer(table).writerows([("id", "text"), *enumerate(texts)])
    assert texts_of(folder, "a.csv", table.getvalue()) == texts
    lines = "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)
    assert texts_of(folder, "a.jsonl", lines) == texts


def test_a_texts_own_spaces_are_kept(tmp_path):
    assert texts_of(tmp_path, "a.csv", "id,text\n1,  indented \n") == ["  indented "]


def test_half_an_emoji_is_replaced(tmp_path):
    assert texts_of(tmp_path, "a.jsonl", '{"text": "cut \\ud83d"}') == ["cut \ufffd"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            "id,words\n1,hi\n",
            r"line 1: no text column. Found: 'id', 'words'.*--text-column",
        ),
        (
            "a.csv",
            'id,text\n1,"two\nlines"\n2,good, bad\n',
            "line 4: 3 cells where the header has 2",
        ),
        ("a.csv", "id,text\n1,two\nlines\n", "line 3: 1 cells"),
        ("a.csv", 'id,text\n1,fine\n2,"never closed\n3,lost\n', "line 3: broken row"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"words": "b"}\n', "line 2: no text field"),
        ("a.jsonl", '{"text": ["a"]}\n', "line 1: the text field"),
        ("a.xlsx", b"PK\x03\x04\x00\x00", "line 1: not UTF-8 text"),
        pytest.param("a.txt", "ok\n" + "a" * 1_000_001, "line 2: .* over the limit", id="huge"),
    ],
)
def test_a_broken_file_names_its_line(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}, {message}"):
        texts_of(tmp_path, name, content)


def test_a_chosen_column_must_exist(tmp_path):
    assert texts_of(tmp_path, "a.csv", "text,words\na,b\n", text="Words") == ["b"]
    with pytest.raises(InputError, match="no column 'who'"):
        texts_of(tmp_path, "a.csv", "text\na\n", author="who")
