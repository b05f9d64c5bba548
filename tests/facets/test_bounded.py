"""Hits that are fetched in pages are the hits of one plain search."""

import orjson
import pytest

from cluster_label.errors import InputError
from cluster_label.facets.corpus import bounded
from cluster_label.facets.corpus.bounded import bounded_search

COUNT = 60
QUERY = {
    "query": {"match": {"text": {"query": "dam", "_name": "named"}}},
    "size": 100,
    "sort": ["_score", "rank"],
}


@pytest.fixture
def both(engine, index_name, monkeypatch):
    """Two indices with the same ids, and documents of about 1 kB, of which five make a page."""
    monkeypatch.setattr(bounded, "PAGE_BYTES", 6_000)
    for part in "ab":
        mapping = {"properties": {"rank": {"type": "integer"}, "team": {"type": "keyword"}}}
        engine.request("PUT", f"{index_name}-{part}", body={"mappings": mapping})
    lines = [
        line
        for n in range(COUNT)
        for line in (
            {"index": {"_index": f"{index_name}-{'ab'[n % 2]}", "_id": str(n // 2)}},
            {"text": "dam " * (n % 7 + 1) + "lake " * 200, "rank": n, "team": f"team{n // 3}"},
        )
    ]
    body = b"".join(orjson.dumps(line) + b"\n" for line in lines)
    engine.request("POST", "_bulk", params={"refresh": True}, body=body)
    return f"{index_name}-a,{index_name}-b"


def test_pages_give_what_one_search_gives(engine, both):
    for extra in (
        {},
        {"from": 5, "size": 40, "aggs": {"top": {"max": {"field": "rank"}}}, "version": True},
        {"_source": False, "fields": ["text"], "docvalue_fields": ["rank"]},
        {"_source": ["rank"], "highlight": {"fields": {"text": {"number_of_fragments": 0}}}},
        {"collapse": {"field": "team"}, "post_filter": {"range": {"rank": {"gte": 10}}}},
        {"_source": True, "script_fields": {"twice": {"script": "doc['rank'].value * 2"}}},
    ):
        request, sizes = QUERY | extra, []

        def search(body, sizes=sizes):
            answer = engine.search(both, body)
            sizes.append(sum("lake lake" in str(hit) for hit in answer["hits"]["hits"]))
            return answer

        paged, plain = bounded_search(engine, both, request, search=search), engine.search(both, request)
        assert paged["hits"] == plain["hits"] and paged.get("aggregations") == plain.get("aggregations"), (
            extra
        )
        assert max(sizes) <= 5 < len(plain["hits"]["hits"])


def test_light_hits_take_one_search_once_their_weight_is_known(engine, both):
    request, sent = QUERY | {"_source": ["rank"], "size": 10}, []
    for _ in range(2):
        bounded_search(
            engine, both, request, search=lambda body: sent.append(body) or engine.search(both, body)
        )
    assert [body["size"] for body in sent] == [bounded.SAMPLE_HITS, 10, 10]


def test_a_hit_that_is_deleted_meanwhile_is_left_out(engine, both):
    def search(body):
        answer = engine.search(both, body)
        if body.get("_source") is False:
            engine.request("DELETE", both.split(",")[0], "_doc", "4", params={"refresh": True})
        return answer

    hits = bounded_search(engine, both, QUERY, search=search)["hits"]["hits"]
    assert sorted(hit["_source"]["rank"] for hit in hits) == [n for n in range(COUNT) if n != 8]


def test_an_alias_that_moves_meanwhile_gives_the_new_index(engine, both):
    (old, new), sent = both.split(","), []

    def search(body):
        sent.append(body)
        return engine.search(old if len(sent) <= 3 else new, body)

    hits = bounded_search(engine, both, QUERY, search=search)["hits"]["hits"]
    assert [hit["_index"] for hit in hits] == [new] * (COUNT // 2)


def test_too_much_is_refused(engine, both, monkeypatch):
    monkeypatch.setattr(bounded, "MAX_FETCHED_BYTES", 20_000)
    with pytest.raises(InputError, match="fewer hits"):
        bounded_search(engine, both, QUERY)
