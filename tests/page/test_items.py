"""Items with a schema of their own. What the page says is checked against the records that were indexed."""

import csv
import io
import math
import random
import re
import uuid
from fractions import Fraction
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cluster_label.ranking import Items

AREAS = ["kyoto", "oita", "osaka", "tochigi", "tokushima", "tokyo"]
BANDS = {"1,000～1,999円": 1499.5, "2,000～2,999円": 2499.5, "20,000～29,999円": 24999.5, "60,000円": 60000}
NUMBERS = [
    "料金",
    "winter",
    "score",
]  # bands, a number around zero, and one that is named like a column of ours


def generate():
    rng = random.Random(0)
    for area in AREAS:
        for number in range(25):
            numbers = {
                "料金": rng.choices(list(BANDS), [8, 6, 2, 1])[0],
                "winter": rng.randint(-9, 12),
                "score": rng.randint(30, 49) / 10,
            }
            yield {
                "id": f"{area}{number}",
                "name": f"宿 {area}{number}",
                "area": area,
                "type": rng.choice(["旅館", "民宿"]),
                "photo_url": "https://example.com/photo.jpg",
                "予約": f"https://example.com/{area}{number}",
                **{field: value for field, value in numbers.items() if rng.random() > 0.1},
            }


INNS = {inn["id"]: inn for inn in generate()}
BY_NAME = {inn["name"]: inn for inn in INNS.values()}


def value_of(inn, field):
    return BANDS.get(inn[field], inn[field])


def text_of(inn, field):
    return inn[field] if field == "料金" else f"{inn[field]:g}"


def share_below(inn, field):
    here = [
        value_of(other, field) for other in INNS.values() if other["area"] == inn["area"] and field in other
    ]
    return Fraction(sum(value < value_of(inn, field) for value in here), len(here))


@pytest.fixture(scope="module")
def inns(chromium, engine):
    items = Items(engine, f"test-{uuid.uuid4().hex[:12]}")
    items.index(INNS.values(), numbers=NUMBERS, categories=["type"])
    yield items
    for index in engine.request("GET", f"{items.name}*", "_settings"):
        engine.request("DELETE", index)


def ranked(page, ranking):
    expect(page.locator(".card h4")).to_have_text([hit.item.name for hit in ranking.hits])
    expect(page.locator('[aria-busy="true"]')).to_have_count(0)
    return [INNS[hit.item.id] for hit in ranking.hits]


def marks_and_ticks(page):
    return page.evaluate("""() => [
        [...document.querySelectorAll(".dot")].map((dot) => ({
            kind: dot.classList[1],
            x: dot.transform.baseVal[0].matrix.e,
            label: dot.querySelector("text").textContent,
            lines: dot.querySelector("title").textContent.split("\\n"),
        })),
        [...document.querySelectorAll(".tick")].map((tick) => [tick.textContent, tick.x.baseVal[0].value]),
    ]""")


def expect_marks_at_their_values(page, field, values):
    """Reads each mark off the axis, as a person would."""
    marks, ticks = marks_and_ticks(page)
    scaled = math.log if page.get_by_text("Log scale").count() else float
    (first, left), (last, right) = ((scaled(float(t.replace(",", ""))), x) for t, x in (ticks[0], ticks[-1]))
    width = page.locator(".chart svg").bounding_box()["width"]
    for mark in marks:
        assert 0 < mark["x"] < width
        for line in mark["lines"]:
            value = scaled(value_of(values[line.split(": ")[0]], field))
            assert mark["x"] == pytest.approx(
                left + (right - left) * (value - first) / (last - first), abs=0.1
            )
    return marks


def expect_true_sentence(sentence, group, field):
    known = sorted((inn for inn in group if field in inn), key=lambda inn: value_of(inn, field))
    low, high = text_of(known[0], field), text_of(known[-1], field)
    assert f"{field} {low if low == high else f'from {low} to {high}'}." in sentence
    share = sum(share_below(inn, field) for inn in known) / len(known)
    assert -0.01 <= 100 * share - int(re.search(r"higher than (\d+)%", sentence)[1]) <= 1.01
    assert all(inn["area"] in sentence for inn in known)
    assert re.findall(r"Unknown for (\d+)", sentence) == [str(n) for n in [len(group) - len(known)] if n]


