"""Facets on indices that someone else built."""

import orjson
import pytest

from cluster_label import Documents, FieldMapping, search_with_clusters
from cluster_label.errors import InputError
from cluster_label.facets import text_fields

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
    with pytest.raises(InputError, match="`body_field`"):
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


def labels(facets):
    return {cluster.label: cluster.documents for cluster in facets.clusters}


@pytest.fixture
def put(engine, index_name):
    def put(sources, properties, suffix="", **mappings):
        engine.request("PUT", index_name + suffix, body={"mappings": {"properties": properties, **mappings}})
        for n, source in enumerate(sources):
            engine.request("PUT", index_name + suffix, "_doc", str(n), params={"refresh": True}, body=source)
        return Documents(engine, index_name + suffix)

    return put


TWO_SENSES = [{"text": text} for text in ["ゴルフのクラブ", "トランプのクラブ"] * 2]
BY_SENSE = {"ゴルフ": ["0", "2"], "トランプ": ["1", "3"]}


@pytest.mark.parametrize(
    ("properties", "mappings", "source"),
    [
        ({"text": {"type": "text", "fields": {"ja": CJK}}}, {}, "_source.text.ja"),
        ({"text": {"type": "keyword", "copy_to": "all"}, "all": CJK}, {}, "_source.all"),
        ({"text": CJK, "other": {"type": "alias", "path": "text"}}, {}, "_source.other"),
        ({"text": CJK}, {}, "highlight.text"),
        ({"text": CJK}, {}, "fields.text"),
        ({"text": {**CJK, "store": True}}, {"_source": {"excludes": ["text"]}}, "_source.text"),
        ({"text": {**CJK, "store": True}}, {"_source": {"enabled": False}}, "_source.text"),
    ],
)
def test_the_text_is_read_from_where_it_is(engine, put, properties, mappings, source):
    name, mapping = put(TWO_SENSES, properties, **mappings).name, FieldMapping(content=[source])
    assert labels(search_with_clusters(engine, name, {}, query_hint="クラブ", mapping=mapping)) == BY_SENSE


def test_an_index_that_does_not_keep_the_text_says_so(put):
    facets = put(TWO_SENSES, {"text": CJK}, _source={"enabled": False}).search("クラブ", body_field="text")
    assert facets.total == 4 and "_source or as a stored field" in facets.info["warning"]


def test_an_index_that_lacks_the_fields_is_named(engine, index_name, put):
    put(TWO_SENSES, {"text": CJK}, "-a")
    put([{"content": "サッカーのクラブ"}], {"content": CJK}, "-b")
    both = Documents(engine, f"{index_name}-a,{index_name}-b")
    with pytest.raises(InputError, match=f"no field text in {index_name}-b"):
        both.search("クラブ", body_field="text")
    by_pattern = Documents(engine, f"{index_name}-*").search("クラブ", body_field="text")
    assert by_pattern.total == 4 and f"{index_name}-b" in by_pattern.info["warning"]
    whole = both.search("クラブ", body_field="text,content")
    assert whole.total == 5 and "warning" not in whole.info


@pytest.mark.parametrize("field", ["text", "other"])
def test_one_character_is_found_among_pairs(put, found, field):
    texts = ["住宅の消費税", "税金と住宅", "住宅 税", "住宅の購入", "法第3条の規定"]
    documents = put(
        [{"text": text} for text in texts], {"text": CJK, "other": {"type": "alias", "path": "text"}}
    )
    assert found(documents, "税", body_field=field) == set("012")
    assert found(documents, "住宅 -税", body_field=field) == {"3"}
    assert "cannot find 第3条" in documents.search('"第3条"', body_field=field).info["warning"]


def test_one_character_stays_a_word_where_the_analyzer_has_words(put, found):
    documents = put(
        [{"text": "京 の 都"}, {"text": "東京 の 都"}], {"text": {"type": "text", "analyzer": "whitespace"}}
    )
    assert found(documents, "京", body_field="text") == {"0"}


def test_filters_pass_over_other_sub_fields_and_reach_into_nested_ones(engine, index_name, put, found):
    section = {
        "type": "text",
        "fields": {"completion": {"type": "completion"}, "keyword": {"type": "keyword"}},
    }
    authors = {"type": "nested", "properties": {"name": {"type": "keyword"}, "age": {"type": "integer"}}}
    sources = [
        {"text": "クラブ", "cat": "News", "authors": [{"name": "Ito", "age": 30}]},
        {"text": "クラブ", "cat": "Old News", "authors": [{"name": "Sato", "age": 50}]},
    ]
    documents = put(sources, {"text": CJK, "cat": section, "authors": authors}, "-a")
    assert found(documents, "クラブ", body_field="text", filters={"cat": "News"}) == {"0"}
    assert found(documents, "クラブ", body_field="text", filters={"authors.name": "Sato"}) == {"1"}
    with pytest.raises(InputError, match="nested"):
        documents.search("クラブ", body_field="text", filters={"authors": "Sato"})

    put(sources[::-1], {"text": CJK, "cat": {"type": "keyword"}}, "-b")
    facets = Documents(engine, f"{index_name}-*").search("クラブ", body_field="text", filters={"cat": "News"})
    assert [hit.source["cat"] for hit in facets.hits] == ["News"] * 2


def test_only_fields_that_work_are_offered_as_text(engine, put):
    properties = {
        "text": {"type": "keyword", "fields": {"ja": CJK}},
        "unindexed": {"type": "text", "index": False},
        "comments": {"type": "nested", "properties": {"text": CJK}},
        "no_positions": {"type": "text", "index_options": "freqs"},
    }
    name = put([{"text": "クラブ", "no_positions": "golf club"}], properties).name
    assert text_fields(engine, name) == ["text.ja"]
