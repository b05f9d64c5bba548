import csv
import io
import json

import pytest
from playwright.sync_api import expect

from cluster_label import Documents

LABELS = ".facet:has(.swatch) .facet-label"


@pytest.fixture
def search(engine, sample):
    """The Python API, which says what the page should show."""
    return Documents(engine, sample.documents).search


def expect_hits(page, hits):
    expect(page.locator(".hit h3")).to_have_text([hit.title for hit in hits][:20])


def members(found, cluster):
    return [found.hits[place] for place in cluster.positions]


def test_search_choose_drill_down_and_go_back(visit, sample, search):
    found = search("ウイルス")
    cluster = found.clusters[0]
    page = visit(index=sample.documents)
    page.get_by_role("searchbox").fill("ウイルス")
    page.keyboard.press("Enter")
    expect_hits(page, found.hits)

    page.locator(LABELS).first.click()
    expect_hits(page, members(found, cluster))
    panel = page.locator(".facet-panel")
    expect(panel.locator("dd").first).to_have_text(f"{int(100 * cluster.concordance + 0.5)}%")
    expect(panel.locator("dd [lang]")).to_have_text([label.text for label in cluster.runners_up])
    assert "ウイルス" in page.locator("mark.query").all_inner_texts()
    assert cluster.label in page.locator("mark.label").all_inner_texts()

    page.get_by_role("link", name=f"Narrow to {cluster.total} matches with this label").click()
    narrowed = search("ウイルス", within=cluster.label).hits
    expect_hits(page, narrowed)
    page.reload()
    expect_hits(page, narrowed)
    crumbs = page.get_by_role("navigation", name="Breadcrumbs").get_by_role("listitem")
    expect(crumbs).to_have_text(["ウイルス", cluster.label])
    crumbs.get_by_role("link").click()
    expect_hits(page, found.hits)

    for earlier in (narrowed, members(found, cluster), found.hits, []):
        page.go_back()
        expect_hits(page, earlier)
    expect(page.get_by_role("searchbox")).to_have_value("")


def test_ten_facets_come_first_and_the_treemap_has_all(visit, sample, search):
    found = search("-存在しない語")
    labels = [cluster.label for cluster in found.clusters]
    rest = ["Other hits"] if found.ungrouped else []
    assert len(labels) > 10
    page = visit(index=sample.documents, q="-存在しない語")
    expect(page.locator(LABELS)).to_have_text(labels[:10] + rest)
    page.get_by_role("button", name="more facet").click()
    expect(page.locator(LABELS)).to_have_text(labels + rest)
    page.get_by_role("switch", name="Show concordance ratios").check()
    expect(page.locator(".ratio-line")).to_have_count(len(labels))

    whole = page.locator(".treemap").bounding_box()
    for tile, cluster in zip(page.locator(".tile").all(), found.clusters, strict=False):
        box = tile.bounding_box()
        share = box["width"] * box["height"] / (whole["width"] * whole["height"])
        assert share == pytest.approx(len(cluster.documents) / len(found.hits), rel=0.02)

    page.get_by_role("link", name="Next").click()
    expect_hits(page, found.hits[20:])
    expect(page.locator(LABELS)).to_have_text(labels + rest)


def test_the_papers_method_can_be_switched_in(visit, sample, search):
    page = visit(index=sample.documents, q="ウイルス")
    page.get_by_label("Method").select_option("paper")
    labels = [cluster.label for cluster in search("ウイルス", method="paper").clusters]
    assert labels != [cluster.label for cluster in search("ウイルス").clusters]
    expect(page.locator(LABELS)).to_have_text(labels)


