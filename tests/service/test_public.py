"""--public, on a real engine without security."""

import base64

import pytest

LOOKUP = {"index": "other", "id": "1", "path": "team"}
TERMS_LOOKUP = {"terms": {"team": LOOKUP}}
READS_ELSEWHERE = [
    TERMS_LOOKUP,
    {"more_like_this": {"like": ["text", {"_index": "other", "_id": "1"}]}},
    {"more_like_this": {"like": "text", "unlike": {"_index": "other", "doc": {}}}},
    {"geo_shape": {"place": {"indexed_shape": LOOKUP}}},
    {"shape": {"place": {"indexed_shape": LOOKUP}}},
    {"percolate": {"field": "query", "index": "other", "id": "1"}},
    {"wrapper": {"query": base64.b64encode(b'{"match_all": {}}').decode()}},
    {"pinned": {"docs": [{"_index": "other", "_id": "1"}], "organic": {"match_all": {}}}},
    {"has_child": {"type": "child", "query": {"match_all": {}}}},
    {"script": {"script": "true"}},
]
# Every place where the allow-list takes a query.
PLACES = [
    lambda q: {"query": q},
    lambda q: {"post_filter": q},
    lambda q: {"query": {"bool": {"should": [{"bool": {"must_not": q}}]}}},
    lambda q: {"query": {"boosting": {"positive": {"match_all": {}}, "negative": q, "negative_boost": 0.1}}},
    lambda q: {"query": {"constant_score": {"filter": {"dis_max": {"queries": [q]}}}}},
    lambda q: {"query": {"function_score": {"functions": [{"filter": q, "weight": 2}]}}},
    lambda q: {"query": {"nested": {"path": "p", "ignore_unmapped": True, "query": q}}},
    lambda q: {"rescore": [{"query": {"rescore_query": q}}]},
    lambda q: {"highlight": {"highlight_query": q, "fields": {"text": {}}}},
    lambda q: {"highlight": {"fields": [{"text": {"highlight_query": q}}]}},
    lambda q: {
        "collapse": {"field": "year", "inner_hits": {"name": "a", "highlight": {"highlight_query": q}}}
    },
    lambda q: {"aggs": {"a": {"terms": {"field": "year"}, "aggregations": {"b": {"filter": q}}}}},
    lambda q: {"aggs": {"a": {"filters": {"filters": [q]}}}},
    lambda q: {"aggs": {"a": {"filters": {"filters": {"match": q}}}}},
    lambda q: {"aggs": {"a": {"top_hits": {"highlight": {"highlight_query": q}}}}},
]
ESCAPES = [
    {"pit": {"id": "x"}},
    {"runtime_mappings": {"f": {"type": "lookup", "target_index": "other"}}},
    {"suggest": {"s": {"text": "secre", "term": {"field": "team"}}}},
    {"retriever": {"standard": {"query": TERMS_LOOKUP}}},
    {"knn": {"field": "v", "query_vector": [1], "filter": [TERMS_LOOKUP]}},
    {"knn": {"field": "v", "query_vector_builder": {"lookup": LOOKUP}}},
    {"sort": [{"year": {"nested": {"path": "p", "filter": TERMS_LOOKUP}}}]},
    {"sort": {"_script": {"type": "number", "script": "1"}}},
    {"explain": True},
    {"profile": True},
    {"indices_boost": [{"other": 2}]},
    {"aggs": {"a": {"global": {}}}},
    {"aggs": {"a": {"significant_terms": {"field": "team"}}}},
    {"aggs": {"a": {"terms": {"field": "team", "min_doc_count": 0}}}},
    {"aggs": {"a": {"terms": {"field": "team", "min_doc_count": "0"}}}},
    {"aggs": {"a": {"terms": {"field": "team", "min_doc_count": 0.5}}}},
]


@pytest.fixture(scope="module")
def alias(engine, foreign):
    """The foreign index without its secret documents."""
    name = f"{foreign}-open"
    engine.request("PUT", foreign, "_alias", name, body={"filter": {"term": {"team": "open"}}})
    return name


@pytest.fixture(scope="module")
def exposed(client_for, engine, alias, ours):
    return client_for(engine, host="0.0.0.0", public=[alias, ours])


@pytest.fixture
def search(exposed, alias, body):
    return lambda request, **changes: exposed.post(
        f"/{alias}/_search_with_clusters", json=body | {"search_request": request} | changes
    )


def test_a_public_alias_is_served_within_its_filter(search):
    answer = search({"size": 100, "sort": [{"year": "desc"}, "_score"]}).json()
    assert {hit["_source"]["team"] for hit in answer["hits"]["hits"]} == {"open"}
    assert [cluster["total"] for cluster in answer["clusters"]] == [3, 3, 3]


@pytest.mark.parametrize("headers", [{}, {"authorization": "Basic YTpi"}])
def test_nothing_else_is_served_whatever_the_header(exposed, alias, ours, foreign, places, body, headers):
    for index in (
        foreign,
        f"{alias},{foreign}",
        f"{foreign}*",
        f"{alias}*",
        "_all",
        f"remote:{alias}",
        f"<{alias}>",
    ):
        assert exposed.post(f"/{index}/_search_with_clusters", json=body, headers=headers).status_code == 403
    assert exposed.post("/_search_with_clusters", json=body, headers=headers).status_code == 403
    for route in ("_facets", "_areas", "_restaurants", "_text_fields", f"{alias}/_search_with_clusters"):
        assert exposed.get(f"/{places}/{route}", headers=headers).status_code == 403
    ranking = {"like": "kyoto-010", "to": "札幌"}
    assert exposed.post(f"/{places}/_rank_by_example", json=ranking, headers=headers).status_code == 403
    listed = exposed.get("/_indices", headers=headers).json()["indices"]
    assert [index["name"] for index in listed] == [ours, alias]
    body["search_request"] = {"query": TERMS_LOOKUP}
    assert exposed.post(f"/{alias}/_search_with_clusters", json=body, headers=headers).status_code == 403


@pytest.mark.parametrize("query", READS_ELSEWHERE)
def test_queries_that_read_elsewhere_are_refused(search, query):
    response = search({"query": query})
    assert response.status_code == 403
    assert f"search_request.query.{next(iter(query))}" in response.json()["error"]["reason"]


@pytest.mark.parametrize("place", PLACES)
def test_a_lookup_is_found_wherever_a_query_may_stand(search, place):
    assert search(place({"terms": {"team": ["open"], "boost": 2}})).status_code == 200
    assert search(place(TERMS_LOOKUP)).status_code == 403


@pytest.mark.parametrize("request_", ESCAPES)
def test_other_ways_out_are_refused(search, request_):
    assert search(request_).status_code == 403
    if "aggs" in request_:
        assert search({}, cluster_aggs=request_["aggs"]).status_code == 403


def test_deep_nesting_is_refused(search):
    query = {"match_all": {}}
    for _ in range(200):
        query = {"bool": {"must": query}}
    assert search({"query": query}).status_code == 403


def test_the_url_form_is_confined_too(exposed, ours):
    assert exposed.get(f"/{ours}/_search_with_clusters?q=ウイルス").status_code == 200
    assert exposed.get(f"/{ours}/_search_with_clusters?q=ウイルス&explain=true").status_code == 403
    assert exposed.get(f"/{ours}/_search_with_clusters?q=ウイルス&scroll=1m").status_code == 400
