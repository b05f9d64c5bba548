"""Suggestions, counts, ranges, sorting, pages and exports, on products whose every value is known."""

import csv
import io
import json
import uuid

import pytest
from playwright.sync_api import expect

from cluster_label import Documents

TOPICS = [
    "売上の管理ができる会計ソフトです。",
    "医療費控除の申告を助ける計算ツールです。",
    "東京都の地図を収めた旅行ガイドです。",
]
PRODUCTS = [
    {
        "id": str(n),
        "title": f"商品 {n}",
        "body": TOPICS[n % 3],
        "price": 100 * (n * 7 % 60 + 1),
        "day": f"2024-{n % 6 + 1:02}-15",
        "shop": "北店" if n < 15 else "南店",
        "stock": n % 2 == 0,
        "maker": {"name": "青葉", "about": "長い説明。" * 20},
    }
    for n in range(60)
]
BY_PRICE = sorted(PRODUCTS, key=lambda product: product["price"])
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def shop(chromium, engine):
    name = f"test-{uuid.uuid4().hex[:12]}"
    Documents(engine, name).index(PRODUCTS)
    yield name
    for index in engine.request("GET", f"{name}*", "_settings"):
        engine.request("DELETE", index)


def expect_products(page, products):
    expect(page.locator(".hit h3")).to_have_text([product["title"] for product in products][:20])


def download(page, format):
    with page.expect_download() as event:
        page.get_by_role("button", name=f"Export as {format}").click()
    return event.value.suggested_filename, event.value.path().read_text("utf-8-sig")


def test_sorting_pages_counts_and_ranges(visit, shop):
    page = visit(index=shop, q="商品")
    page.get_by_label("Sort").select_option(label="price, lowest first")
    expect_products(page, BY_PRICE)
    page.get_by_role("link", name="Page 3").click()
    expect_products(page, BY_PRICE[40:])
    expect(page.locator(".pager")).to_contain_text("41–60 of 60")

    north = page.get_by_role("group", name="shop").get_by_role("link", name="北店")
    expect(north.locator(".count")).to_have_text("15")
    north.click()
    in_north = [product for product in BY_PRICE if product["shop"] == "北店"]
    expect_products(page, in_north)

    page.get_by_label("Lowest price").fill("２，０００")
    page.keyboard.press("Enter")
    expect_products(page, [product for product in in_north if product["price"] >= 2000])
    page.get_by_label("Latest day").fill("令和6年2月")
    page.get_by_role("button", name="Apply the range of day").click()
    early = [product for product in BY_PRICE if product["price"] >= 2000 and product["day"] < "2024-03"]
    expect_products(page, [product for product in early if product in in_north])
    page.get_by_role("link", name="Remove shop: 北店").click()
    page.reload()
    expect_products(page, early)

    page = visit(index=shop, q="商品", sort="price:desc", page=9)
    expect_products(page, BY_PRICE[::-1][40:])


def test_a_facet_is_sorted_and_exported_with_every_field(visit, shop):
    page = visit(index=shop, q="商品", sort="price:desc")
    all_name, everything = download(page, "CSV")
    assert [row["id"] for row in csv.DictReader(io.StringIO(everything))] == [p["id"] for p in BY_PRICE[::-1]]

    facet = page.locator(".facet:has(.swatch)").first
    label = facet.locator(".facet-label").inner_text()
    facet.click()
    members = [product for product in BY_PRICE[::-1] if label in product["body"]]
    assert len(members) == 20
    expect_products(page, members)
    page.get_by_role("button", name="Show all fields").first.click()
    expect(page.locator(".hit-fields")).to_contain_text("maker.about" + "長い説明。" * 20)

    name, text = download(page, "CSV")
    assert name == all_name.replace(".csv", f"_{label}.csv")
    rows = [
        (r["id"], r["label"], r["price"], r["stock"], r["maker.name"])
        for r in csv.DictReader(io.StringIO(text))
    ]
    assert rows == [(p["id"], label, str(p["price"]), str(p["stock"]).lower(), "青葉") for p in members]
    answer = json.loads(download(page, "JSON")[1])
    assert [hit["_id"] for hit in answer["hits"]["hits"]] == [product["id"] for product in members]
    assert [cluster["label"] for cluster in answer["clusters"]] == [label]


def test_suggestions_by_reading_with_keys_and_by_a_click_while_composing(visit, shop):
    page = visit(index=shop)
    box, option = page.get_by_role("searchbox"), page.get_by_role("listbox").get_by_role("option").first
    box.fill("医療費控")
    expect(option).to_have_text("医療費控除20")
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("mark.query").first).to_have_text("医療費控除")
    expect(page.get_by_role("listbox")).to_be_hidden()

    box.fill("")
    composition = {"text": "かいけい", "selectionStart": 4, "selectionEnd": 4}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", composition)
    page.get_by_role("option", name="会計ソフト").click()
    expect(box).to_have_value("会計ソフト")
    expect(page.locator("mark.query").first).to_have_text("会計ソフト")