@pytest.mark.parametrize("like_safari", [False, True])
def test_the_enter_that_confirms_japanese_input_does_not_search(visit, sample, search, like_safari):
    page = visit(index=sample.documents)
    page.get_by_role("searchbox").focus()
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": "クラブ", "selectionStart": 3, "selectionEnd": 3})
    if like_safari:  # the composition ends first, and only the key code tells
        ime.send("Input.insertText", {"text": "クラブ"})
    enter = {"key": "Enter", "text": "\r", "windowsVirtualKeyCode": 229 if like_safari else 13}
    ime.send("Input.dispatchKeyEvent", {"type": "keyDown", **enter})
    if not like_safari:
        ime.send("Input.insertText", {"text": "クラブ"})
    assert "q=" not in page.evaluate("location.search")
    page.keyboard.press("Enter")
    expect_hits(page, search("クラブ").hits)


def test_a_slow_reply_never_replaces_a_newer_one(visit, sample, search):
    page = visit(index=sample.documents, q="ゴルフ")
    expect_hits(page, search("ゴルフ").hits)
    # Hold back the next reply after it has arrived, when cancelling the request no longer helps.
    page.evaluate("""() => {
        const original = fetch;
        window.fetch = async (...request) => {
            window.fetch = original;
            const answer = await (await original(...request)).json();
            document.body.dataset.holding = "";
            await new Promise((resolve) => (window.release = resolve));
            return { ok: true, json: async () => answer };
        };
    }""")
    for query in ("ウイルス", "クラブ"):
        page.get_by_role("searchbox").fill(query)
        page.keyboard.press("Enter")
        expect(page.locator("[data-holding]")).to_be_attached()
    expect_hits(page, search("クラブ").hits)
    page.evaluate("() => { release(); return new Promise((resolve) => setTimeout(resolve)); }")
    expect_hits(page, search("クラブ").hits)


def test_the_keyboard_reaches_the_facets_and_keeps_its_place(visit, sample, search):
    found = search("ウイルス")
    page = visit(index=sample.documents, q="ウイルス")
    page.locator(".facet").first.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect_hits(page, members(found, found.clusters[0]))
    expect(page.locator(".facet").nth(1)).to_be_focused()

    page.locator(".tile").first.focus()
    for key in ("ArrowRight", "Space"):
        page.keyboard.press(key)
    expect_hits(page, members(found, found.clusters[1]))
    expect(page.locator(".tile").nth(1)).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator(".facet-panel .button")).to_be_focused()


def test_odd_documents_stay_text_on_the_page_and_in_exports(visit, engine, index_name, export):
    markup = '<img src="x" onerror="document.title = 1">&lt;b&gt;&amp;lt;'
    long_body = "Nothing to see. " * 5_000 + "At last the ＫＥＬＰ appears. " + "Nothing more. " * 5_000
    records = [
        {
            "id": "markup",
            "title": markup,
            "body": "&lt;script&gt;kelp",
            "note": markup,
            "url": "javascript:void(0)",
        },
        {
            "id": "formula",
            "title": "=1+1",
            "body": '@kelp, "昆布"\nand dashi',
            "url": "https://example.org/a",
        },
        {"id": "untitled", "title": "", "body": long_body, "url": " JavaScript:void(0)"},
    ]
    Documents(engine, index_name).index(records)
    page = visit(index=index_name, q="kelp")
    expect(page.locator(".hit")).to_have_count(3)
    assert sorted(page.locator(".hit h3").all_inner_texts()) == ["<b>&lt;", "=1+1"]
    expect(page.locator(".hit :is(img, b, script)")).to_have_count(0)
    expect(page.locator(".hit a")).to_have_attribute("href", "https://example.org/a")

    page.locator(".hit", has_text="<script>kelp").get_by_role("button", name="Show all fields").click()
    expect(page.locator(".hit dd", has_text="onerror")).to_have_text(markup)
    expect(page.locator(".hit :is(img, b, script)")).to_have_count(0)

    untitled = page.locator(".hit", has_text="untitled")
    expect(untitled.locator("mark.query")).to_have_text("ＫＥＬＰ")
    assert len(untitled.locator(".snippet").inner_text()) < 400
    untitled.get_by_role("button", name="Show full text").click()
    expect(untitled.locator(".snippet")).to_have_text(long_body.strip())
    expect(untitled.locator("mark.query")).to_have_text("ＫＥＬＰ")

    data = export(page, "CSV")
    assert data.startswith(b"\xef\xbb\xbf")
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))}
    assert (rows["formula"]["title"], rows["formula"]["body"]) == ("'=1+1", '\'@kelp, "昆布"\nand dashi')
    assert rows["markup"]["title"] == markup
    assert len(rows["untitled"]["body"]) <= 32_767
    sources = {hit["_id"]: hit["_source"] for hit in json.loads(export(page, "JSON"))["hits"]["hits"]}
    assert sources["formula"]["title"] == "=1+1"
    assert sources["untitled"]["body"].strip() == long_body.strip()

    ungrouped = Documents(engine, index_name).search("kelp").ungrouped
    page.locator(".facet", has_text="Other hits").click()
    expect(page.locator(".facet-panel")).to_contain_text("fit none of the facets")
    expect(page.locator(".hit")).to_have_count(len(ungrouped))


