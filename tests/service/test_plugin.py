"""The protocol of Carrot2's Elasticsearch plugin, on a real engine."""

import pytest

TOPICS = {
    "インフルエンザ": ["f0", "f1", "f2", "f3"],
    "コンピュータ": ["c0", "c1", "c2", "c3"],
    "トマト": ["t0", "t1", "t2", "t3"],
}


def members(answer):
    return {cluster["label"]: sorted(cluster["documents"]) for cluster in answer["clusters"]}


@pytest.fixture
def search(client, foreign, body):
    def run(status=200, index=foreign, **changes):
        response = client.post(f"/{index}/_search_with_clusters", json=body | changes)
        assert response.status_code == status, response.text
        return response.json()

    return run


def test_answer_has_the_plugins_shape(search):
    answer = search()
    assert members(answer) == TOPICS
    assert len(answer["hits"]["hits"]) == 12 and answer["timed_out"] is False
    assert [cluster["id"] for cluster in answer["clusters"]] == [1, 2, 3]
    for cluster in answer["clusters"]:
        assert (cluster["phrases"], cluster["concordance"], cluster["total"]) == ([cluster["label"]], 1, 4)
    assert answer["info"].keys() >= {"algorithm", "search-millis", "total-millis", "max-hits", "languages"}
    assert all(isinstance(value, str) for value in answer["info"].values())


def test_a_clusters_filter_finds_its_total(search, engine, foreign):
    for cluster in search()["clusters"]:
        found = engine.search(foreign, {"query": cluster["filter"]})["hits"]["hits"]
        assert sorted(hit["_id"] for hit in found) == TOPICS[cluster["label"]]


def test_get_form(client, foreign):
    params = {
        "q": "text:ウイルス AND year:>2020",
        "size": 50,
        "sort": "year:desc",
        "_source": "headline,text",
        "field_mapping_title": "_source.headline",
        "field_mapping_content": "_source.text",
        "max_hits": 1,
    }
    for path in (f"/{foreign}", f"/{foreign}/_doc"):
        answer = client.get(f"{path}/_search_with_clusters", params=params).json()
        assert members(answer) == {label: TOPICS[label] for label in ("コンピュータ", "トマト")}
        [hit] = answer["hits"]["hits"]
        assert (hit["_id"], hit["_source"].keys()) == ("t3", {"headline", "text"})


def test_route_without_an_index_searches_all(client, foreign, body):
    body["search_request"]["query"] = {"term": {"_index": foreign}}
    assert members(client.post("/_search_with_clusters", json=body).json()) == TOPICS


def test_highlight_and_fields_as_sources(search, body):
    request = body["search_request"] | {
        "_source": False,
        "fields": ["headline"],
        "highlight": {"fields": {"text": {"number_of_fragments": 0}}},
    }
    mapping = {"TITLE": ["fields.headline"], "CONTENT": ["highlight.text"], "url": ["_source.url"]}
    assert members(search(search_request=request, field_mapping=mapping)) == TOPICS


@pytest.mark.parametrize(
    ("changes", "returned"),
    [({"max_hits": 0}, 0), ({"max_hits": "3"}, 3), ({"max_hits": ""}, 12), ({"include_hits": False}, 0)],
)
def test_max_hits_cuts_the_hits_but_not_the_clusters(search, changes, returned):
    answer = search(**changes)
    assert (len(answer["hits"]["hits"]), members(answer)) == (returned, TOPICS)


def test_cluster_hits_keeps_the_clusters_from_page_to_page(search, body):
    everything = [hit["_id"] for hit in search()["hits"]["hits"]]
    answer = search(search_request=body["search_request"] | {"from": 4, "size": 2}, cluster_hits=50)
    assert ([hit["_id"] for hit in answer["hits"]["hits"]], members(answer)) == (everything[4:6], TOPICS)


def test_ungrouped_comes_last_even_when_empty(search):
    last = search(create_ungrouped=True)["clusters"][-1]
    assert (last["id"], last["other_topics"], "documents" in last) == (4, True, False)


def test_aggregations_of_the_search_and_of_each_cluster(search, body):
    earliest = {"earliest": {"min": {"field": "year"}}}
    answer = search(search_request=body["search_request"] | {"aggs": earliest}, cluster_aggs=earliest)
    assert answer["aggregations"]["earliest"]["value"] == 2020
    years = {cluster["label"]: cluster["aggregations"]["earliest"]["value"] for cluster in answer["clusters"]}
    assert years == {"インフルエンザ": 2020, "コンピュータ": 2021, "トマト": 2022}


def test_totals_respect_post_filter(search, body):
    answer = search(search_request=body["search_request"] | {"post_filter": {"term": {"team": "open"}}})
    assert [cluster["total"] for cluster in answer["clusters"]] == [3, 3, 3]


