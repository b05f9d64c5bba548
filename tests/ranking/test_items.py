"""Hotels: items in their own field names, through Python and HTTP."""

import random

import numpy as np
import pytest

from cluster_label.errors import InputError, NotFoundError
from cluster_label.ranking import Items

LIKE = ["T001", "T002"]


def ids(ranking):
    return [hit.item.id for hit in ranking.hits]


def standing(rows, field):
    values = np.array([row[field] for row in rows])
    return {row["id"]: (values < row[field]).mean() for row in rows}


def test_large_and_near_for_one_city_finds_large_and_near_for_the_other(engine, index_name, hotel_rows):
    hotels = Items(engine, index_name)
    hotels.index(hotel_rows, numbers=["size", "walk"])
    cities = {"Tokyo": hotel_rows[:300], "Sapporo": hotel_rows[300:]}
    size, walk = (standing(hotel_rows[:300], f) | standing(hotel_rows[300:], f) for f in ("size", "walk"))
    for source, target in (("Tokyo", "Sapporo"), ("Sapporo", "Tokyo")):
        fitting = [r["id"] for r in cities[source] if size[r["id"]] >= 0.8 and walk[r["id"]] < 0.25]
        draws = (random.Random(seed).sample(fitting, 5) for seed in range(5))
        found = [id for liked in draws for id in ids(hotels.rank(liked, target))]
        assert np.median([size[id] for id in found]) >= 0.8
        assert np.median([walk[id] for id in found]) < 0.25


@pytest.mark.parametrize(
    ("filters", "holds"),
    [
        (["評価=4.6.."], lambda row: (row["評価"] or 0) >= 4.6),
        (["評価=..3.2"], lambda row: row["評価"] and row["評価"] <= 3.2),
        (["評価=４．５"], lambda row: row["評価"] == 4.5),
        (["walk=5..8", "open=true"], lambda row: 5 <= row["walk"] <= 8 and row["open"]),
        (["rooms=9..100"], lambda row: row["rooms"] <= 100),
        (["opened=2020-01-01..2021-12-31"], lambda row: row["opened"][:4] in ("2020", "2021")),
        (["type=ｒｅｓｏｒｔ", "chain=A"], lambda row: (row["type"], row["chain"]) == ("Resort", "A")),
        (["about=朝食が人気"], lambda row: row["about"] == "朝食が人気"),
        (["id=S007"], lambda row: row["id"] == "S007"),
        (["name=ホテルs7"], lambda row: row["id"] == "S007"),
        (["area=sapporo", "lat=..43.0105"], lambda row: row["lat"] <= 43.0105),
        ({"type": ["旅館", "Resort"], "open": False}, lambda r: r["type"] != "ビジネス" and not r["open"]),
    ],
)
def test_a_filter_on_any_field(hotels, hotel_rows, filters, holds):
    expected = {row["id"] for row in hotel_rows[300:] if holds(row)}
    assert 0 < len(expected) < 300
    assert set(ids(hotels.rank(LIKE, "Sapporo", size=300, filters=filters))) == expected
    assert {item.id for item in hotels.find("", "Sapporo", size=300, filters=filters).items} == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"filters": "rating=4.."}, "no field 'rating'.*評価"),
        ({"filters": "評価=good"}, "holds numbers"),
        ({"filters": "type=1..2"}, "no range"),
        ({"filters": "open"}, "FIELD=VALUE"),
        ({"max_budget": 3000}, "no budget"),
        ({"to": None}, "Say what to rank"),
        ({"from_": -1}, "first hit"),
        ({"lang": "fr"}, "en, ja"),
    ],
)
def test_a_mistake_is_named(hotels, options, message):
    with pytest.raises(InputError, match=message):
        hotels.rank(**{"like": LIKE, "to": "Sapporo"} | options)


def test_pages_and_exclusions(hotels):
    whole = ids(hotels.rank(LIKE, "Sapporo", size=28))
    assert [
        id for at in range(0, 28, 7) for id in ids(hotels.rank(LIKE, "Sapporo", size=7, from_=at))
    ] == whole
    without = hotels.rank("T001", "Sapporo", exclude=[*ids(hotels.rank("T001", "Sapporo", size=3)), "gone"])
    assert (without.total, ids(without)) == (297, ids(hotels.rank("T001", "Sapporo", from_=3)))
    assert hotels.rank(LIKE, "Sapporo", from_=300).notes == ["The page begins after the last hit."]


def test_several_areas_or_only_a_position(hotels):
    both = hotels.rank("T001", ["sapporo", "Tokyo", "ＴＯＫＹＯ"], size=20)
    apart = [hit for area in ("Sapporo", "Tokyo") for hit in hotels.rank("T001", area, size=20).hits]
    assert (both.total, both.to_json()["to"]) == (599, ["Sapporo", "Tokyo"])
    assert ids(both) == [hit.item.id for hit in sorted(apart, key=lambda hit: -hit.score)[:20]]
    near = hotels.rank("T001", near="43.1,140", radius="250m")  # a thousandth of a degree is 111 m
    assert sorted(ids(near)) == ["S098", "S099", "S100", "S101", "S102"]


