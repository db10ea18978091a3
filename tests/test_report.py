import json
import re
from datetime import UTC, datetime, timedelta

import pytest

import objsent
from objsent import Ontology, Tally
from objsent.report import data as report_data
from objsent.report.page import VIEWS
from tests.browser import browser, expect, page  # noqa: F401
from tests.conftest import ROOT, post

# ruff: noqa: F811
P, N = "positive", "negative"
MONDAY = datetime(2026, 3, 2, 9, tzinfo=UTC)
SCRIPT = "</script><script>window.ran=1</script><!--<img src=x onerror=window.ran=1>"


def cafe():
    ontology = Ontology({"wifi": ["internet"]}, {"service": ["waiter", "hostess"]})
    tally = Tally("en", ontology)
    said = [("coffee", P, "great", 12), ("coffee", N, "burnt", 1), ("wifi", N, "slow", 9)]
    said += [("music", P, "lovely", 6), ("music", N, "loud", 6), ("waiter", N, "rude", 5)]
    said += [("hostess", P, "kind", 5), ("service", P, "quick", 2), ("terrace", P, "sunny", 5)]
    said += [("queue", N, "long", 5), ("tea", P, "hot", 5)]
    said += [(f"dish {number}", P, "fine", 1) for number in range(40)]
    for name, sign, words, times in said:
        for n in range(times):
            record = post(f"😀 @harbor the {name} is {words} ({n})", (name, sign, words))
            date, group = MONDAY + timedelta(days=n % 2 * 2), ["Quay", "Station"][sign == N]
            tally.add(record, f"author {n}", date=date, group=group)
    tally.set_aside(other_language=3, blank=2)
    return tally


@pytest.fixture
def show(page, tmp_path):
    def open_report(tally, title="posts.csv", by="branch"):
        objsent.write_report(tmp_path / "report.html", tally, title, by)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    return open_report


def section(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, level=2))


def listed(page):
    return page.locator(".objects tbody .link").all_inner_texts()


def details(page, name):
    page.locator(".objects").get_by_role("button", name=name, exact=True).click()
    return page.get_by_role("dialog")


def test_analyze_writes_one_file_that_opens_offline(cli, page, tmp_path):
    examples = ROOT / "examples"
    options = ["--fast", "--by", "branch", "--ontology", examples / "ontology.toml"]
    status, table = cli("analyze", examples / "posts.csv", "--out", tmp_path, *options)
    assert not status
    assert re.search(r"Concepts.*menu.*Aspects.*Groups.*Station", table, re.DOTALL)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".findings")).to_contain_text(re.compile("coffee.*disliked.*wifi"))
    expect(page.locator(".source")).to_have_text("posts.csv · 2 Mar 2026 to 15 Mar 2026")
    expect(section(page, "By branch")).to_contain_text("Station")
    assert requests == [page.url]


def test_the_summary_and_the_charts(show):
    page = show(cafe())
    expect(page.locator("header")).to_contain_text("3 in another language, 2 blank")
    assert page.locator("header .tile b").all_inner_texts() == ["106", "101", "74%", "+0.49"]
    liked, disliked = section(page, "Aspects").locator(".card").all()
    assert liked.locator(".link").all_inner_texts() == ["coffee", "hostess", "tea", "terrace"]
    assert disliked.locator(".link").all_inner_texts() == ["wifi", "queue", "waiter"]
    assert section(page, "Most divisive").locator(".link").all_inner_texts() == ["music"]
    expect(liked.get_by_label("12 positive, 1 negative")).to_be_visible()

    plot = liked.get_by_label("score +0.85, 95% interval +0.33 to +0.97")
    track, interval = (plot.locator(part).bounding_box() for part in (".track", ".range"))
    ends = (interval["x"], interval["x"] + interval["width"])
    drawn = [2 * (x - track["x"]) / track["width"] - 1 for x in ends]
    assert drawn == pytest.approx([0.33, 0.97], abs=0.02)


def test_an_objects_reasons_names_trend_groups_and_examples(show):
    dialog = details(show(cafe()), "coffee")
    counts = [" ".join(text.split()) for text in dialog.locator(".counts li").all_inner_texts()]
    assert counts == ["great 12", "burnt 1", "@harbor 13"]
    dialog.get_by_text("Show the numbers").click()
    assert dialog.locator(".numbers tbody tr").all_inner_texts() == [
        "2 Mar 2026\t6\t1",
        "3 Mar 2026\t0\t0",
        "4 Mar 2026\t6\t0",
    ]
    expect(dialog.locator("li", has_text="Quay").get_by_label("12 positive, 0 neg")).to_be_visible()
    example = dialog.locator(".objsent-post").last
    expect(example).to_have_text("😀 @harbor the coffee is burnt (0)")
    expect(example.locator("mark.object.negative")).to_have_text("coffee")
    expect(example.locator("mark.words.negative")).to_have_text("burnt")


