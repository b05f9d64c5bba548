"""Carrot2's Document Clustering Server and its dictionaries. No engine is needed."""

import pytest

from cluster_label.errors import InputError
from cluster_label.service.carrot2.dictionaries import Dictionary, label_filter, matcher, word_filter
from cluster_label.service.carrot2.hints import hint_from


@pytest.fixture(scope="module")
def dcs(client_for):
    return client_for(engine=None)


def test_clusters_name_positions(dcs, records):
    documents = [{"title": record["title"], "sentences": record["body"].split("。")} for record in records]
    request = {"language": "Japanese", "algorithm": "Lingo", "documents": documents}
    answer = dcs.post("/service/cluster?serviceInfo&indent", json=request).json()
    assert {tuple(cluster["labels"]): cluster["documents"] for cluster in answer["clusters"]} == {
        ("インフルエンザ",): [0, 1, 2, 3],
        ("コンピュータ",): [4, 5, 6, 7],
        ("トマト",): [8, 9, 10, 11],
    }
    assert answer["serviceInfo"].keys() == {"clusteringTimeMillis", "requestHandlingTimeMillis"}


def test_score_weight_orders_by_score(dcs):
    titles = ["猫の餌", "猫の爪", "猫の耳", "東京証券取引所の朝", "東京証券取引所の夜", "川", "山", "空"]

    def labels(weight):
        request = {"documents": [{"title": title} for title in titles], "parameters": {"scoreWeight": weight}}
        return [
            cluster["labels"][0] for cluster in dcs.post("/service/cluster", json=request).json()["clusters"]
        ]

    assert labels(0) == ["猫", "東京証券取引所"] == labels(1)[::-1]


@pytest.mark.parametrize("documents", [[], [{}], [{"a": ""}, {"a": None}], [{"title": "猫"}]])
def test_too_little_text_gives_no_clusters(dcs, documents):
    assert dcs.post("/service/cluster", json={"documents": documents}).json()["clusters"] == []


@pytest.mark.parametrize(
    ("query", "request_"),
    [
        ("", {}),
        ("", {"documents": [{"a": {"b": "c"}}]}),
        ("", {"documents": [{}] * 10_001}),
        ("", {"documents": [], "algorithm": "None"}),
        ("?template=frontend", {"documents": []}),
    ],
)
def test_errors_have_the_servers_form(dcs, query, request_):
    response = dcs.post(f"/service/cluster{query}", json=request_)
    assert (response.status_code, response.json()["type"]) == (400, "BAD_REQUEST")
    assert response.json()["message"]


def test_list(dcs):
    listed = dcs.get("/service/list").json()
    assert (listed["algorithms"]["Lingo"], listed["templates"]) == (["Japanese", "English"], {})


@pytest.mark.parametrize(
    ("kind", "entry", "matched", "spared"),
    [
        ("exact", "Big Data", ["Big Data"], ["big data", "Big Data Tools"]),
        ("regexp", r"(?i)data \w+", ["Data mining", "big data mining"], ["data"]),
        ("regexp", "^第.+章$", ["第一章"], ["第一章の要点"]),
        ("regexp", "一覧", ["一覧", "記事一覧表"], ["回覧"]),
        ("glob", "more information", ["More Information"], ["more information here"]),
        ("glob", "data *", ["data", "Data mining tools"], ["database", "big data"]),
        ("glob", "data +", ["data mining"], ["data"]),
        ("glob", "? data", ["big data"], ["data", "very big data"]),
        ("glob", '* "Data" *', ["big Data tools"], ["big data tools"]),
        ("glob", "a.c", ["a.c"], ["abc"]),
        ("glob", "* ダム", ["ダム", "黒部ダム"], ["ダム建設", "アムステルダム"]),
        ("glob", "京都大学 *", ["京都大学", "京都大学図書館"], ["東京大学"]),
    ],
)
def test_dictionary_entries(kind, entry, matched, spared):
    matches = matcher([Dictionary(**{kind: [entry]})])
    assert [text for text in matched + spared if matches(text)] == matched


@pytest.mark.parametrize(
    ("test", "entries", "matched", "spared"),
    [
        (word_filter, {"exact": ["data"]}, ["Data", "DATA", "data mining", "Big Data"], ["big data tools"]),
        (word_filter, {"regexp": ["^dat"]}, ["Data", "big Database"], ["update"]),
        (word_filter, {"regexp": ["[^a-z]"]}, ["東京"], ["Data", "Data Mining"]),
        (word_filter, {"exact": ["トマト"]}, ["トマト", "トマト栽培"], ["栽培"]),
        (label_filter, {"exact": ["Data Mining"]}, ["data mining", "Data Mining"], ["data", "DATA MINING"]),
        (label_filter, {"regexp": ["Mining"]}, ["data mining tools"], ["determining"]),
    ],
)
def test_dictionaries_see_words_and_labels_as_carrot2_does(test, entries, matched, spared):
    matches = test([Dictionary(**entries)])
    assert [text for text in matched + spared if matches(text)] == matched


def test_a_pattern_that_would_backtrack_for_years_finishes():
    matches = matcher([Dictionary(regexp=["(a+)+b"], glob=["* " * 200 + "b"])])
    assert not matches("a" * 100) and not matches("a " * 100)


@pytest.mark.parametrize(
    "entries",
    [{"regexp": ["(?=a)"]}, {"regexp": [r"\pL{1000}"] * 50}, {"regexp": ["a" * 20_001]}, {"glob": ["* ?"]}],
)
def test_unusable_patterns_are_refused(entries):
    with pytest.raises(InputError):
        matcher([Dictionary(**entries)])


def test_the_default_hint_is_what_the_query_asks_for():
    query = {
        "bool": {
            "must": [{"query_string": {"query": 'title:"京都 寺"^2 AND 庭*'}}, {"match": {"body": "石"}}],
            "must_not": {"match": {"body": "奈良"}},
        }
    }
    assert hint_from(query) == "京都 寺 庭 石"


@pytest.mark.parametrize("algorithm", ["default", "paper"])
def test_a_minimum_size_may_dissolve_every_cluster(dcs, algorithm):
    request = {
        "documents": [{"a": "猫の餌"}] * 2,
        "algorithm": algorithm,
        "parameters": {"minBaseClusterSize": 3},
    }
    assert dcs.post("/service/cluster", json=request).json()["clusters"] == []