def test_missing_examples_are_passed_over_only_when_asked(hotels):
    with pytest.raises(NotFoundError, match="'gone'"):
        hotels.rank([*LIKE, "gone"], "Sapporo")
    ranking = hotels.rank([*LIKE, "gone"], "Sapporo", unlike="lost", skip_missing=True)
    assert (ids(ranking), ranking.missing) == (ids(hotels.rank(LIKE, "Sapporo")), ["gone", "lost"])
    assert "gone, lost" in ranking.notes[0]
    with pytest.raises(NotFoundError, match="None of the liked"):
        hotels.rank("gone", "Sapporo", skip_missing=True)


def test_spellings_of_an_area_are_one(hotels):
    assert [(area.name, area.count) for area in hotels.areas()] == [("Sapporo", 300), ("Tokyo", 300)]
    for typed in ("Tokyo", "tokyo", "ＴＯＫＹＯ", " tokyo "):
        ranking = hotels.rank("S001", typed, size=300)
        assert [hit.item.area for hit in ranking.hits] == ["Tokyo"] * 300


def test_an_unknown_number_stays_unknown_and_sorts_last(hotels, hotel_rows):
    known = sorted(row["評価"] for row in hotel_rows[300:] if row["評価"])
    for order, expected in (("asc", known), ("desc", known[::-1])):
        items = hotels.find("", "Sapporo", size=300, sort=f"評価:{order}").items
        assert [item.number("評価") for item in items] == [*expected, *[None] * 18]
    assert items[-1].to_json()["numbers"]["評価"] == {"text": None, "percentile": None}
    summary = hotels.areas()[0].numbers["評価"]
    assert (summary.count, summary.min, summary.max) == (282, known[0], known[-1])


def test_the_service_answers_as_python_does(hotels, service):
    body = {"like": [*LIKE, "gone"], "to": ["sapporo"], "from": 2, "size": 3, "filter": ["評価=4.."]}
    body |= {"exclude": ["S001"], "skip_missing": True}
    expected = hotels.rank(LIKE, "Sapporo", from_=2, size=3, filters="評価=4..", exclude="S001")
    answer = service.post(f"/{hotels.name}/_rank_by_example", json=body).json()
    assert (answer["hits"], answer["missing"]) == (expected.to_json()["hits"], ["gone"])
    overview = service.get(f"/{hotels.name}/_areas").json()
    assert overview["schema"]["numbers"] == list(overview["areas"][0]["numbers"]) == ["size", "walk", "評価"]
    found = service.get(f"/{hotels.name}/_items?q=露天&area=tokyo&sort=size:desc&filter=open=true").json()
    assert found == hotels.find("露天", "Tokyo", sort="size:desc", filters="open=true").to_json()
    assert found["hits"]["hits"]


@pytest.mark.parametrize(
    ("header", "body", "lang"),
    [
        ("ja-JP,ja;q=0.9,en;q=0.8", {}, "ja"),
        ("fr, en;q=0.5, ja;q=0.8", {}, "ja"),
        ("ja;q=0, fr", {}, "en"),
        ("ja", {"lang": "en"}, "en"),
    ],
)
def test_reasons_follow_the_language_asked_for(hotels, service, header, body, lang):
    url, body = f"/{hotels.name}/_rank_by_example", {"like": LIKE, "to": "Sapporo"} | body
    hits = service.post(url, json=body, headers={"accept-language": header}).json()["hits"]
    assert hits == hotels.rank(LIKE, "Sapporo", lang=lang).to_json()["hits"]
    assert ("e" in hits["hits"][0]["reasons"][0].replace("size", "").replace("type", "")) == (lang == "en")


@pytest.mark.parametrize(
    ("named", "message"),
    [
        ({"numbers": "stars"}, "No record has a number in the field 'stars'. The columns are .*size"),
        ({"numbers": "type"}, "No record has a number"),
        ({"numbers": "size", "categories": "size"}, "only one of"),
        ({"categories": "area"}, "meaning of its own"),
    ],
)
def test_a_wrong_schema_builds_nothing(engine, index_name, hotel_rows, named, message):
    items = Items(engine, index_name)
    with pytest.raises(InputError, match=message):
        items.index(hotel_rows[:5], **named)
    assert not items.live.exists()


def test_numbers_as_listings_spell_them(engine, index_name):
    spelt = {"25㎡": 25, "徒歩５分": 5, "1,200": 1200, "-3.5": -3.5, "0": 0, "20～30": 25, "不明": None}
    items = Items(engine, index_name)
    items.index([{"id": text, "name": text, "area": "町", "n": text} for text in spelt], numbers="n")
    for _ in range(2):
        assert {item.text("n"): item.number("n") for item in items.get(spelt).items} == spelt
        assert set(ids(items.rank("不明", "町", filters="n=..0"))) == {"-3.5", "0"}
        items.reindex()
