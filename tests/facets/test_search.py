"""Clusters, labels and ratios on an index of ours."""

import random
from collections import defaultdict
from math import log, sqrt

import pytest

from cluster_label import FacetOptions, FieldMapping, search_with_clusters
from cluster_label.errors import InputError
from cluster_label.text import Analyzer, mentions, phrase_query

QUERIES = ["ウイルス", "クラブ", "波"]
METHODS = ["default", "paper"]


def outline(facets):
    return [(c.label, sorted(c.documents), c.concordance, c.total) for c in facets.clusters]


def test_the_senses_of_a_query_get_their_own_labels(sample):
    labels = {cluster.label for cluster in sample.search("ウイルス").clusters}
    assert {"ランサムウェア", "インフルエンザ", "ワクチン", "ファージ"} <= labels


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("query", QUERIES)
def test_every_ratio_and_total_equals_a_plain_and_search(sample, found, query, method):
    facets = sample.search(query, hits=30, method=method, filters={"fictional": True})
    assert len(facets.clusters) >= 3
    for cluster in facets.clusters:
        checked = [(cluster.label, cluster.concordance, cluster.total)]
        for label, concordance, total in checked + [
            (r.text, r.concordance, r.total) for r in cluster.runners_up
        ]:
            both = found(sample, f'{query} "{label}"')
            assert concordance == len(both & set(cluster.documents)) / len(cluster.documents)
            assert total == len(both)
        by_filter = sample.engine.search(sample.name, {"query": cluster.filter, "size": 200})["hits"]["hits"]
        both = {hit["_id"] for hit in by_filter} & found(sample, query)
        assert found(sample, query, within=cluster.label) == both


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("query", QUERIES)
def test_labels_are_distinct_spelt_as_in_their_cluster_and_never_the_query(sample, query, method):
    facets = sample.search(query, method=method)
    labels = [cluster.label for cluster in facets.clusters]
    assert len(set(labels)) == len(labels) and query not in labels
    for cluster in facets.clusters:
        assert any(cluster.label in facets.hits[p].title + facets.hits[p].body for p in cluster.positions)
    grouped = [id for cluster in facets.clusters for id in cluster.documents]
    assert sorted(grouped + [hit.id for hit in facets.ungrouped]) == sorted(hit.id for hit in facets.hits)


def test_the_papers_labels_are_the_best_of_all_features_by_crw(sample):
    """Every feature of every cluster is weighed here, in plain Python and with a search of its own."""
    facets, analyzer = sample.search("クラブ", method="paper", clusters=4), Analyzer()
    counts, spelling = [defaultdict(int) for _ in facets.hits], {}
    for hit, count in zip(facets.hits, counts, strict=True):
        (found,) = analyzer.mentions(analyzer.split([[hit.title, hit.body]]))
        found = found[mentions.have(found, mentions.WHOLE) | (mentions.word_counts(found) == 1)]
        for key, start, length in zip(
            mentions.keys(found), mentions.starts(found), mentions.lengths(found), strict=True
        ):
            count[key] += 1
            spelling[key] = f"{hit.title}\n{hit.body}"[start : start + length]
    idf = {key: log((len(counts) + 1) / sum(key in count for count in counts)) for key in spelling}
    assert len(facets.clusters) == 4
    for cluster in facets.clusters:
        w = defaultdict(float)
        for count in (counts[place] for place in cluster.positions):
            length = sqrt(sum((tf * idf[key]) ** 2 for key, tf in count.items()))
            for key, tf in count.items():
                w[key] += tf * idf[key] / length
        each = [phrase_query(analyzer, spelling[key], ["title", "body"]) for key in w]
        request = {
            "query": {"ids": {"values": cluster.documents}},
            "aggs": {"each": {"filters": {"filters": each}}},
        }
        buckets = sample.engine.search(sample.name, request)["aggregations"]["each"]["buckets"]
        crw = {
            spelling[key]: w[key] * b["doc_count"] / len(cluster.documents)
            for key, b in zip(w, buckets, strict=True)
        }
        assert cluster.label == max(crw, key=crw.get)
        assert cluster.score == pytest.approx(crw[cluster.label])


