import pytest

from cluster_label.engine import read_manifest, rebuild
from cluster_label.errors import ConflictError, InputError, NotFoundError


def scores(restaurants, method=None):
    ranking = restaurants.rank(["札幌-10", "札幌-57"], "東京", size=60, method=method)
    return [(hit.restaurant.id, hit.score) for hit in ranking.hits]


def test_appending_deleting_and_reindexing_give_the_index_of_the_final_records(restaurants, indexed, records):
    stale = [records[70] | {"budget": 50}, {"id": "extra", "name": "閉店", "area": "那覇"}]
    restaurants.index([*stale, *records[:70]], shards=3)
    assert restaurants.index(reversed(records[70:]), append=True).count == 181
    assert restaurants.delete("extra").areas == 3
    restaurants.reindex()
    for method in ("default", "rap-svm"):
        assert scores(restaurants, method) == scores(indexed, method)


def test_a_refused_change_changes_nothing(restaurants, records):
    restaurants.index(records[50:70], lambda_=0.5)
    with pytest.raises(ConflictError, match="`replace`"):
        restaurants.index(records)
    with pytest.raises(InputError, match="belongs to one in 札幌"):
        restaurants.index([records[0], records[50] | {"area": "東京"}], append=True)
    with pytest.raises(NotFoundError, match="Nothing was deleted"):
        restaurants.delete(["札幌-50", "無い"])
    with pytest.raises(InputError, match="Lambda"):
        restaurants.reindex(lambda_=-1)
    assert restaurants.find().total == 20


def test_fields_survive_a_rebuild(restaurants):
    kept = {"name": "甲", "area": "町", "席数": 12, "seats": {"inside": [1, "二"]}, "vector": "text"}
    rows = [
        kept | {"id": "007", "budget": "3001～4000円"},
        kept | {"id": "8", "席数": "多数", "budget": "応相談"},
    ]
    restaurants.index(rows, lambda_=0.5)
    restaurants.reindex()
    priced, unpriced = restaurants.get(["007", "8"]).restaurants
    assert (priced.source, priced.budget_text) == (kept | {"budget": 3500.5}, "3001～4000円")
    assert (unpriced.source, unpriced.budget_text) == (kept | {"席数": "多数"}, "応相談")
    assert restaurants.rank("007", "町", max_budget=9000).hits == []
    assert read_manifest(restaurants.engine, restaurants.name).data["lambda"] == 0.5


def test_names_alone_are_announced_and_ties_go_by_id(restaurants):
    chain = [{"id": f"{n:03}", "name": "喫茶みどり", "area": "東"} for n in reversed(range(80))]
    result = restaurants.index([*chain, {"id": "x", "name": "喫茶あお", "area": "西"}], shards=3)
    ranking = restaurants.rank("喫茶あお", "東", size=3)
    assert "only names" in result.notes[0]
    assert "only names" in ranking.notes[0]
    assert [hit.restaurant.id for hit in ranking.hits] == ["000", "001", "002"]
    with pytest.raises(InputError, match=r"Several restaurants .* 000 \(喫茶みどり, 東\)"):
        restaurants.rank(["喫茶あお", "喫茶みどり"], "東")


def test_another_dictionary_stops_text_searches_until_a_reindex(restaurants, records, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(rebuild, "dictionary_version", lambda: "an older one")
        restaurants.index(records[:10])
    assert restaurants.rank("札幌-00", "札幌").total == 9
    for search in (lambda: restaurants.find("鮪"), lambda: restaurants.rank("札幌-00", "札幌", text="鮪")):
        with pytest.raises(ConflictError, match="reindex"):
            search()
    restaurants.reindex()
    assert restaurants.find("鮪").total == 2
