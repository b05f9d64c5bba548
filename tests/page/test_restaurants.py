import csv
import io

import pytest
from playwright.sync_api import expect

from cluster_label import Restaurants

LIKED = ["kyoto-010", "kyoto-018", "kyoto-072"]


@pytest.fixture
def places(engine, sample):
    """The Python API, which says what the page should show."""
    return Restaurants(engine, sample.restaurants)


def expect_ranking(page, ranking, column="ours"):
    expect(page.locator(f".ranking.{column} h4")).to_have_text([hit.restaurant.name for hit in ranking.hits])


def test_the_ranking_follows_the_examples_and_the_area(visit, sample, places):
    liked, disliked = (
        places.find("懐石", "京都").restaurants[0],
        places.find("ラーメン", "京都").restaurants[0],
    )
    page = visit(index=sample.documents)
    page.get_by_label("Index").select_option(sample.restaurants)
    expect(page.get_by_text("Start with one that you like")).to_be_visible()
    page.get_by_label("The area you know").select_option("京都")
    page.get_by_label("The area you are going to").select_option("札幌")

    page.get_by_role("searchbox").fill("懐石")
    expect(page.locator(".item-list li")).to_have_count(places.find("懐石", "京都").total)
    like = page.get_by_role("button", name=f"Like: {liked.name}", exact=True)
    like.press("Space")
    expect_ranking(page, places.rank(liked.id, "札幌"))
    expect(like).to_be_focused()
    expect(like).to_have_attribute("aria-pressed", "true")

    page.get_by_role("searchbox").fill("ラーメン")
    page.get_by_role("button", name=f"Dislike: {disliked.name}", exact=True).click()
    in_sapporo = places.rank(liked.id, "札幌", unlike=disliked.id)
    expect_ranking(page, in_sapporo)
    page.get_by_role("button", name="Skip the list").press("Enter")
    expect(page.get_by_label("The area you are going to")).to_be_focused()
    page.get_by_label("The area you are going to").select_option("名古屋")
    expect_ranking(page, places.rank(liked.id, "名古屋", unlike=disliked.id))

    page.go_back()
    expect_ranking(page, in_sapporo)
    page.reload()
    expect(page.locator(".examples .chip")).to_have_text([liked.name, disliked.name])
    page.locator(".examples .chip.unlike").click()
    expect_ranking(page, places.rank(liked.id, "札幌"))


def test_the_picture_and_plain_similarity(visit, sample, places, export):
    ours, plain = places.rank(LIKED, "札幌"), places.rank(LIKED, "札幌", method="nns")
    page = visit(index=sample.restaurants, like=LIKED, to="札幌")
    page.get_by_role("switch", name="Compare with plain similarity").check()
    expect_ranking(page, plain, "plain")
    expect_ranking(page, ours)
    best = ours.hits[0]
    card = page.locator(".card").first
    expect(card.locator(".tags span:not(.only-here)")).to_have_text(best.restaurant.categories)
    expect(card.locator(".numbers strong")).to_have_text(best.item.text("budget"))
    expect(card.locator(".reasons li")).to_have_text([reason.text for reason in best.reasons])

    areas = {area.name: area for area in places.areas()}
    points = [
        amount
        for area in (areas["京都"], areas["札幌"])
        for amount in (area.cheapest_budget, area.typical_budget, area.dearest_budget)
    ]
    expect(page.locator(".chart .amount")).to_have_text([f"{amount:,.0f}" for amount in points])
    for kind, count in {"like": 3, "ours": 10, "plain": 10}.items():
        titles = page.locator(f".chart .dot.{kind} title").all_text_contents()
        assert len("\n".join(titles).splitlines()) == count
    # Both areas share one axis, and the dear examples lie to the right of Kyoto's typical budget.
    lines = [link.evaluate("path => path.getPointAtLength(1e6).x") for link in page.locator(".point").all()]
    assert [amount for _, amount in sorted(zip(lines, points, strict=True))] == sorted(points)
    for dot in page.locator(".dot.like").all():
        assert dot.evaluate("dot => dot.transform.baseVal[0].matrix.e") > lines[1]

    rows = list(csv.DictReader(io.StringIO(export(page, "CSV").decode("utf-8-sig"))))
    assert ",".join(rows[0]) == "method,rank,id,name,area,categories,budget,score,reasons"
    assert [row["id"] for row in rows] == [hit.restaurant.id for hit in ours.hits + plain.hits]


