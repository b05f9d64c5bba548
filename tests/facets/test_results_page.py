"""Pages, orders, ranges, counts and suggestions, on an index of ours and on someone else's."""

import uuid
from datetime import date, timedelta
from functools import partial

import orjson
import pytest

from cluster_label import Documents, delete_index, search_with_clusters
from cluster_label.documents.filters import split_filter
from cluster_label.errors import InputError
from cluster_label.facets import Range, Suggestion
from cluster_label.facets.corpus.indexed import IndexCorpus
from cluster_label.facets.counts import periods, round_edges
from cluster_label.text import Analyzer

TOPICS = ["望遠鏡で彗星を観測する", "農場で小麦を収穫する", "港に貨物船が到着する"]
RECORDS = [
    {
        "id": f"{n:03}",
        "title": f"記録{n}",
        "body": f"京都の報告。{TOPICS[n % 3]}。{'あ。' * (n % 7)}",
        "section": "abcd"[n % 4],
        "price": n * n * 7,
        "stars": n % 5 / 2,
        "day": str(date(2023, 11, 20) + timedelta(days=3 * n)),
        "open": n % 3 == 0,
    }
    for n in range(130)
]
del RECORDS[5]["price"]


@pytest.fixture(scope="module")
def ours(engine):
    documents = Documents(engine, f"test-{uuid.uuid4().hex[:12]}")
    documents.index(RECORDS, shards=2)
    yield documents
    delete_index(engine, documents.name)


@pytest.fixture(scope="module")
def theirs(engine):
    name = f"test-{uuid.uuid4().hex[:12]}"
    text = {"type": "text", "analyzer": "cjk"}
    properties = {"title": text, "body": text, "stars": {"type": "float"}}
    engine.request("PUT", name, body={"mappings": {"properties": properties}})
    lines = b"".join(b'{"index":{"_id":"%b"}}\n%b\n' % (r["id"].encode(), orjson.dumps(r)) for r in RECORDS)
    engine.request("POST", name, "_bulk", body=lines, params={"refresh": True})
    yield Documents(engine, name)
    engine.request("DELETE", name)


@pytest.fixture(params=["ours", "theirs"])
def search(request):
    documents = request.getfixturevalue(request.param)
    return partial(documents.search, title_field="title", body_field="body")


def ids(hits):
    return [hit.id for hit in hits]


def test_pages_run_through_all_matches_while_the_clusters_stay(search):
    whole = search("京都", hits=30)
    bounds = [(0, 10), (10, 20), (30, 65), (95, 10), (105, 30)]
    pages = [search("京都", hits=30, from_=start, size=size) for start, size in bounds]
    paged = [hit for page in pages for hit in page.hits]
    assert sorted(ids(paged)) == [record["id"] for record in RECORDS]
    assert paged[:30] == whole.hits and all(hit.source and hit.highlight for hit in paged)
    for page in [*pages, search("京都", hits=30, sort="price:desc"), search("京都", hits=30, size=0)]:
        assert page.clusters == whole.clusters != [] and page.total == 130
        assert [(hit.id, hit.title, hit.body) for hit in page.clustered] == [
            (hit.id, hit.title, hit.body) for hit in whole.hits
        ]


def test_a_page_fetches_only_its_own_documents_whole(ours, monkeypatch):
    ours.search("京都", size=10)
    answers, search = [], type(ours.engine).search

    def recorded(*arguments):
        answers.append(orjson.dumps(answer := search(*arguments)))
        return answer

    monkeypatch.setattr(type(ours.engine), "search", recorded)
    assert len(ours.search("京都", size=10).clustered) == 100
    assert [answer.count(b'"_source"') for answer in answers] == [10, 0]


def test_sorting_puts_documents_without_the_field_last(search):
    assert ids(search("京都", sort="price:desc", size=3).hits) == ["129", "128", "127"]
    assert ids(search("京都", sort="price", from_=128).hits) == ["129", "005"]
    assert ids(search("京都", sort=["section:desc", "day:asc"], size=3).hits) == ["003", "007", "011"]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"price": "28..112"}, [2, 3, 4]),
        ({"price": "..<28"}, [0, 1]),
        ({"price": "114,688.."}, [128, 129]),
        ({"price": [Range(high=0), "7", Range(116_487)]}, [0, 1, 129]),
        ({"day": "2023-11"}, [0, 1, 2, 3]),
        ({"day": "2023/12/26..2023"}, [12, 13]),
        ({"day": Range(high=date(2023, 11, 26)), "stars": "0.5.."}, [1, 2]),
    ],
)
def test_ranges(search, filters, expected):
    assert sorted(int(hit.id) for hit in search("", filters=filters).hits) == expected


