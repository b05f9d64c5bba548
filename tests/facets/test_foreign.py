"""Facets on indices that someone else built."""

import orjson
import pytest

from cluster_label import Documents, FieldMapping, search_with_clusters
from cluster_label.errors import InputError

CJK = {"type": "text", "analyzer": "cjk"}
MAPPING = FieldMapping(["_source.headline"], ["_source.page.text"])
CLUBS = {"query": {"match_phrase": {"page.text": "クラブ"}}, "size": 100}


@pytest.fixture
def build(engine, index_name, articles):
    def build(suffix="", records=articles, **properties):
        name = index_name + suffix
        properties = {"headline": CJK, "page.text": CJK, **properties}
        engine.request("PUT", name, body={"mappings": {"properties": properties}})
        lines = [
            line
            for n, record in enumerate(records)
            for line in (
                {"index": {"_id": str(n)}},
                {"headline": record["title"], "page": {"text": record["body"]}, "year": record["year"]},
            )
        ]
        engine.request(
            "POST",
            name,
            "_bulk",
            params={"refresh": True},
            body=b"".join(orjson.dumps(x) + b"\n" for x in lines),
        )
        return name

    return build


def test_ratios_come_from_the_index_own_analyzer(engine, build):
    name = build()
    facets = Documents(engine, name).search("クラブ", title_field="headline", body_field="page.text")
    assert "ゴルフ" in {cluster.label for cluster in facets.clusters}
    for cluster in facets.clusters:
        phrases = [
            {"multi_match": {"query": text, "type": "phrase", "fields": ["headline", "page.text"]}}
            for text in ("クラブ", cluster.label)
        ]
        both = {
            hit["_id"]
            for hit in engine.search(name, {"query": {"bool": {"must": phrases}}, "size": 100})["hits"][
                "hits"
            ]
        }
        assert cluster.total == len(both)
        assert cluster.concordance == len(both & set(cluster.documents)) / len(cluster.documents) > 0


def test_equal_ids_in_two_indices_are_told_apart(engine, build):
    golf = [
        {"title": "", "body": f"ゴルフの{word}", "year": 1} for word in ("クラブ", "クラブと芝", "クラブと靴")
    ]
    cards = [
        {"title": "", "body": f"トランプの{word}とゴルフ"[: 99 if n == 0 else -4], "year": 1}
        for n, word in enumerate(("クラブとスペード",) * 3)
    ]
    names = f"{build('-a', golf)},{build('-b', cards)}"
    clusters = search_with_clusters(engine, names, CLUBS, query_hint="クラブ", mapping=MAPPING).clusters
    by_label = {cluster.label: (cluster.concordance, cluster.total) for cluster in clusters}
    assert by_label.pop("ゴルフ") == (1.0, 4)
    assert list(by_label.values()) == [(1.0, 3)]


def test_a_label_that_the_analyzer_cannot_find_is_not_shown(engine, build):
    unsplit = {"type": "text", "analyzer": "keyword"}
    name = build(headline=unsplit, **{"page.text": unsplit})
    facets = search_with_clusters(
        engine, name, {"size": 100}, mapping=FieldMapping([], ["_source.page.text"])
    )
    assert facets.clusters == [] and len(facets.ungrouped) == 100


def test_highlights_are_read_without_their_tags(engine, build):
    request = {
        **CLUBS,
        "_source": False,
        "highlight": {"pre_tags": ["<strong>"], "post_tags": ["</strong>"], "fields": {"page.text": {}}},
    }
    facets = search_with_clusters(engine, build(), request, mapping=FieldMapping([], ["highlight.page.text"]))
    assert facets.clusters and all("クラブ" in hit.body and "strong" not in hit.body for hit in facets.hits)


@pytest.mark.parametrize(
    "field", [{"type": "keyword"}, {"type": "text", "index": False}, {**CJK, "index_options": "freqs"}]
)
def test_a_field_that_cannot_answer_and_queries_is_named(engine, build, field):
    with pytest.raises(InputError, match="headline"):
        search_with_clusters(engine, build(headline=field), CLUBS, mapping=MAPPING)


def test_a_keyword_answers_through_its_text_sub_field(engine, build):
    name = build(headline={"type": "keyword", "fields": {"words": CJK}})
    cluster = search_with_clusters(engine, name, CLUBS, mapping=MAPPING).clusters[0]
    assert cluster.filter["multi_match"]["fields"] == ["headline.words", "page.text"]


def test_the_fields_must_be_named(engine, build):
    with pytest.raises(InputError, match="--body-field"):
        Documents(engine, build()).search("クラブ")


def test_filters_match_whole_values_and_name_an_unknown_field(engine, build, found):
    records = [
        {"title": title, "body": "クラブ", "year": 2020 + n} for n, title in enumerate(["news", "old news"])
    ]
    documents = Documents(
        engine, build("", records, headline={**CJK, "fields": {"raw": {"type": "keyword"}}})
    )
    for filters, ids in [({"headline": "news"}, "0"), ({"year": "2021"}, "1"), ({"id": [0, 1]}, "01")]:
        assert found(documents, "クラブ", body_field="page.text", filters=filters) == set(ids)
    with pytest.raises(InputError, match="'yaer'"):
        documents.search("クラブ", body_field="page.text", filters={"yaer": 2020})
