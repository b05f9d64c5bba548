"""Our own routes give what the Python API gives."""

import pytest

from cluster_label import Documents, Restaurants


def labels(response):
    return {cluster["label"] for cluster in response.json()["clusters"]}


def test_facets_are_those_of_search(client, engine, ours):
    answer = client.get(f"/{ours}/_facets", params={"q": "ウイルス -農薬"}).json()
    expected = Documents(engine, ours).search("ウイルス -農薬").to_json()
    assert (answer["clusters"], answer["hits"]) == (expected["clusters"], expected["hits"])
    assert (answer["sought"], answer["hits"]["total"]["value"]) == (["ウイルス"], 11)


def test_facets_drill_down_and_filter(client, ours):
    params = {"q": "ウイルス", "within": "トマト", "filter": "year=2022"}
    hits = client.get(f"/{ours}/_facets", params=params).json()["hits"]["hits"]
    assert sorted(hit["_id"] for hit in hits) == ["t0", "t1", "t2"]


def test_facets_of_a_foreign_index(client, foreign):
    assert client.get(f"/{foreign}/_text_fields").json() == {"fields": ["headline", "text"]}
    params = {"q": "ウイルス", "title_field": "headline", "body_field": "text", "exclude_label": "トマト"}
    found = labels(client.get(f"/{foreign}/_facets", params=params))
    assert found >= {"インフルエンザ", "コンピュータ"} and "トマト" not in found


@pytest.mark.parametrize("query", ["hits=10001", "filter=year", "method=x", "query=a", "q=" + "a" * 1001])
def test_facets_refuse_bad_parameters(client, ours, query):
    response = client.get(f"/{ours}/_facets?{query}")
    assert response.status_code == 400
    assert query.partition("=")[0] in response.json()["error"]["reason"]


def test_facets_follow_a_rebuilt_index(client, engine, index_name, records):
    for kept in (records, records[:8]):
        Documents(engine, index_name).index(kept, replace=True)
        assert client.get(f"/{index_name}/_facets?q=ウイルス").json()["hits"]["total"]["value"] == len(kept)


def test_indices(client, ours, places, foreign):
    listed = {index.pop("name"): index for index in client.get("/_indices").json()["indices"]}
    assert listed[ours] == {"kind": "documents", "count": 12}
    assert (listed[places]["kind"], listed[foreign]["kind"]) == ("restaurants", "foreign")
    assert not [name for name in listed if name.startswith(f"{ours}-")]


def test_ranking_is_that_of_rank(client, engine, places):
    request = {"like": ["kyoto-010", "kyoto-018"], "to": "札幌", "size": 5, "max_budget": "8,000円"}
    answer = client.post(f"/{places}/_rank_by_example", json=request | {"show_query": True}).json()
    expected = Restaurants(engine, places).rank(**request)
    assert (answer["hits"], answer["query"]) == (expected.to_json()["hits"], expected.query)
    assert [hit["_source"]["area"] for hit in answer["hits"]["hits"]] == ["札幌"] * 5


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({"like": []}, 400),
        ({"like": ["x"] * 1001}, 400),
        ({"method": "x"}, 400),
        ({"likes": ["x"]}, 400),
        ({"near": [91, 0]}, 400),
        ({"like": [12345]}, 404),
        ({"to": "火星"}, 404),
    ],
)
def test_ranking_mistakes(client, places, changes, status):
    response = client.post(f"/{places}/_rank_by_example", json={"like": "kyoto-010", "to": "札幌"} | changes)
    assert (response.status_code, response.json()["status"]) == (status, status)


def test_an_index_of_the_other_kind_is_a_400(client, ours, places):
    assert client.get(f"/{places}/_facets?q=寿司").status_code == 400
    assert client.get(f"/{ours}/_areas").status_code == 400


def test_areas_and_examples(client, places):
    areas = {area["name"]: area for area in client.get(f"/{places}/_areas").json()["areas"]}
    assert (
        areas["京都"]["cheapest_budget"] < areas["京都"]["typical_budget"] < areas["京都"]["dearest_budget"]
    )
    listed = client.get(f"/{places}/_restaurants", params={"area": "京都", "size": 3}).json()["hits"]
    assert (listed["total"]["value"], len(listed["hits"])) == (areas["京都"]["count"], 3)
    last = listed["hits"][-1]
    for params in ({"id": last["_id"]}, {"q": last["_source"]["name"], "area": "京都"}):
        assert client.get(f"/{places}/_restaurants", params=params).json()["hits"]["hits"][0] == last