def test_every_statement_holds_for_random_rankings(visit, inns):
    rng = random.Random(1)
    page = visit(index=inns.name)
    expect(page.get_by_text("Start with one that you like")).to_be_visible()
    undrawn = 0
    for field in NUMBERS * 4:
        to, like = rng.choice(AREAS), rng.sample(list(INNS), rng.choice([3, 5, 9]))
        state = urlencode({"index": inns.name, "like": like, "to": to, "number": field}, doseq=True)
        page.evaluate(
            "to => { history.pushState(null, '', to); dispatchEvent(new Event('popstate')) }", f"?{state}"
        )
        liked, results = [INNS[id] for id in like], ranked(page, inns.rank(like, to))

        for kind, group in {"like": liked, "ours": results}.items():
            expect_true_sentence(page.locator(f".about.{kind}").text_content(), group, field)
        marks = expect_marks_at_their_values(page, field, BY_NAME)
        left_out = "".join(page.locator(".undrawn").all_text_contents())
        undrawn += bool(left_out)
        drawn = [inn for inn in liked if inn["area"] not in left_out] + results
        assert sorted(line for mark in marks for line in mark["lines"]) == sorted(
            f"{inn['name']}: {text_of(inn, field)}" for inn in drawn if field in inn
        )
        for mark in (mark for mark in marks if mark["kind"] == "ours"):
            runs = [[int(end) for end in run.split("–")] for run in mark["label"].split(", ")]
            names = [results[rank - 1]["name"] for run in runs for rank in range(run[0], run[-1] + 1)]
            assert names == [line.split(": ")[0] for line in mark["lines"]]

        said = []
        for inn, number in ((inn, number) for inn in results for number in NUMBERS if number in inn):
            share = share_below(inn, number)
            standing = f"Higher than {math.floor(100 * share)}% here" if share else "None lower here"
            said.append(f"{number} {text_of(inn, number)}{standing}")
        assert page.locator(".numbers p").all_text_contents() == said
    assert undrawn


def test_a_value_beyond_the_bars_widens_the_axis(visit, engine, index_name):
    records = [inn for inn in INNS.values() if inn["area"] in ("kyoto", "oita") and "料金" in inn]
    items, palace = Items(engine, index_name), {"id": "new", "name": "御殿", "area": "kyoto", "料金": 900_000}
    items.index(records, numbers=["料金"])
    items.index([palace], append=True)
    page = visit(index=index_name, like="new", to="oita")
    ranked(page, items.rank("new", "oita"))
    marks = expect_marks_at_their_values(page, "料金", BY_NAME | {"御殿": palace})
    assert ["御殿: 900,000"] in [mark["lines"] for mark in marks]
    expect(page.locator("figcaption")).to_contain_text("Low and high are averages")


def test_limits_links_and_the_export(visit, inns, export):
    page = visit(
        index=inns.name, like="kyoto1", to="oita", context={"viewport": {"width": 360, "height": 740}}
    )
    page.get_by_text("Limit by 料金, winter, score, type").click()
    expect(page.locator("datalist option")).to_have_count(2)
    page.get_by_label("料金, at most").fill("3,000")
    page.get_by_label("winter, at least").fill("-5")
    page.get_by_label("type", exact=True).fill("旅館")
    page.get_by_role("button", name="Apply").click()
    results = ranked(page, inns.rank("kyoto1", "oita", filters=["料金=..3000", "winter=-5..", "type=旅館"]))
    assert {inn["id"] for inn in results} == {
        id
        for id, inn in INNS.items()
        if (inn["area"], inn["type"]) == ("oita", "旅館")
        and BANDS.get(inn.get("料金"), math.inf) <= 3000
        and inn.get("winter", -math.inf) >= -5
    }
    expect(page.locator(".card a").first).to_have_attribute("href", results[0]["予約"])
    assert not (audit := Axe().run(page)).violations_count, audit.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    rows = list(csv.DictReader(io.StringIO(export(page, "CSV").decode("utf-8-sig"))))
    assert ",".join(rows[0]) == "method,rank,id,name,area,type,料金,winter,score,_score,reasons,url"
    assert [(row["料金"], row["winter"], row["url"]) for row in rows] == [
        (inn["料金"], str(inn["winter"]), inn["予約"]) for inn in results
    ]

    page.get_by_role("button", name="Remove type: 旅館").click()
    ranked(page, inns.rank("kyoto1", "oita", filters=["料金=..3000", "winter=-5.."]))
    expect(page.get_by_label("type", exact=True)).to_have_value("")
    for typed, answer in {"many": "'many' is not one", "99": "Nothing here is within the limits"}.items():
        page.get_by_label("winter, at least").fill(typed)
        page.keyboard.press("Enter")
        expect(page.get_by_text(answer)).to_be_visible()
    page.get_by_role("button", name="Clear limits").click()
    ranked(page, inns.rank("kyoto1", "oita"))


def test_examples_are_sorted_by_a_number(visit, inns):
    page = visit(index=inns.name, **{"from": "ＯＩＴＡ"})
    expect(page.get_by_label("The area you know")).to_have_value("oita")
    page.get_by_label("Sort").select_option(label="winter, low to high")
    known = sorted(inn["winter"] for inn in INNS.values() if inn["area"] == "oita" and "winter" in inn)
    expect(page.locator(".item-list li").filter(has_text="winter")).to_have_text(
        [re.compile(rf"winter\s{value} ") for value in known]
    )
    expect(page.locator(".item-list li").last).not_to_contain_text("winter")


@pytest.mark.parametrize("label", ["The area you know", "The area you are going to"])
def test_typing_an_area_picks_that_area(visit, inns, label):
    page = visit(index=inns.name, like="kyoto1")
    expect(page.locator(".card")).to_have_count(10)
    page.get_by_label(label).press_sequentially("tokyo")
    expect(page.get_by_label(label)).to_have_value("tokyo")
    expect(page).to_have_url(re.compile("=tokyo"))