def test_marks_are_the_services_and_partial_matches_are_named(visit, shop):
    page = visit(index=shop, q="売り上げ")
    expect(page.locator("mark.query")).to_have_text(["売上"] * 20)
    expect(page.get_by_role("note")).to_have_text("There are no facets: no label would narrow these hits.")
    page = visit(index=shop, q="医療費控除の期限はいつですか")
    expect(page.get_by_role("note").first).to_contain_text("best partial matches")
    expect(page.get_by_role("note").nth(1)).to_have_text("No document has “期限”.")
    expect(page.locator(".status")).to_contain_text("20 partial matches")


def test_a_label_that_every_match_has_offers_no_drill_down(visit, engine, index_name):
    bodies = ["住宅借入金等特別控除の申告書"] * 4 + ["借入金の利息と返済の計画"] * 4
    records = [{"body": f"{body}、その{n}"} for n, body in enumerate(bodies)]
    Documents(engine, index_name).index(records)
    page = visit(index=index_name, q="借入金")

    def as_if_in_every_match(route):
        answer = route.fetch().json()
        answer["clusters"][0] |= {"narrows": False, "total": answer["hits"]["total"]["value"]}
        route.fulfill(json=answer)

    page.locator(".facet:has(.swatch)").first.click()
    panel = page.locator(".facet-panel")
    expect(panel).to_contain_text("These 4 hits are grouped by similar wording")
    expect(panel.get_by_role("link", name="Narrow to 4 matches")).to_be_visible()
    page.route("**/_facets?*", as_if_in_every_match)
    page.reload()
    expect(panel).to_contain_text("narrows nothing")
    expect(panel.locator(".button")).to_have_count(0)


def test_a_link_to_a_facet_that_is_gone_says_so(visit, shop):
    page = visit(index=shop, q="商品", facet="助ける")
    expect(page.get_by_role("note")).to_contain_text("no longer have the facet “助ける”")
    expect(page.locator(".hit")).to_have_count(20)
    page.get_by_role("link", name="Narrow to “助ける”").click()
    expect(page.locator(".status")).to_contain_text("20 matches")


def test_errors_are_in_the_pages_language_which_is_remembered(visit, shop, service):
    page = visit(index=shop)
    page.get_by_role("link", name="日本語").click()
    expect(page.locator("html")).to_have_attribute("lang", "ja")
    causes = {
        "index=test-no-such-index": "インデックス「test-no-such-index」はありません。",
        f"index={shop}&filter=price=安い..": "「安い」は数値として読めません",
        f"index={shop}&filter=day=春..": "「春」は日付として読めません",
        f"index={shop}&filter=price=9..1": "始まりと終わりが逆",
        f"index={shop}&filter=shop=1..9": "範囲を指定できません",
        f"index={shop}&filter=colour=red": "項目「colour」はありません",
        f"index={shop}&q=商品&sort=colour:asc": "項目「colour」では並べ替えられません",
        f"index={shop}&q=商品&hits=x": "技術的な詳細",
    }
    for query, cause in causes.items():
        page.goto(f"{service}/?{query}")
        expect(page.get_by_role("alert")).to_contain_text(cause)
    page.get_by_role("link", name="キーワードだけで検索").click()
    expect(page.locator(".hit")).to_have_count(20)


def test_both_languages_have_the_same_messages(visit, shop):
    english, japanese = visit(index=shop).evaluate("""() => {
        const keys = (value, path) => value.constructor === Object
            ? Object.entries(value).flatMap(([key, inner]) => keys(inner, `${path}.${key}`))
            : [path];
        const load = async (path) => keys((await import(`./static/${path}.js`)).default, "");
        const both = async (code) =>
            [...(await load(`common/messages/${code}`)), ...(await load(`documents/messages/${code}`))];
        return Promise.all(["en", "ja"].map(both));
    }""")
    assert ".notices.partial" in english
    assert sorted(english) == sorted(japanese)


def test_touch_targets_have_44_pixels(visit, shop):
    page = visit(index=shop, q="商品", filter="price=100..", context=PHONE)
    page.get_by_text("Narrow by field").click()
    measure = """() =>
        [...document.querySelectorAll("a, button, select, summary, .toggle, input:not([role])")]
        .filter((control) => control.checkVisibility())
        .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44)
        .map((control) => control.outerHTML)"""
    expect(page.get_by_role("link", name="Next")).to_be_visible()
    assert page.evaluate(measure) == []
    page.locator(".facet:has(.swatch)").first.click()
    expect(page.locator("mark.label").first).to_be_visible()
    assert page.evaluate(measure) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360
