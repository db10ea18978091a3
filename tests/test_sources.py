import csv
import gzip
import io
import json
import os
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from objsent import InputError
from objsent.sources import json_values
from objsent.sources.columns import Columns, ignore_note
from objsent.sources.posts import read_posts

TEXTS = ["Good tea, bad cake today", "Nice café in town"]
TEA, CAFE = TEXTS
RECORDS = [{"id": number, "text": text} for number, text in enumerate(TEXTS, 1)]
TABLE = f'id,text\n1,"{TEA}"\n2,{CAFE}\n'


@pytest.fixture
def notes():
    return []


@pytest.fixture
def read(tmp_path, notes):
    def posts_of(name, content, encoding="", **columns):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_posts(tmp_path / name, Columns(**columns), encoding, notes.append))

    return posts_of


def texts(posts):
    return [post.text for post in posts]


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(**sheets):
    book = pytest.importorskip("openpyxl").Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def parquet(**columns):
    pyarrow = pytest.importorskip("pyarrow")
    pytest.importorskip("pyarrow.parquet").write_table(pyarrow.table(columns), file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", TABLE),
        ("a.CSV", f'\ufeff"ID", " Text "\r\n\r\n1, "{TEA}"\r\n,\r\n2,{CAFE},\r\n'),
        ("a.csv", f"sep=;\nid;Tweet Text\n1;{TEA}\n2;{CAFE}\n"),
        ("a.csv", f'Export, May\n\nid,review\r1,"{TEA}"\rid,review\r2,{CAFE}\r'),
        ("a.csv", f"Comment,made on Monday\n{TABLE}"),
        ("a.csv", f"text\n{TEA}\n{CAFE}\n"),
        ("a.csv", f"Fecha|Reseña\n2024-01-01|{TEA}\n2024-01-02|{CAFE}\n"),
        ("a.csv", f'"1";"{TEA}"  \r\n"2" ;"{CAFE}" \r\n'),
        ("a.csv", f'7,comment,"{TEA}"\n9,comment,{CAFE}\n'),
        ("a.csv", f'Title\nStars,What did you think of us?\n3,"{TEA}"\n5,{CAFE}\n'),
        ("a.csv", f"{TEA}\n{CAFE}\n"),
        ("a.csv", f"Review\nstars;text\n1;{TEA}\n2;{CAFE}\n"),
        ("a.csv", f"author;remarks\nann;{TEA}\nbob;{CAFE}\n"),
        ("a.csv", f"\ufeffid;text\n1;{TEA}\n\ufeffid;text\n2;{CAFE}\n"),
        ("a.csv", TABLE.encode("cp1252")),
        ("a.csv", TABLE.encode("utf-16")),
        ("a.csv", TABLE.encode("utf-16-le")),
        ("a.csv.gz", gzip.compress(TABLE.encode("cp1252"), mtime=0)),
        ("a.zip", zipped({"export/a.csv": TABLE, "__MACOSX/a.csv": "\0"})),
        ("a.tsv", f"text\tid\n{TEA}\t1\n{CAFE}\t2\n"),
        ("a.txt", f"id\ttext\n1\t{TEA}\n2\t{CAFE}\n"),
        ("a.txt", f"\ufeff{TEA}\r\n\r\n{CAFE}"),
        ("piped", TABLE),
        ("piped", f"1;{TEA}\n2;{CAFE}\n"),
        ("piped", f"{TEA}\n{CAFE}\n"),
        ("piped", json.dumps(RECORDS, indent=2)),
        ("a.jsonl", jsonl({"Text": TEA}) + "\n" + json.dumps(CAFE)),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", json.dumps(TEXTS)),
        ("a.json", json.dumps({"count": 2, "reviews": RECORDS}, indent=1)),
        ("a.json", json.dumps({"data": RECORDS})),
        ("a.json", json.dumps({"page": 1, "content": RECORDS})),
        ("a.json", json.dumps({"id": {"0": 1, "1": 2}, "text": {"0": TEA, "1": CAFE}})),
        ("a.json", json.dumps({"columns": ["id", "text"], "data": [[1, TEA], [2, CAFE]]})),
    ],
    ids=lambda value: value if value[:2] in ("a.", "pi") else "",
)
def test_files_as_people_save_them(read, name, content):
    assert texts(read(name, content)) == TEXTS


