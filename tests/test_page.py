"""The served page and the API's docs, in headless Chromium."""

# ruff: noqa: F401, F811  (fixtures are imported)
from tests.browser import browser, expect, page
from tests.conftest import ROOT
from tests.networks import networks
from tests.servers import TOKEN, api, pipeline, serving

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def upload(page, name, content):
    click(page, "Upload a file", "tab")
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.get_by_label("File", exact=True).set_input_files(file)


def test_a_typed_text_is_highlighted_and_kept_only_on_request(page, api):
    page.goto(api.url)
    page.get_by_label("Text", exact=True).fill("😀😀 I love the coffee")
    click(page, "Analyse")
    expect(page.locator("#typed mark.object.positive")).to_have_text("coffee")
    expect(page.locator("#empty")).to_be_visible()
    click(page, "Analyse and keep")
    expect(page.locator("#collection")).to_have_text("Typed texts (1 post)")


def test_upload_browse_search_and_delete(page, api):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(api.url)
    upload(page, "posts.csv", (ROOT / "examples/posts.csv").read_bytes())
    click(page, "Upload")
    expect(page.locator(".job.done")).to_contain_text("posts added")
    page.locator("#report").get_by_role("button", name="wifi", exact=True).first.click()
    click(page, "All posts")
    posts = page.locator("#found li")
    expect(posts).to_have_count(api.read("posts", about="wifi")["total"])

    page.locator("#about").click()
    page.get_by_label("Search posts").fill("drinks")
    found = api.texts(q="drinks")
    expect(posts.locator(".objsent-post")).to_have_text(found)
    assert found and not any("drinks" in text for text in found)
    posts.first.get_by_role("button", name="Delete").click()
    expect(posts).to_have_count(len(found) - 1)

    click(page, "Report", "tab")
    expect(page.locator("#report .tiles")).to_contain_text(str(api.read("posts")["total"]))
    with page.expect_download() as download:
        click(page, "Download report")
    assert b"objsent report" in download.value.path().read_bytes()
    click(page, "Delete collection")
    expect(page.locator("#empty")).to_be_visible()


def test_a_refused_file_can_be_put_right(page, api):
    page.goto(api.url)
    upload(page, "odd.csv", b"a,b\nnice day,poor show\n")
    click(page, "Upload")
    expect(page.locator("#upload .problem")).to_contain_text("Choose one with text_column")
    page.get_by_label("text_column").fill("b")
    click(page, "Upload")
    expect(page.locator(".job.done")).to_contain_text("1 post added")


def test_a_network_query_shows_its_progress_even_after_a_reload(page, api, networks):
    networks.publish(150)
    networks.faults[2] = 429, {}, {"retry-after": "600"}
    page.goto(api.url)
    click(page, "Search a network", "tab")
    page.get_by_label("Network", exact=True).select_option("x")
    page.get_by_label("Query", exact=True).fill("cafe")
    click(page, "Collect")
    expect(page.locator(".job")).to_contain_text("100 of 200 posts")
    page.reload()
    expect(page.locator(".job")).to_contain_text("rate limit")
    click(page, "Stop")
    expect(page.locator(".job.stopped")).to_contain_text("100 posts added")
    click(page, "Posts", "tab")
    click(page, "Show more")
    expect(page.locator("#found li")).to_have_count(100)
    expect(page.locator("#more")).to_be_hidden()


def test_markup_stays_text(browser, api):
    text = f"I love the coffee. {SCRIPT}"
    with browser.new_context(bypass_csp=True) as context:  # the page must not lean on its policy
        page = context.new_page()
        page.goto(api.url)
        page.get_by_label("Text", exact=True).fill(text)
        click(page, "Analyse")
        expect(page.locator("#typed .objsent-post")).to_have_text(text)
        upload(page, f"{SCRIPT}.csv", f"text,author\n{text},{SCRIPT}\n".encode())
        click(page, "Upload")
        expect(page.locator(".job.done")).to_contain_text("onerror")
        page.locator("#report").get_by_role("button", name="coffee", exact=True).first.click()
        expect(page.locator("dialog")).to_contain_text(SCRIPT)
        click(page, "All posts")
        expect(page.locator("#found .objsent-post")).to_have_text(text)
        assert page.locator("main script, main img").count() == 0
        assert page.evaluate("window.ran") is None


def test_the_page_asks_for_the_token(page, pipeline, networks, tmp_path):
    with serving(pipeline, networks, tmp_path, TOKEN) as api:
        page.goto(api.url)
        page.get_by_label("needs its token").fill("wrong")
        click(page, "Sign in")
        expect(page.locator("#sign-in")).to_contain_text("not the server's token")
        page.get_by_label("needs its token").fill(TOKEN)
        click(page, "Sign in")
        expect(page.locator("#empty")).to_be_visible()
        assert TOKEN not in page.url


def test_the_docs_work_offline(page, api):
    page.goto(f"{api.url}/docs")
    page.get_by_text("/api/analyze").click()
    click(page, "Execute")
    expect(page.locator(".live-responses-table")).to_contain_text('"object": "sunshine"')
