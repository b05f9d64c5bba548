"""Search bodies that are more than a query: vectors, retrievers, points in time, and chosen fields."""

import pytest

from cluster_label import FieldMapping, search_with_clusters

MAPPING = FieldMapping(content=["_source.text"])
# Document n lies at n on a line. The even ones are about golf, and the odd ones about cards.
TEXTS = ["ゴルフのクラブ", "トランプのクラブ"] * 15
NEAR_ZERO = {"field": "place", "query_vector": [0.0]}
FROM_20 = {"range": {"n": {"gte": 20}}}


@pytest.fixture
def line(engine, index_name):
    properties = {"text": {"type": "text", "analyzer": "cjk"}, "n": {"type": "integer"}}
    vector = {"type": "dense_vector", "dims": 1, "similarity": "l2_norm", "index_options": {"type": "flat"}}
    properties["place"] = {"type": "float"} if engine.is_opensearch else vector
    engine.request("PUT", index_name, body={"mappings": {"properties": properties}})
    for n, text in enumerate(TEXTS):
        engine.request("PUT", index_name, "_doc", str(n), body={"text": text, "n": n, "place": [n]})
    engine.request("POST", index_name, "_refresh")
    return index_name


def figures(engine, index, request, mapping=MAPPING):
    """Each label's hits, ratio and total."""
    facets = search_with_clusters(engine, index, request, query_hint="クラブ", mapping=mapping)
    return {c.label: (len(c.documents), c.concordance, c.total) for c in facets.clusters}


def both(hits, total):
    return dict.fromkeys(["ゴルフ", "トランプ"], (hits, 1.0, total))


def test_totals_count_what_a_vector_or_hybrid_search_matches(engine, line):
    if engine.is_opensearch:
        pytest.skip("OpenSearch has vectors only with a plugin")
    twelve = {**NEAR_ZERO, "k": 12, "num_candidates": 30}
    for request, total in [
        ({"knn": NEAR_ZERO}, 4),  # k is the size
        ({"knn": twelve}, 6),
        ({"retriever": {"knn": twelve}}, 6),
        ({"knn": {**twelve, "boost": 1000}, "query": FROM_20}, 6 + 5),
        ({"knn": twelve, "post_filter": {"range": {"n": {"lt": 10}}}}, 5),
        ({"retriever": {"standard": {"query": FROM_20}}}, 5),
    ]:
        assert figures(engine, line, {**request, "size": 8}) == both(4, total), request
    for request in ({"knn": NEAR_ZERO}, {"knn": {**NEAR_ZERO, "num_candidates": 20}}, {"knn": twelve}):
        request = {"query": request, "size": 8}
        matches = engine.search(line, request)["hits"]["total"]["value"]  # it differs between versions
        assert figures(engine, line, request) == both(4, matches // 2)


def test_a_point_in_time_is_searched_as_it_was(engine, line):
    path = ("_search", "point_in_time") if engine.is_opensearch else ("_pit",)
    opened = engine.request("POST", line, *path, params={"keep_alive": "1m"})
    engine.request("DELETE", line, "_doc", "29", params={"refresh": True})
    request = {"pit": {"id": opened.get("id") or opened["pit_id"]}, "size": 100, "_source": False}
    assert figures(engine, line, request) == both(15, 15)


@pytest.mark.parametrize(
    "chosen",
    [
        {"script_fields": {"twice": {"script": "doc['n'].value * 2"}}},
        {"fields": ["*"], "_source": False},
        {"_source": ["n"]},
        {"stored_fields": []},
    ],
)
def test_the_choice_of_fields_changes_neither_the_facets_nor_the_hits(engine, line, chosen):
    request = {"size": 100, **chosen}
    assert figures(engine, line, request) == both(15, 15)
    facets = search_with_clusters(engine, line, request, mapping=MAPPING)
    assert facets.to_json()["hits"] == engine.search(line, request)["hits"]