@pytest.mark.parametrize(
    "lines",
    [
        ["Review, please"],
        ["Review, please", "Good tea", "Bad cake, cold, dry"],
        ["[1] Good tea", "{link} is down", "post"],
        ['"Good" tea; bad cake', "5, 4, 3"],
    ],
)
def test_plain_lines_are_not_taken_for_a_table(read, lines):
    assert texts(read("a.txt", "\n".join(lines))) == lines


@pytest.mark.parametrize(
    "lines", [["The tea was very good, thanks", "I did not like it, sorry"], [TEA] * 5 + ["Review"]]
)
def test_one_column_without_a_header_loses_nothing(read, lines):
    assert texts(read("a.csv", "\n".join(lines))) == lines


def test_quotes_in_tab_separated_text_are_text(read):
    lines = ['"Great" tea, they said', '"Never closed', 'a pipe of 5"']
    content = "id\ttext\n" + "".join(f"{n}\t{line}\n" for n, line in enumerate(lines))
    assert texts(read("a.tsv", content)) == lines


@given(
    st.lists(
        st.text(st.characters(codec="utf-8", min_codepoint=1, exclude_characters="\ufeff")),
        min_size=1,
    )
)
def test_any_text_survives_csv_and_json(tmp_path_factory, lines):
    folder = tmp_path_factory.mktemp("posts")
    records = [{"id": number, "text": text} for number, text in enumerate(lines)]
    files = {"a.jsonl": jsonl(*records), "a.json": json.dumps(records, indent=1)}
    for name, dialect in (("a.csv", "excel"), ("a.tsv", "excel-tab")):
        csv.writer(table := io.StringIO(), dialect).writerows([("id", "text"), *enumerate(lines)])
        files[name] = table.getvalue()
    for name, content in files.items():
        (folder / name).write_bytes(content.encode())
        assert texts(read_posts(folder / name)) == lines


@pytest.mark.parametrize("piece", [7, 11, 64])
def test_a_json_array_is_read_a_window_at_a_time(read, monkeypatch, piece):
    monkeypatch.setattr(json_values, "_PIECE", piece)
    records = [{"text": "é😀" * n, "score": -n * 1.5e9, "seen": False} for n in range(40)]
    posts = read("a.json", json.dumps(records))
    assert [(post.line - 1, post.text) for post in posts] == [(n, "é😀" * n) for n in range(40)]


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.csv", "id,text\n1,  indented \n", "  indented "),
        ("a.csv", 'id,text\n1,"said ""no""  \nand left"  \n', 'said "no"  \nand left'),
        ("a.jsonl", '{"text": "cut \\ud83d"}', "cut \ufffd"),
        ("a.jsonl", '{"id": "1", "text": "a &amp; b", "lang": null}', "a &amp; b"),
        ("a.txt", "lindo<U+0001F60E> <U+26AB>", "lindo😎 ⚫"),
    ],
)
def test_a_text_comes_as_it_was_written(read, name, content, text):
    assert texts(read(name, content)) == [text]


def test_a_western_code_page_is_found_wherever_its_first_accent_is(read, notes):
    lines = ["plain words"] * 30_000 + ["¿La batería? ¡Pésima! Costó 20 € y “duró” un año…"]
    assert texts(read("a.txt", "\n".join(lines).encode("cp1252"))) == lines
    assert "read as cp1252" in notes[0]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("mac-roman", "La batería es pésima y el baño está sucio"), ("cp1251", "Очень плохой отель")],
)
def test_a_doubtful_encoding_is_named_then_read(read, encoding, text):
    with pytest.raises(InputError, match=f"--encoding {encoding}"):
        read("a.txt", text.encode(encoding))
    assert texts(read("a.txt", text.encode(encoding), encoding)) == [text]