@pytest.mark.parametrize("field", ["section", "price", "stars", "day", "open"])
def test_counts_cover_all_matches_and_each_is_what_its_filter_finds(search, field):
    buckets = search("彗星", hits=5, count=field).aggregations[field]["buckets"]
    assert sum(bucket["doc_count"] for bucket in buckets) == 44 and (len(buckets) > 3 or field == "open")
    for bucket in buckets[:2] + buckets[-1:]:
        assert search("彗星", hits=1, filters=[split_filter(bucket["filter"])]).total == bucket["doc_count"]


def test_ranges_are_round():
    assert round_edges([98, 312, 840, 1570, 4200, 98000]) == [300, 800, 1600, 4000]
    assert round_edges([1951, 1987, 2003, 2024]) == [1990, 2000]
    assert round_edges([0.01, 0.034, 0.5]) == [0.03]
    assert periods(date(2024, 2, 28), date(2024, 3, 1)) == ["2024-02-28", "2024-02-29", "2024-03-01"]
    assert periods(date(2023, 12, 1), date(2024, 1, 31)) == ["2023-12", "2024-01"]
    assert periods(date(2021, 1, 1), date(2023, 1, 1)) == ["2021", "2022", "2023"]
    assert periods(date(1998, 1, 1), date(2024, 1, 1))[::5] == ["1995..1999", "2020..2024"]


def test_both_kinds_of_index_list_their_fields(ours, theirs):
    kinds = {"section": "keyword", "price": "number", "stars": "number", "day": "date", "open": "boolean"}
    assert ours.fields() == kinds and theirs.fields() == {**kinds, "id": "keyword"}


def test_questions_and_highlights_work_on_both_kinds_of_index(search):
    facets = search("小麦はいつ収穫しますか", size=1)
    assert (facets.match, facets.total) == ("partial", 43)
    assert "農場で<em>小麦</em>を<em>収穫</em>する" in facets.hits[0].highlight["body"][0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sort": "colour:asc"}, "'colour' cannot be used to sort. .*price"),
        ({"sort": "price:up"}, "FIELD:asc or FIELD:desc"),
        ({"count": "body"}, "'body' cannot be used to count"),
        ({"filters": {"section": "1..5"}}, "'section' is not one of numbers or dates"),
        ({"from_": 9_995, "size": 10}, "end with match 10,000"),
        ({"match": "most"}, "auto, all or any"),
    ],
)
def test_a_bad_option_names_its_cause(search, options, cause):
    with pytest.raises(InputError, match=cause):
        search("京都", **options)


def test_suggestions_go_by_spelling_and_by_reading_and_follow_writes(documents, theirs):
    bodies = [
        "医療費控除の申請",
        "医療費控除と医療保険",
        "住宅と医療費控除",
        "Public libraries",
        "ふるさと納税",
    ]
    documents.index([{"id": str(n), "body": body} for n, body in enumerate(bodies)])
    for typed in ("医療費控", "いりょうひ", "イリョウヒコ", "ｲﾘｮｳﾋ", "いりょうひk", "医療ひ", "医療費こうj"):
        assert Suggestion("医療費控除", 3) in documents.suggest(typed)
    assert documents.suggest("住宅　いりょうほ") == documents.suggest("衣料ひ") == []
    assert documents.suggest("住宅 -しんせ") == []  # no document of 住宅 has it, so it would exclude nothing
    assert documents.suggest("申請 医療費控") == [Suggestion("申請 医療費控除", 1)]
    assert documents.suggest("LIBR") == [Suggestion("libraries", 1)]
    assert documents.suggest("ふるさとの") == [Suggestion("ふるさと納税", 1)]
    assert documents.suggest("") == documents.suggest("医療 ") == documents.suggest("*") == []
    for suggestion in (several := documents.suggest("い")):
        assert documents.search(suggestion.text, match="all").total == suggestion.count
    assert [found.text for found in several] == ["医療費控除", "医療保険"]  # 医療 adds nothing
    assert documents.suggest("い", size=1) == several[:1]

    documents.index([{"id": "new", "title": "医療法人の設立", "body": "認可"}], append=True)
    documents.delete("1")
    assert documents.suggest("いりょうほ") == [Suggestion("医療法人", 1)]
    with pytest.raises(InputError, match="cluster-label built"):
        theirs.suggest("京")