def test_an_index_that_someone_else_built(visit, engine, index_name):
    text = {"type": "text", "analyzer": "cjk"}
    properties = {
        "author_name": text,
        "content_type": text,
        "headline": text,
        "article": {"properties": {"text": text}},
    }
    engine.request("PUT", index_name, body={"mappings": {"properties": properties}})
    article = {
        "author_name": "山田",
        "content_type": "記事",
        "headline": "庭の話",
        "article": {"text": "京都の庭園を歩く。"},
    }
    engine.request("PUT", index_name, "_doc", "1", body=article, params={"refresh": "true"})
    page = visit(index=index_name, q="京都")
    expect(page.locator(".hit h3")).to_have_text("庭の話")
    expect(page.locator(".snippet")).to_have_text("京都の庭園を歩く。")
    page.get_by_label("Title field").select_option("")
    expect(page.locator(".hit:not(:has(h3))")).to_have_count(1)


def test_hits_that_share_an_id_stay_in_their_facets(visit, engine, index_name, export):
    topics = {"golf": "The golf club swing", "jazz": "The jazz club band"}
    for name, text in topics.items():
        index = f"{index_name}-{name}"
        mappings = {"properties": {"title": {"type": "text"}, "body": {"type": "text"}}}
        engine.request("PUT", index, body={"mappings": mappings, "aliases": {index_name: {}}})
        for id, ending in enumerate(["today", "again", "tonight", "at home"]):
            document = {"title": f"{name} {id}", "body": f"{text} {ending}."}
            engine.request("PUT", index, "_doc", str(id), body=document, params={"refresh": "true"})
    page = visit(index=index_name, q="club")
    page.locator(".facet", has_text="jazz").click()
    expect(page.locator(".hit h3")).to_contain_text(["jazz"] * 4)
    expect(page.locator(".hit")).to_have_count(4)
    rows = csv.DictReader(io.StringIO(export(page, "CSV").decode("utf-8-sig")))
    assert sorted(row["title"] for row in rows) == [f"jazz {id}" for id in range(4)]


def test_the_guess_of_title_and_body(visit, sample):
    cases = {
        "author_name content_type headline text": "headline text",
        "author.name title_image page_title body_size articleBody": "page_title articleBody",
        "title title.ja body body.en body.ja summary": "title.ja body.ja",
        "username user_description name description": "name description",
        "投稿者名 件名 内容": "件名 内容",
        "a b": " a",
        "title": " title",
    }
    guesses = visit(index=sample.documents).evaluate(
        """async (cases) => {
            const { guessTextFields } = await import("./static/documents/text-fields.js");
            return cases.map((names) => Object.values(guessTextFields(names.split(" "))).join(" "));
        }""",
        list(cases),
    )
    assert guesses == list(cases.values())