@pytest.mark.parametrize("method", METHODS)
def test_the_order_of_the_input_and_of_the_hits_makes_no_difference(sample, documents, articles, method):
    documents.index(random.Random(1).sample(articles, len(articles)), shards=3)
    assert outline(documents.search("波", hits=30, method=method)) == outline(
        sample.search("波", hits=30, method=method)
    )
    request = {"query": {"match": {"body": "波"}}, "size": 100}
    up, down = (
        search_with_clusters(
            sample.engine, sample.name, {**request, "sort": {"year": order}}, options=FacetOptions(method)
        )
        for order in ("asc", "desc")
    )
    assert outline(up) == outline(down) != []


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("clusters", [1, 2, 5, 12])
def test_the_number_of_clusters_can_be_fixed(sample, method, clusters):
    facets = sample.search("クラブ", method=method, clusters=clusters)
    assert len(facets.clusters) == clusters
    assert method == "paper" or all(c.concordance >= 0.4 for c in facets.clusters)  # none is a heap of strays


def test_drilling_down_clusters_again_without_the_chosen_label(sample):
    facets = sample.search("ウイルス", within="インフルエンザ")
    assert all("インフルエンザ" in hit.title + hit.body for hit in facets.hits)
    assert facets.clusters and not {"インフルエンザ", "ウイルス"} & {c.label for c in facets.clusters}


def test_an_excluded_label_gives_way_to_its_runner_up(sample):
    before = next(c for c in sample.search("クラブ").clusters if c.label == "ゴルフ")
    after = next(
        c
        for c in sample.search("クラブ", excluded_labels=["ｺﾞﾙﾌ"]).clusters
        if c.documents == before.documents
    )
    assert after.label == before.runners_up[0].text


@pytest.mark.parametrize("method", METHODS)
def test_no_hits_one_hit_and_identical_hits(documents, method):
    same = [{"id": str(n), "title": "古墳", "body": "古墳は讃岐にある。"} for n in range(5)]
    documents.index(
        [*same, {"id": "one", "body": "黒部ダムの放水"}, {"id": "blank", "body": "これは、です。"}]
    )
    assert documents.search("火星", method=method).to_json()["clusters"] == []
    assert documents.search("これ", method=method).clusters == []
    one = documents.search("放水", method=method)
    assert [hit.id for hit in one.hits] == ["one"] and len(one.clusters) + len(one.ungrouped) == 1
    same = documents.search("讃岐", method=method)  # 古墳 would narrow nothing
    assert len(same.ungrouped) == 5 and [notice.code for notice in same.notices] == ["no_clusters"]


def test_long_documents_cluster_by_the_passages_around_the_matches(documents, articles):
    """Twenty pages each. The filler cuts across the topics, and a total counts a label far from the match."""
    topics = [
        "附属の天文台では望遠鏡で彗星と星雲を観測する。",
        "付属の農場ではトラクターで小麦と大豆を収穫する。",
    ]
    fillers = ["会議の議事録を総務課が保管した。" * 900, "港の倉庫に貨物船が到着した。" * 1000]
    records = [
        {
            "id": f"{topic}-{n}",
            "body": f"{fillers[n % 2]}{'あ。' * 70}{topics[topic]}{'あ。' * 70}{fillers[n % 2]}",
        }
        for topic in (0, 1)
        for n in range(4)
    ]
    records[7]["body"] += topics[0].replace("附属", "")
    documents.index(records)
    clusters = {c.documents[0][0]: c for c in documents.search("付属").clusters}
    assert {topic: sorted(c.documents) for topic, c in clusters.items()} == {
        t: [f"{t}-{n}" for n in range(4)] for t in "01"
    }
    assert clusters["0"].label in topics[0] and clusters["0"].total == 5
    assert clusters["1"].label in topics[1] and clusters["1"].total == 4


def test_any_request_works_without_a_source_and_with_aggregations(sample):
    request = {
        "query": {"match": {"body": "波"}},
        "size": 100,
        "_source": False,
        "post_filter": {"range": {"year": {"gte": 2020}}},
    }
    sections = {"sections": {"terms": {"field": "section", "size": 50}}}
    facets = search_with_clusters(sample.engine, sample.name, request, query_hint="波", cluster_aggs=sections)
    assert facets.clusters and all(
        not {"_source", "fields"} & hit.keys() for hit in facets.response["hits"]["hits"]
    )
    for cluster in facets.clusters:
        assert sum(b["doc_count"] for b in cluster.aggregations["sections"]["buckets"]) == len(
            cluster.documents
        )
        both = {"bool": {"filter": [request["query"], request["post_filter"], cluster.filter]}}
        assert cluster.total == sample.engine.search(sample.name, {"query": both})["hits"]["total"]["value"]


def test_limits_and_unusable_fields_are_refused(sample):
    with pytest.raises(InputError, match="10,000"):
        sample.search("波", hits=10_001)
    with pytest.raises(InputError, match="lingo"):
        sample.search("波", method="lingo")
    with pytest.raises(InputError, match="'section'"):
        search_with_clusters(sample.engine, sample.name, {}, mapping=FieldMapping(["_source.section"]))