def test_documents_written_straight_to_the_engine_break_nothing(documents):
    documents.index(RECORDS[:6])
    generation = documents.search("").hits[0].index
    for id, source in {"bare": {}, "odd": {"title": 7, "body": ["京都", "彗星"]}}.items():
        documents.engine.request("PUT", generation, "_doc", id, body=source, params={"refresh": True})
    for options in ({}, {"size": 8}, {"size": 50, "sort": "price"}):
        facets = documents.search("", **options)
        texts = {hit.id: (hit.title, hit.body) for hit in facets.hits}
        assert (texts["bare"], texts["odd"]) == (("", ""), ("7", "京都\n彗星"))
        assert {"bare", "odd"} <= set(ids(facets.ungrouped)) and facets.clusters
        assert "2 of the hits were written straight to the engine" in facets.info["warning"]
    assert search_with_clusters(documents.engine, documents.name, {"_source": False}).total == 8


def test_a_users_alias_shows_none_of_the_reserved_documents(ours):
    alias = Documents(ours.engine, f"{ours.name}-theirs")
    ours.engine.request("PUT", ours.search("").hits[0].index, "_alias", alias.name)
    assert alias.search("", size=5).total == search_with_clusters(ours.engine, alias.name, {}).total == 130
    assert alias.search("", filters={"section": "z"}).notices[0].count == 130


@pytest.mark.parametrize(
    "asked",
    [
        {"script_fields": {"one": {"script": "1"}}},
        {"fields": ["*"], "_source": False},
        {"_source": ["price"]},
        {"stored_fields": []},
    ],
)
def test_the_text_is_found_whatever_a_body_asks_of_each_hit(ours, asked):
    plain = {"query": {"match": {"body": "京都"}}, "size": 30}
    expected, facets = (search_with_clusters(ours.engine, ours.name, body) for body in (plain, plain | asked))
    assert facets.clusters == expected.clusters != []
    assert "cluster_label" not in str(facets.response["hits"])


def test_a_point_in_time_and_a_retriever(ours):
    engine, plain = ours.engine, {"query": {"cluster_label": {"query": "京都"}}, "size": 30}
    expected = [(c.label, c.total) for c in search_with_clusters(engine, ours.name, plain).clusters]
    path = ("_search", "point_in_time") if engine.is_opensearch else ("_pit",)
    opened = engine.request("POST", ours.name, *path, params={"keep_alive": "10s"})
    bodies = [{**plain, "pit": {"id": opened.get("id") or opened["pit_id"]}}]
    if not engine.is_opensearch:
        bodies.append({"retriever": {"standard": {"query": plain["query"]}}, "size": 30})
    for body in bodies:
        assert [
            (c.label, c.total) for c in search_with_clusters(engine, ours.name, body).clusters
        ] == expected


def test_a_deletion_and_an_addition_between_the_two_requests_leave_the_figures_true(documents, monkeypatch):
    documents.index(RECORDS[:9])
    and_queries = IndexCorpus.and_queries

    def after_writes(corpus, questions):
        monkeypatch.undo()
        documents.delete("000")
        documents.index([RECORDS[10]], append=True)
        return and_queries(corpus, questions)

    monkeypatch.setattr(IndexCorpus, "and_queries", after_writes)
    facets = documents.search("京都")
    assert sorted(ids(facets.hits)) == ["001", "002", "003", "004", "005", "006", "007", "008", "010"]
    assert [(c.total, c.concordance) for c in facets.clusters] == [(4, 1), (3, 1), (2, 1)]


def test_another_page_of_a_foreign_index_analyses_only_what_has_changed(theirs, monkeypatch):
    search = partial(theirs.search, "彗星", title_field="title", body_field="body", size=5)
    first, analysed, split = search(), [], Analyzer.split
    monkeypatch.setattr(Analyzer, "split", lambda self, texts: analysed.extend(texts) or split(self, texts))
    assert search(from_=5).clusters == first.clusters and analysed == []
    changed = RECORDS[0] | {"title": uuid.uuid4().hex}
    for record in (changed, RECORDS[0]):
        theirs.engine.request("PUT", theirs.name, "_doc", "000", body=record, params={"refresh": True})
        search()
    assert analysed == [(changed["title"], changed["body"])]
