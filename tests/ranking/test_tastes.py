"""What decides a top ten: each of the examples' tastes, and no scrap of a name."""

import random
from collections import Counter

import orjson
import pytest

from cluster_label.ranking.attributes.names import name_words
from cluster_label.ranking.profiles import shared_analyzer

# A ramen shop, a sushi bar and a café, of unlike prices.
MIXED = [
    ["札幌-01", "札幌-55", "札幌-33"],
    ["京都-46", "京都-05", "札幌-23"],
    ["札幌-11", "京都-30", "京都-53"],
]


def ids(ranking):
    return [hit.item.id for hit in ranking.hits]


@pytest.mark.parametrize("liked", [*MIXED, ["札幌-01", "札幌-05", "札幌-30", "札幌-55", "札幌-33"]])
def test_each_taste_is_in_the_top_ten(indexed, liked):
    counts = Counter(hit.item.categories[0] for hit in indexed.rank(liked, "東京").hits)
    assert min(counts[taste] for taste in ("ラーメン", "寿司", "カフェ")) >= 2


def test_pages_and_the_shown_query_agree_with_the_whole_ranking(indexed, engine, records):
    rng, lifted = random.Random(0), 0
    for liked in [*MIXED, *([row["id"] for row in rng.sample(records[:60], 4)] for _ in range(8))]:
        whole = indexed.rank(liked, "東京", size=60)
        assert len(set(ids(whole))) == 60
        for size in (4, 10):
            pages = [indexed.rank(liked, "東京", size=size, from_=start) for start in range(0, 20, size)]
            assert [id for page in pages for id in ids(page)] == ids(whole)[:20]
            for page in pages[:2]:
                hits = engine.search(indexed.name, orjson.dumps(page.query))["hits"]["hits"]
                assert [hit["_id"] for hit in hits] == ids(page)
        for hit in whole.hits:
            if "variety" in hit.contributions:
                lifted += 1
                assert [reason.kind for reason in hit.reasons].count("categories") == 1
    assert lifted


def test_a_taste_does_not_override_a_filter(indexed):
    ranking = indexed.rank(MIXED[0], "東京", filters={"categories": ["寿司", "居酒屋"]}, exclude="東京-55")
    assert {hit.item.categories[0] for hit in ranking.hits} <= {"寿司", "居酒屋"}
    assert len(set(ids(ranking)) - {"東京-55"}) == 10


@pytest.mark.parametrize(
    ("name", "clue", "scraps"),
    [
        ("すし 本店", "すし", ["本店"]),
        ("珈琲館 丸の内ブリックスクエア店", "珈琲", ["丸の内", "スクエア"]),
        ("寿司政（渋谷店）", "寿司", ["渋谷"]),
        ("うなぎ いしばし", "うなぎ", ["ばし"]),
    ],
)
def test_a_name_keeps_its_clues(name, clue, scraps):
    spellings = [spelling for _, spelling in name_words(shared_analyzer(), name)]
    assert any(clue in spelling for spelling in spellings)
    assert not set(scraps) & set(spellings)


def test_scraps_of_names_decide_nothing_and_clues_do(restaurants):
    rng, prices = random.Random(0), {"ラーメン": 900, "天ぷら": 15_000, "居酒屋": 4000, "カフェ": 1200}
    rows = [
        {"name": f"{area}{n}", "area": area, "genre": genre, "budget": rng.uniform(0.8, 1.2) * prices[genre]}
        for area in "東西"
        for n, genre in enumerate(list(prices) * 12)
    ]
    scrappy = ["天ぷら 哲", "天ぷら 本店", "天ぷら 渋谷店", "天ぷら いしばし", "天ぷら"]
    rows += [{"name": name, "area": "西", "genre": "天ぷら", "budget": 15_000} for name in scrappy]
    liked = ["麺処 哲", "中華そば 本店", "つけ麺 渋谷店", "らーめん たかばし"]
    rows += [{"name": name, "area": "東", "genre": "ラーメン", "budget": 900} for name in liked]
    rows += [{"name": name, "area": area} for name, area in (("青山珈琲", "東"), ("珈琲 みどり", "西"))]
    restaurants.index(row | {"id": row["name"]} for row in rows)

    hits = restaurants.rank(liked, "西", size=60).hits
    assert {hit.item.source["genre"] for hit in hits[:10]} == {"ラーメン"}
    tempura = [hit for hit in hits if hit.item.id in scrappy]
    assert [hit.score for hit in tempura] == pytest.approx([tempura[0].score] * 5, abs=0.02)
    assert {reason.kind for hit in tempura for reason in hit.reasons} == {"weak"}
    best = restaurants.rank("青山珈琲", "西").hits[0]
    assert (best.item.id, best.reasons[0].text) == ("珈琲 みどり", "shared words: 珈琲")


@pytest.mark.parametrize("typed", ["ラーメ", "ﾗｰﾒ", "ラ", "濃厚 ラーメ", "濃厚　ラーメ", "ラーメン"])
def test_find_takes_an_unfinished_word(indexed, records, typed):
    expected = {row["id"] for row in records if row["categories"] == ["ラーメン"]}
    assert {item.id for item in indexed.find(typed, size=200).items} == expected