def test_equal_ids_in_two_indices_count_apart(search, engine, foreign, make_foreign, index_name):
    answer = search(index=f"{foreign},{make_foreign(engine, index_name)}", attributes={"clusterCount": 3})
    assert [(len(c["documents"]), c["concordance"], c["total"]) for c in answer["clusters"]] == [
        (8, 1, 8)
    ] * 3


def test_our_indices_need_neither_mapping_nor_hint(client, ours):
    request = {"query": {"bool": {"must": {"match": {"body": {"query": "トマト ウイルス"}}}}}, "size": 100}
    answer = client.post(f"/{ours}/_search_with_clusters", json={"search_request": request}).json()
    assert members(answer).keys() >= {"インフルエンザ", "コンピュータ"}
    assert not members(answer).keys() & {"トマト", "ウイルス"}


@pytest.mark.parametrize(
    ("algorithm", "method"),
    [("Lingo", "default"), ("STC", "default"), ("Bisecting K-Means", "paper"), ("kmeans", "paper")],
)
def test_carrot2s_algorithms_are_served_by_the_nearest_method(search, algorithm, method):
    info = search(algorithm=algorithm, language="English")["info"]
    assert (info["algorithm"], info["requested-algorithm"]) == (method, algorithm)


@pytest.mark.parametrize(
    ("algorithm", "attribute"),
    [
        ("Lingo", "desiredClusterCount"),
        ("STC", "maxClusters"),
        ("Bisecting K-Means", "clusterCount"),
        ("lingo", "LingoClusteringAlgorithm.desiredClusterCountBase"),
    ],
)
def test_cluster_counts_are_honoured(search, algorithm, attribute):
    for count in (2, 3):
        answer = search(algorithm=algorithm, attributes={attribute: count})
        assert len(answer["clusters"]) == count
        assert "ignored-attributes" not in answer["info"]


def test_info_says_what_was_not_honoured(search):
    attributes = {"mergeThreshold": 0.5, "preprocessing": {"wordDfThreshold": 2}, "maxClusters": 9}
    info = search(attributes=attributes, language="German")["info"]
    assert info["ignored-attributes"] == "mergeThreshold, preprocessing.wordDfThreshold"
    assert "German" in info["warning"]


@pytest.mark.parametrize(
    "changes",
    [
        {"excluded_labels": ["トマト"]},
        {"attributes": {"dictionaries": {"labelFilters": [{"regexp": ["ト.+"]}]}}},
        {"attributes": {"dictionaries": {"wordFilters": [{"exact": ["トマト"]}]}}},
    ],
)
def test_a_label_can_be_ruled_out(search, changes):
    assert members(search(**changes)).keys() & TOPICS.keys() == {"インフルエンザ", "コンピュータ"}


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"algorithm": "LINGO"}, "LINGO"),
        ({"algorithm": ""}, "algorithm"),
        ({"language": "Klingon"}, "Klingon"),
        ({"query_hint": None}, "query_hint"),
        ({"query_hint": "あ" * 1001}, "query_hint"),
        ({"field_mapping": {}}, "field_mapping"),
        ({"field_mapping": {"title": ["source.headline"]}}, "source.headline"),
        ({"field_mapping": {"title": ["_source.team"]}}, "team"),
        ({"max_hits": -1}, "max_hits"),
        ({"attributes": {"desiredClusterCount": 0}}, "desiredClusterCount"),
        ({"attributes": {"dictionaries": {"labelFilters": [{"regexp": ["("]}]}}}, "("),
        ({"search_request": {"size": 10_001}}, "10,000"),
        ({"search_request": {"query": {"no_such": {}}}}, "no_such"),
        ({"search_request": {"from": "x"}, "cluster_hits": 5}, "from"),
        ({"cluster_aggs": {"a": {"no_such": {}}}}, "no_such"),
    ],
)
def test_a_mistake_is_a_400_that_names_it(search, changes, named):
    answer = search(400, **changes)
    assert answer["status"] == 400 and answer["error"]["root_cause"]
    assert named in answer["error"]["reason"]


def test_the_engines_own_error_passes_through(search, index_name):
    assert search(404, index=index_name)["error"]["type"] == "index_not_found_exception"


def test_algorithms_and_forbidden_bodies(client, foreign):
    listed = client.get("/_algorithms").json()
    assert listed == client.post("/_algorithms").json()
    assert {"Lingo", "STC", "Bisecting K-Means"} < set(listed["algorithms"])
    assert client.post("/_algorithms", json={}).status_code == 400
    assert client.post(f"/{foreign}/_search_with_clusters").status_code == 400
    assert client.request("GET", f"/{foreign}/_search_with_clusters", json={}).status_code == 400