@pytest.mark.parametrize("gap", [0, 30_000])
@pytest.mark.parametrize("encodings", [("utf-8", "cp1252"), ("cp1252", "utf-8")])
def test_mixed_encodings_are_refused_and_not_garbled(read, encodings, gap):
    first, second = ("La batería es pésima\n".encode(encoding) for encoding in encodings)
    with pytest.raises(InputError, match=r"a.txt, line \d+: not .* mix encodings"):
        read("a.txt", first + b"plain words\n" * gap + second)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,words\n1,hi\n", r"line 1: no text column. Found: 'id', 'words'.*--text-col"),
        ("a.csv", "n,a,b\n1,the tea is good,the cake is bad\n", "no text column"),
        ("a.csv", "Impressions\nThe tea is good\nThe cake is bad\n", "no text column"),
        ("a.csv", 'id,text\n1,"two\nlines"\n2,good, bad\n', "line 4: 3 cells where the header"),
        ("a.csv", "id,text\n1,two\nlines\n", "line 3: 1 cells"),
        ("a.csv", 'id,text\n1,fine\n2,"never closed\n3,lost\n', "line 3: broken row"),
        ("a.csv", "id,text\n1,a\0\n", "line 2: .* NUL"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"words": "b"}\n', "line 2: no text field"),
        ("a.jsonl", '{"text": ["a"]}\n', "line 1: the text field"),
        ("a.json", '[{"text": "a"},\n{"text": "b"}', "line 2: not valid JSON .*cut short"),
        ("a.json", '[{"text": "a"}, 7]', "item 2: a post must be"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.xlsx", b"PK\x03\x04\x00\x00", "cannot be read as a workbook"),
        ("a.csv.gz", gzip.compress(TABLE.encode(), mtime=0)[:-12], "cut short"),
        ("a.zip", b"PK\x03\x04", "cut short"),
        ("a.txt", "ok\n" + "a" * 1_000_001, "line 2: .* over the limit"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_broken_file_names_the_cause(read, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(name, content)


def test_columns_are_chosen_by_name_number_or_path(read):
    assert texts(read("a.csv", "text,words\na,b\n", text="Words")) == ["b"]
    assert texts(read("a.csv", "a,b\nc,d\n", text="2")) == ["b", "d"]
    assert texts(read("a.csv", "n,words\n1,d\n", text="2")) == ["d"]
    record = {"record": {"text": "a"}, "user": {"name": "A", "screen_name": "b", "place": "Rye"}}
    [post] = read("a.json", jsonl(record), text="record.text", group="user.place")
    assert (post.text, post.author, post.group) == ("a", "b", "Rye")
    with pytest.raises(InputError, match="no column 'who'"):
        read("a.csv", "text\na\n", author="who")


def test_a_wrapper_with_a_message_is_not_taken_for_one_post(read):
    record = {"message": "OK", "reviews": RECORDS}
    with pytest.raises(InputError, match=r"'message'.*'text'.*--text-column"):
        read("a.json", jsonl(record))
    assert texts(read("a.json", jsonl(record), text="text")) == TEXTS
    assert texts(read("a.json", jsonl(record), text="message")) == ["OK"]
    assert texts(read("a.json", jsonl(record, record))) == ["OK", "OK"]


def test_a_chosen_field_may_be_missing_from_some_records_but_not_all(read):
    content = jsonl({"text": "a", "user": {}}, {"text": "b", "label": 0})
    assert [post.group for post in read("a.jsonl", content, group="label")] == ["", "0"]
    for name in ("stars", "user.place"):
        with pytest.raises(InputError, match=f"no field '{name}'. Found: 'text', 'user'"):
            read("a.jsonl", content, group=name)


def test_without_a_header_the_id_and_date_are_found_and_the_guess_is_told(read, notes):
    posts = read("a.csv", f"1;5;2024-03-01;{TEA}\n2;4;2024-03-02;{CAFE}\n")
    assert [(post.id, post.date.day) for post in posts] == [("1", 1), ("2", 2)]
    assert "column 4, with no header" in notes[0]
    assert read("a.csv", f"5;{TEA}\n4;{CAFE}\n")[0].id is None


def test_a_workbook(read, notes):
    rows = [["Export"], [], ["ID", "Text", "Date"], [1, TEA, datetime(2024, 2, 1, 9)], [2, CAFE]]
    posts = read("a.xlsx", workbook(About=[["Made on Monday"]], May=rows))
    assert [(post.line, post.id, post.text) for post in posts] == [(4, "1", TEA), (5, "2", CAFE)]
    assert [post.date for post in posts] == [datetime(2024, 2, 1, 9, tzinfo=UTC), None]
    assert "sheet 'May'" in notes[0]
    both = workbook(May=rows, June=[["text"], [7]])
    with pytest.raises(InputError, match=r"'May', 'June'.*--sheet"):
        read("a.xlsx", both)
    assert texts(read("a.xlsx", both, sheet="june")) == ["7"]


def test_parquet(read):
    pyarrow = pytest.importorskip("pyarrow")
    times = pyarrow.array([1_706_778_000_000_000_001, None], pyarrow.timestamp("ns", "Asia/Tokyo"))
    users = [{"username": "ann"}, None]
    content = parquet(id=[1, 2], text=TEXTS, created_at=times, user=users, stars=[5.0, None])
    assert [post[1:] for post in read("a.parquet", content, group="stars")] == [
        (TEA, 1, "ann", datetime(2024, 2, 1, 9, tzinfo=UTC), "", "5"),
        (CAFE, 2, "", None, "", ""),
    ]
    with pytest.raises(InputError, match=r"a.parquet: no text field. Found: 'words'"):
        read("a.parquet", parquet(words=TEXTS))
    with pytest.raises(InputError, match="cannot be read as Parquet"):
        read("a.parquet", content[:-20])


def test_twarc2(read):
    retweet = {"id": "3", "text": "RT @ann: Tea &amp; ca…", "author_id": "8"}
    original = {
        "id": "1",
        "text": "Tea &amp; ca…",
        "note_tweet": {"text": "Tea &amp; cake &amp;lt;3"},
    }
    page = {
        "data": [
            {**original, "author_id": "7", "lang": "en", "created_at": "2024-02-01T09:00:00.000Z"},
            {**retweet, "referenced_tweets": [{"type": "retweeted", "id": "1"}]},
        ],
        "includes": {"users": [{"id": "7", "username": "ann"}], "tweets": [original]},
        "meta": {"result_count": 2},
    }
    flat = {**retweet, "referenced_tweets": [{"type": "retweeted", **original}]}
    lines = jsonl(
        {"errors": [{"title": "Not Found"}], "__twarc": {}},
        page,
        {"meta": {"result_count": 0}},
        {"data": {"id": "4", "text": "a &gt; b"}},
        {**flat, "author": {"id": "8", "name": "Robert", "username": "bob"}},
    )
    posts = read("a.jsonl", lines)
    assert [(post.id, post.author, post.text) for post in posts] == [
        ("1", "ann", "Tea & cake &lt;3"),
        ("3", "8", "RT @ann: Tea & cake &lt;3"),
        ("4", "", "a > b"),
        ("3", "bob", "RT @ann: Tea & cake &lt;3"),
    ]
    assert (posts[0].date.hour, posts[0].lang) == (9, "en")


def test_the_x_archive(read):
    def part(number, text):
        tweet = {"id_str": "1", "full_text": text, "created_at": "Wed Oct 10 20:19:24 +0000 2018"}
        return f"window.YTD.tweets.part{number} = {json.dumps([{'tweet': tweet}], indent=2)}"

    [post] = read("tweets.js", part(0, "Tea &amp; cake"))
    assert post[1:5] == ("Tea & cake", "1", "", datetime(2018, 10, 10, 20, 19, 24, tzinfo=UTC))
    files = {"data/tweets-part1.js": part(1, CAFE), "data/tweets.js": part(0, TEA)}
    assert texts(read("x.zip", zipped({**files, "data/like.js": "?"}))) == TEXTS


def test_a_folder_is_read_in_order(tmp_path, notes):
    for name in ("part10.txt", "part2.txt", "_SUCCESS", "photo.png"):
        (tmp_path / name).write_text(name)
    assert texts(read_posts(tmp_path, note=notes.append)) == ["part2.txt", "part10.txt"]
    assert "photo.png" in notes[0]


def dated(*dates):
    return "text;date\n" + "".join(f"a;{date}\n" for date in dates)


@pytest.mark.parametrize(
    "date",
    [
        *("2024-01-31T09:30:00Z", "2024-01-31 01:30:00 -0800", "2024-01-31 09:30:00 UTC"),
        *("2024/01/31 09:30", "31/01/2024 09:30", "1/31/24 9:30 AM", "31.01.2024, 09:30"),
        *("31 Jan 2024 09:30", "January 31, 2024 at 9:30 am", "Wed, 31 Jan 2024 09:30:00 GMT"),
        *("Wed Jan 31 10:30:00 +0100 2024", "Wed Jan 31 01:30:00 PST 2024"),
        *("1706693400", "1706693400000", "45322.3958333", "45322,3958333", "20240131093000"),
    ],
)
def test_a_date_however_it_is_written(read, date):
    assert read("a.csv", dated(date))[0].date == datetime(2024, 1, 31, 9, 30, tzinfo=UTC)


def test_a_twelve_hour_clock(read):
    times = ["12:05 AM", "1:05 am", "12:05 PM", "1:05:00 PM", "13:05"]
    posts = read("a.csv", dated(*(f"1/31/2024 {time}" for time in times)))
    assert [post.date.hour for post in posts] == [0, 1, 12, 13, 13]


def test_day_and_month_are_settled_by_the_whole_file_or_by_the_user(read, notes):
    early = ["01/02/2024"] * 100
    assert read("a.csv", dated(*early, "13/02/2024"))[0].date.month == 2
    assert read("a.csv", dated(*early, "02/13/2024"))[0].date.month == 1
    assert read("a.csv", dated(*early), date_order="dmy")[0].date.month == 2
    assert not notes
    for dates in (early, [*early, "13/02/2024", "02/13/2024"]):
        assert {post.date for post in read("a.csv", dated(*dates))} == {None}
        assert "line 2: '01/02/2024' may have the day or the month first" in notes.pop()
    with pytest.raises(InputError, match="--date-order"):
        read("a.csv", dated(*early), date="date")


@pytest.mark.parametrize(
    "date",
    ["09:30", "March 2024", "3 March", "7", "2024-13-01", "Mon 01/02/2024", "1 May 2024 9:00 IST"],
)
def test_no_part_of_a_date_is_made_up(read, notes, date):
    assert read("a.csv", dated(date))[0].date is None
    assert "not a date that can be read" in notes[0]


def test_language_marks(read):
    marks = {"EN-gb": "en", "English": "en", "Español": "es", "fr": "fr"}
    marks |= {"French (Canada)": "fr", "Swedish": "sv", "Euskera": "eu"}
    marks |= dict.fromkeys(["und", "qme", "zxx", "NA", "", "Python"], "")
    posts = read("a.csv", "text,Language\n" + "".join(f"a,{mark}\n" for mark in marks))
    assert [post.lang for post in posts] == list(marks.values())


@pytest.mark.skipif("OBJSENT_ASSETS" not in os.environ, reason="needs the public corpora")
@pytest.mark.parametrize(
    ("folder", "count"),
    [("en/airline", 14_640), ("en/brands-sxsw", 9_093), ("es/pool-topics2022", 62_015)],
)
def test_real_exports_are_read_whole(folder, count):
    posts = read_posts(Path(os.environ["OBJSENT_ASSETS"], folder), note=ignore_note)
    assert sum(1 for _ in posts) == count