def test_a_concept_shows_its_members(show):
    dialog = details(show(cafe()), "service")
    members = dialog.locator(".part", has_text="Members").locator("li .label")
    assert members.all_inner_texts() == ["hostess", "waiter", "“service” itself"]
    dialog.get_by_role("button", name="waiter").click()
    expect(dialog).to_contain_text("Part of service.")


def test_the_table_searches_sorts_and_grows(show):
    page = show(cafe())
    assert len(listed(page)) == 25
    page.get_by_role("button", name="Show more").click()
    assert len(listed(page)) == 49
    page.get_by_role("button", name="Negative").click()
    assert listed(page)[0] == "wifi"
    searches = {"CAFÉ": [], "#Cóf": ["coffee"], "internet": ["wifi"]}
    for query, found in {**searches, "service": ["service", "waiter", "hostess"]}.items():
        page.get_by_role("searchbox").fill(query)
        assert sorted(listed(page)) == sorted(found)
    page.get_by_label("Kind of object").select_option("concept")
    assert listed(page) == ["service"]


def test_the_keyboard_is_enough(show):
    page = show(cafe())
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog", name="coffee")).to_be_visible()
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Close")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator(".findings .link").first).to_be_focused()


@pytest.mark.parametrize("text", [SCRIPT, "=cmd() {data} ${x} &copy; __proto__"])
def test_users_text_stays_text(show, text):
    tally = Tally("en")
    tally.add(post(f"I say {text}", (text, P, text), ("I", N, text)), group=text)
    page = show(tally, title=text, by=text)
    assert page.title() == f"{text} · objsent report"
    expect(page.locator(".source")).to_have_text(text)
    expect(page.locator(".matrix thead th").last).to_have_text(text)
    dialog = details(page, text)
    expect(dialog.locator(".objsent-post")).to_have_text(f"I say {text}")
    expect(dialog.locator(".counts li")).to_contain_text([text.lower()])
    assert page.evaluate("window.ran") is None
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)


def test_it_fits_a_phone_and_prints(show):
    tally = cafe()
    tally.add(post("x" * 300, ("x" * 300, P, "x" * 200)), group="y" * 200)
    page = show(tally, title="z" * 200)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.emulate_media(media="print")
    expect(page.get_by_role("searchbox")).to_be_hidden()
    assert page.pdf().startswith(b"%PDF")


def test_a_large_report_says_what_it_leaves_out(show, monkeypatch):
    monkeypatch.setattr(report_data, "MOST_OBJECTS", 20)
    monkeypatch.setattr(report_data, "_DETAIL_CHARACTERS", 1)
    page = show(cafe())
    expect(section(page, "All objects")).to_contain_text(
        re.compile("leaves out the 29 least discussed of 49 objects.*details for 9 of")
    )
    expect(details(page, "dish 0")).to_contain_text("example posts only for more discussed")


def test_tallies_with_little_to_show(show):
    expect(show(Tally()).locator(".findings")).to_contain_text("No post has an opinion")
    page = show(Tally.load(ROOT / "tests/data/tally-v1.json"), title="", by="")
    expect(details(page, "rain").locator("mark.object")).to_have_count(4)
    expect(page.get_by_text("Over time")).to_have_count(0)

    record = post("Acme reports today", ("Acme", "neutral"))
    record["opinions"][0]["target"] = "Acme"
    tally = Tally("en", Ontology(concepts={"firms": ["Acme"]}))
    tally.add(record, date=MONDAY, group="news")
    page = show(tally)
    expect(section(page, "Named targets")).to_contain_text("no opinion")
    expect(details(page, "firms")).to_contain_text("1 of 1 post mention")


def test_the_views_work_as_files_under_a_strict_policy(page, tmp_path):
    for name in ("views.js", "views.css"):
        (tmp_path / name).write_bytes((VIEWS / name).read_bytes())
    (tmp_path / "page.html").write_text(
        '<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="'
        "default-src 'none'; script-src file:; style-src file:; require-trusted-types-for 'script'"
        '"><link rel="stylesheet" href="views.css"><script src="views.js"></script>'
        '<body class="objsent">'
    )
    page.goto((tmp_path / "page.html").as_uri())
    page.evaluate(
        "data => objsent.showReport(document.body, data, {onSearch: name => window.asked = name})",
        json.loads(json.dumps(report_data.report_data(cafe()))),
    )
    assert page.locator(".side.positive i").first.bounding_box()["width"] > 20
    details(page, "wifi").get_by_role("button", name="All posts").click()
    assert page.evaluate("window.asked") == "wifi"


def test_render_marks_a_post_for_a_notebook(fast, page):
    text = f"I love the sunshine, but I hate the rain. {SCRIPT}"
    page.set_content(objsent.render(fast(text))._repr_html_())
    expect(page.locator("p")).to_have_text(text)
    expect(page.locator("mark.object.positive").first).to_have_text("sunshine")
    expect(page.locator("mark.words.negative").first).to_have_text("hate")
    signs = "marks => marks.map(mark => getComputedStyle(mark, '::after').content)"
    assert page.locator("mark.object").evaluate_all(signs)[:2] == ['"+"', '"−"']
    assert page.evaluate("window.ran") is None