def test_places_with_names_alone(visit, engine, index_name):
    names = {"a": "<b>寿司</b> 松", "b": "<i>寿司</i> 竹", "c": "喫茶 梅"}
    records = [
        {"id": id, "name": name, "area": "東" if id == "a" else "西", "url": "javascript:void(0)"}
        for id, name in names.items()
    ]
    Restaurants(engine, index_name).index(records)
    page = visit(index=index_name, like="a")
    expect(page.locator(".card h4")).to_have_text([names["b"], names["c"]])
    expect(page.locator("main :is(a, b, i)")).to_have_count(0)
    expect(page.locator(".number-figure")).to_be_hidden()
    expect(page.locator("main")).not_to_contain_text("budget")


def test_limits_by_budget_and_category(visit, sample, places):
    page = visit(index=sample.restaurants, like=LIKED, to="札幌")
    page.get_by_text("Limit by budget, category").click()
    page.get_by_label("budget, at most").fill("５，０００円")
    page.get_by_label("category", exact=True).fill("海鮮")
    page.keyboard.press("Enter")
    ranking = places.rank(LIKED, "札幌", max_budget=5000, category="海鮮")
    assert ranking.hits
    expect_ranking(page, ranking)


def test_an_example_that_is_gone_can_be_cleared(visit, sample):
    page = visit(index=sample.restaurants, like="closed-down", to="札幌")
    page.get_by_role("alert").get_by_role("button", name="Clear examples").click()
    expect(page.get_by_text("Start with one that you like")).to_be_visible()


def test_an_example_that_is_gone_does_not_spoil_a_link(visit, sample, places):
    page = visit(index=sample.restaurants, like=[*LIKED, "closed-down"], to="札幌")
    expect_ranking(page, places.rank(LIKED, "札幌"))
    expect(page.locator(".warning")).to_contain_text("closed-down")


def test_an_unfinished_word_finds_examples(visit, sample, places):
    page = visit(index=sample.restaurants, **{"from": "京都"})
    page.get_by_role("searchbox").press_sequentially("ラーメ")
    ramen = places.find("ラーメン", "京都").items
    expect(page.locator(".item-list li")).to_have_count(len(ramen))
    assert set(page.locator(".item-list strong").all_text_contents()) == {item.name for item in ramen}


def test_japanese_browsers_get_japanese(visit, sample):
    page = visit(index=sample.restaurants, like=LIKED, to="札幌", context={"locale": "ja-JP"})
    expect(page.locator("html")).to_have_attribute("lang", "ja")
    expect(page.get_by_text("選んだ例と同じく、エリア内で高価格帯").first).to_be_visible()
    english, japanese = page.evaluate("""() => {
        const keys = (value, path) => typeof value === "object" && !Array.isArray(value)
            ? Object.entries(value).flatMap(([key, inner]) => keys(inner, [...path, key]))
            : [path.join(".")];
        const load = (code) => Promise.all(["common", "items"].map(
            async (view) => keys((await import(`./static/${view}/messages/${code}.js`)).default, [view])));
        return Promise.all(["en", "ja"].map(async (code) => (await load(code)).flat()));
    }""")
    assert sorted(english) == sorted(japanese)
    page.get_by_role("link", name="English").click()
    expect(page.get_by_text("among the dearest here, like your examples").first).to_be_visible()
