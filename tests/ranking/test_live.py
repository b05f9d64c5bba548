"""Writes to an index of items: in place with the stored fit, and refitted when they have changed it much."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from cluster_label import Documents, Items, Restaurants
from cluster_label.engine import index_info, read_manifest
from cluster_label.errors import ClusterLabelError, InputError, NotFoundError


@pytest.fixture
def two_areas(restaurants, records):
    restaurants.index(records[:120])
    return restaurants


def generation(items):
    return read_manifest(items.engine, items.name).generation


def info(items):
    return index_info(items.engine, items.name)


def scores(items, to="東京"):
    return {hit.item.id: hit.score for hit in items.rank("札幌-30", to, size=100).hits}


def test_a_few_writes_use_the_stored_fit(two_areas, records):
    fitted, before = generation(two_areas), scores(two_areas)
    changed = records[61] | {"budget": "2万円", "席": 8}
    assert two_areas.index([records[90] | {"id": "twin"}, changed], append=True).count == 121
    assert two_areas.delete("東京-05").count == 120
    after = scores(two_areas)
    assert after.pop("twin") == pytest.approx(before["東京-30"], abs=1e-5)
    assert after.pop("東京-01") != before.pop("東京-01")
    assert after == {id: score for id, score in before.items() if id != "東京-05"}
    (found,) = two_areas.find(filters=["席=5..", "budget=20000"]).items
    assert (found.budget_text, found.budget_percentile) == ("2万円", pytest.approx(52 / 60, abs=1e-3))
    assert (generation(two_areas), info(two_areas).changed) == (fitted, 3)


def test_a_new_area_is_fitted_while_searches_go_on(two_areas, indexed, records):
    done = threading.Event()

    def search():
        totals = set()
        while not done.is_set():
            totals.add(two_areas.rank(["札幌-30", "札幌-01"], "東京").total)
        return totals

    with ThreadPoolExecutor() as pool:
        searching = pool.submit(search)
        try:
            assert two_areas.index(records[120:], append=True).areas == 3
        finally:
            done.set()
    assert searching.result() == {60}
    assert scores(two_areas, "京都") == scores(indexed, "京都")
    assert info(two_areas).changed == 0


def test_much_change_in_one_area_refits_its_points(two_areas, records):
    dearer = [row | {"budget": 90_000} for row in records[:15]]  # a quarter of it, but an eighth of the index
    two_areas.index(dearer, append=True)
    assert two_areas.areas()[0].numbers["budget"].max == 90_000
    assert info(two_areas).changed == 0
    two_areas.delete(row["id"] for row in dearer)
    assert two_areas.areas()[0].numbers["budget"].max == 10_000
    assert info(two_areas).changed == 0


def test_an_index_can_be_emptied_and_filled_again(restaurants, records):
    restaurants.index(records[:5])
    result = restaurants.delete(row["id"] for row in records[:5])
    assert (result.count, restaurants.areas()) == (0, [])
    with pytest.raises(InputError, match="no restaurants to fit"):
        restaurants.reindex()
    restaurants.index(records[60:70], append=True)
    assert restaurants.rank("東京-00", "東京").total == 9
    with pytest.raises(NotFoundError, match="nearest are: 東京"):
        restaurants.rank("東京-00", "札幌")


def test_writes_over_http(two_areas, service):
    url, shop = (
        f"/{two_areas.name}",
        {"name": "新店", "area": "東京", "genre": "寿司", "budget": "3001～4000円"},
    )
    assert service.put(f"{url}/_doc/new?refresh=true", json=shop).status_code == 201
    assert service.post(f"{url}/_update/new?refresh=true", json={"doc": {"席": 9}}).status_code == 200
    assert service.get(f"{url}/_doc/new").json()["_source"] == shop | {"席": 9}
    (hit,) = two_areas.rank("札幌-30", "東京", filters=["席=9", "budget=3000..4000"], category="寿司").hits
    assert (hit.item.id, hit.item.budget_text) == ("new", "3001～4000円")
    service.post(f"{url}/_update/new?refresh=true", json={"doc": {"budget": None}})
    assert two_areas.get("new").items[0].text("budget") is None
    for wrong in ({"name": "店"}, shop | {"area": ""}, shop | {"lat": 200, "lon": 0}, shop | {"席": "多数"}):
        assert service.put(f"{url}/_doc/bad", json=wrong).status_code == 400, wrong
    assert service.delete(f"{url}/_doc/new?refresh=true").status_code == 200
    assert two_areas.find().total == 120

    service.put(f"{url}/_doc/first?refresh=true", json=shop | {"area": "那覇"})
    deadline = time.monotonic() + 60
    while not (ranking := two_areas.rank("札幌-30", "那覇")).area.numbers:  # until the service has refitted
        assert ranking.total == 1 and time.monotonic() < deadline
        time.sleep(0.1)


def test_records_written_straight_to_the_engine_break_nothing(two_areas, engine):
    def write(action, id, body):
        engine.request("POST", two_areas.name, action, id, params={"refresh": "true"}, body=body)

    write("_doc", "raw", {"name": "直書き", "area": "東京", "budget": 500})
    write("_doc", "junk", {"memo": "no name"})
    write("_update", "東京-07", {"doc": {"budget": 700}})
    assert info(two_areas).unanalysed == 3
    assert two_areas.rank("札幌-30", "東京").total == two_areas.find("", "東京").total == 59
    assert two_areas.get(["raw", "junk"]).items == []
    two_areas.reindex()
    assert [(item.id, item.budget) for item in two_areas.find(filters="budget=..900").items] == [
        ("raw", 500),
        ("東京-07", 700),
    ]
    assert (info(two_areas).unanalysed, two_areas.live.get("junk")["_source"]) == (1, {"memo": "no name"})
    assert two_areas.rank("raw", "東京").total == 60


def test_kinds_are_not_crossed(engine, index_name, records):
    rows = [row | {"body": "本文"} for row in records[:3]]
    for held in (Restaurants, Items, Documents):
        name = f"{index_name}-{held.__name__.lower()}"
        held(engine, name).index(rows)
        for other in {Restaurants, Items, Documents} - {held}:
            for how in ["replace"] if (held, other) == (Restaurants, Items) else ["replace", "append"]:
                with pytest.raises(ClusterLabelError, match=f"holds {held.__name__.lower()}"):
                    other(engine, name).index(rows, **{how: True})


def test_an_append_may_add_to_the_schema(restaurants, records):
    rows = [row | {"rating": n % 5, "room": n % 2} for n, row in enumerate(records[:40])]
    restaurants.index(rows[:39])
    with pytest.raises(InputError, match="'stars'"):
        restaurants.index(rows[39:], append=True, numbers="stars")
    restaurants.index(rows[39:], append=True, numbers="rating", categories="room")
    assert restaurants.schema().numbers == ("budget", "rating")
    assert restaurants.areas()[0].numbers["rating"].count == 40
    assert restaurants.find(filters=["rating=4..", "room=0"]).total == 4


def test_a_bulk_of_hotels_has_an_outcome_for_each(engine, index_name, hotel_rows, service):
    hotels = Items(engine, index_name)
    hotels.index(hotel_rows[:40], numbers="評価", categories="type")
    lines = [
        *({"index": {"_id": "new"}}, {"name": "新館", "area": "tokyo", "評価": "★4.9", "type": "旅館;温泉"}),
        *({"index": {"_id": "nameless"}}, {"area": "Tokyo"}),
        *({"update": {"_id": "T001"}}, {"doc": {"type": "温泉"}}),
        {"delete": {"_id": "T002"}},
    ]
    body = "".join(f"{json.dumps(line)}\n" for line in lines)
    outcomes = service.post(f"/{index_name}/_bulk?refresh=true", content=body).json()["items"]
    assert [outcome["status"] for one in outcomes for outcome in one.values()] == [201, 400, 200, 200]
    ranking = hotels.rank("T001", "Tokyo", filters="type=温泉")
    assert [(hit.item.id, hit.item.number("評価")) for hit in ranking.hits] == [("new", 4.9)]
    assert hotels.areas()[0].count == 40
