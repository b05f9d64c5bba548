"""The examples in the README and docs/ of commit be54a74, which programs may have copied.

Index names, addresses and users' files are this test's own. The rest is as it was published.
"""

import csv
import json
import shlex

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from cluster_label import (
    Documents,
    FacetOptions,
    FieldMapping,
    Restaurants,
    cluster_texts,
    connect,
    delete_index,
    list_indices,
    samples,
    search_with_clusters,
)
from cluster_label.cli.main import app
from cluster_label.errors import ConflictError, InputError, NotFoundError
from cluster_label.evaluation import evaluate_clusters, evaluate_ranking, open_collection, open_judged
from cluster_label.files import ReadOptions, read_documents, read_restaurants, read_table, write_csv
from cluster_label.service.app import create_app
from cluster_label.service.settings import Settings

CLUSTER_KEYS = {
    "id",
    "label",
    "phrases",
    "score",
    "documents",
    "concordance",
    "total",
    "filter",
    "runners_up",
}
ARTICLES = len(samples.DOCUMENTS.read_text("utf-8").splitlines())


@pytest.fixture
def command(engine_url, index_name, tmp_path, monkeypatch):
    monkeypatch.setenv("CLUSTER_LABEL_URL", engine_url)
    monkeypatch.chdir(tmp_path)
    words = {"NAME": index_name, "DOCUMENTS": str(samples.DOCUMENTS), "RESTAURANTS": str(samples.RESTAURANTS)}

    def run(line):
        result = CliRunner().invoke(app, [words.get(w, w) for w in shlex.split(line)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.fixture
def http(engine):
    return TestClient(create_app(engine, Settings()), base_url="http://localhost:8080")


def test_commands_for_documents(command, index_name):
    command("index DOCUMENTS --index NAME --shards 1 --replicas 0")
    assert "ゴルフ" in command("search クラブ --index NAME")
    answer = json.loads(command("search クラブ -予算 --index NAME --within ゴルフ --filter year=2021 --json"))
    assert {hit["_source"]["year"] for hit in answer["hits"]["hits"]} == {2021}
    options = "--hits 50 --clusters 3 --exclude-label ゴルフ --method paper --titles 1 --json"
    clusters = json.loads(command(f"search クラブ --index NAME {options}"))["clusters"]
    assert len(clusters) == 3 and all(cluster.keys() >= CLUSTER_KEYS for cluster in clusters)
    command("index DOCUMENTS --index NAME --append")
    command("delete --index NAME --id article-001")
    command("reindex --index NAME")
    (listed,) = (index for index in json.loads(command("indices --json")) if index["name"] == index_name)
    assert (listed["kind"], listed["count"]) == ("documents", ARTICLES - 1)
    command("delete --index NAME")
    assert index_name not in command("indices")


def test_the_cluster_command(command, tmp_path):
    command("cluster DOCUMENTS --out labelled.csv")
    rows = list(csv.DictReader((tmp_path / "labelled.csv").read_text("utf-8-sig").splitlines(keepends=True)))
    assert len(rows) == ARTICLES and rows[0]["id"] == "article-001" and any(row["label"] for row in rows)
    answer = json.loads(command("cluster DOCUMENTS --query-hint クラブ --method paper --clusters 4 --json"))
    assert answer["hits"]["total"]["value"] == len(answer["hits"]["hits"]) == ARTICLES
    assert [cluster.keys() >= CLUSTER_KEYS - {"filter"} for cluster in answer["clusters"]] == [True] * 4


def test_commands_and_routes_for_restaurants(command, http, index_name):
    command("restaurants index RESTAURANTS --index NAME --lambda 1")
    assert "札幌" in command("restaurants areas --index NAME")
    assert "kyoto-" in command("restaurants find おばんざい --area 京都 --index NAME")
    rank = "restaurants rank --index NAME --like kyoto-026 kyoto-035 kyoto-039 --to 札幌"
    answer = json.loads(command(f"{rank} --unlike kyoto-010 --max-budget 4000 --category 居酒屋 --json"))
    assert answer["hits"]["hits"] and len(answer["like"]) == 3 and len(answer["unlike"]) == 1
    for hit in answer["hits"]["hits"]:
        assert hit["_source"]["budget"] <= 4000 and hit["_source"]["area"] == "札幌"
        assert hit.keys() >= {
            "reasons",
            "reason_details",
            "contributions",
            "budget_percentile",
            "budget_text",
        }
    assert "script_score" in command(f"{rank} --near 43.066,141.351 --radius 2km --method nns --show-query")

    body = '{"like": ["kyoto-010", "kyoto-018"], "to": "札幌", "size": 5}'
    as_curl_sends = {"content-type": "application/x-www-form-urlencoded"}
    hits = http.post(f"/{index_name}/_rank_by_example", content=body, headers=as_curl_sends).json()["hits"][
        "hits"
    ]
    assert [hit.keys() >= {"_id", "_score", "_source", "reasons", "budget_percentile"} for hit in hits] == [
        True
    ] * 5
    assert len(http.get(f"/{index_name}/_areas").json()["areas"]) == 5
    found = http.get(f"/{index_name}/_restaurants", params={"area": "京都", "size": 2, "offset": 1}).json()
    assert len(found["hits"]["hits"]) == 2
    assert {"name": index_name, "kind": "restaurants", "count": 400}.items() <= next(
        index.items() for index in http.get("/_indices").json()["indices"] if index["name"] == index_name
    )


def test_python_and_routes_for_documents(engine_url, http, index_name):
    engine = connect(engine_url)
    sample = Documents(engine, index_name)
    assert sample.index(samples.DOCUMENTS, replace=True) == ARTICLES
    facets = sample.search("ウイルス", filters={"year": [2023, 2024]})
    assert sum(len(cluster.documents) for cluster in facets.clusters) + len(facets.ungrouped) == facets.total
    assert all(0 < cluster.concordance <= 1 for cluster in facets.clusters) and facets.clusters
    facets = search_with_clusters(
        engine,
        index_name,
        {"query": {"match": {"body": "クラブ"}}, "size": 100},
        query_hint="クラブ",
        mapping=FieldMapping(title=["_source.title"], content=["_source.body"]),
        options=FacetOptions(max_clusters=5, excluded_labels=["サッカー"]),
    )
    assert 1 <= len(facets.clusters) <= 5 and "サッカー" not in [cluster.label for cluster in facets.clusters]
    assert cluster_texts(["天文台で彗星を見た", "天文台の望遠鏡", "昼食はそば"]).clusters[0].positions == [
        0,
        1,
    ]

    answer = http.get(f"/{index_name}/_facets", params={"q": "ウイルス", "max_hits": 3}).json()
    assert len(answer["hits"]["hits"]) == 3 and answer["sought"] == ["ウイルス"]
    assert answer["clusters"][0].keys() >= CLUSTER_KEYS
    body = {
        "search_request": {"query": {"match_phrase": {"body": "ウイルス"}}, "size": 10},
        "query_hint": "ウイルス",
        "field_mapping": {"title": ["_source.title"], "content": ["_source.body"]},
        "algorithm": "Lingo",
        "cluster_hits": 200,
        "cluster_aggs": {"years": {"terms": {"field": "year"}}},
    }
    answer = http.post(f"/{index_name}/_search_with_clusters", json=body).json()
    assert len(answer["hits"]["hits"]) == 10 and answer["clusters"][0]["aggregations"]["years"]["buckets"]

    with pytest.raises(ConflictError):
        sample.index(samples.DOCUMENTS)
    with pytest.raises(InputError):
        sample.search("ウイルス", method="none")
    with pytest.raises(NotFoundError):
        sample.delete(["article-001", "no-such-id"])
    assert sample.delete(["article-001"]) == sample.reindex() == ARTICLES - 1
    delete_index(engine, index_name)
    assert index_name not in [info.name for info in list_indices(engine)]


def test_python_for_restaurants(engine, index_name):
    places = Restaurants(engine, index_name)
    places.index(samples.RESTAURANTS, replace=True)
    hits = places.rank(like=["kyoto-010", "kyoto-018"], to="札幌").hits
    assert len(hits) == 10 and all(hit.restaurant.name and hit.reasons[0].text for hit in hits)
    assert len(places.rank(["kyoto-026", "kyoto-035"], "札幌", max_budget=4000).hits) == 10
    assert len(places.areas()) == 5 and places.get(["kyoto-010"]).restaurants[0].area == "京都"


def test_python_for_files(tmp_path):
    write_csv(tmp_path / "survey.csv", ["id", "Q5"], [["1", "駐車場が少ない"]])
    (record,) = read_documents(tmp_path / "survey.csv", ReadOptions(columns={"body": "Q5"}, report=print))
    assert (record.id, record.fields["body"], record.columns["Q5"]) == (
        "1",
        "駐車場が少ない",
        "駐車場が少ない",
    )
    assert "survey.csv" in record.origin
    (tmp_path / "judgements.tsv").write_text("intent\tid\tgrade\nquiet\ta\t2\n")
    (row,) = read_table(tmp_path / "judgements.tsv", "intent", "id", "grade")
    assert (row.fields["intent"], row.fields["id"]) == ("quiet", "a")
    assert len(list(read_restaurants(samples.RESTAURANTS))) == 400


def test_python_for_evaluation(engine):
    with open_collection(engine, samples.DOCUMENTS, gold="section") as collection:
        report = evaluate_clusters(
            collection, collection.result_sets([{"query": "クラブ"}, {"query": "ウイルス"}], part="odd")
        )
    assert len(report["means"]) >= 1
    places = [
        record for record in read_restaurants(samples.RESTAURANTS) if "居酒屋" in record.fields["categories"]
    ]
    judgements = [{"intent": "drinks", "id": record.id} for record in places]
    with open_judged(engine, samples.RESTAURANTS, judgements=judgements, areas=["京都", "札幌"]) as judged:
        report = evaluate_ranking(judged, experiments=["methods"], methods=["default", "nns"], examples=3)
    assert report["by_intent"]["default"].min() > 0
