"""Brackets, questions, partial matches, and why an answer is empty."""

import re
import uuid

import pytest

from cluster_label import Documents, delete_index, search_with_clusters
from cluster_label.errors import InputError
from cluster_label.facets.matching import lowest_score

BODIES = {
    "plan": "防災の計画",
    "area": "地域の防災",
    "tour": "観光の振興",
    "tokyo": "東京都の条例",
    "answer": "通勤手当のうち一定の額は非課税とする。",
    "fare": "通勤手当の支給日を定める。",
    "gift": "見舞金は非課税とする。",
    "english": "Commuting allowances are exempt from income tax.",
    **{f"house-{n}": f"住居手当の届出、その{n}。" for n in range(30)},
}


@pytest.fixture(scope="module")
def notes(engine):
    documents = Documents(engine, f"test-{uuid.uuid4().hex[:12]}")
    records = [{"id": id, "body": body, "kind": id.split("-")[0]} for id, body in BODIES.items()]
    documents.index(records)
    yield documents
    delete_index(engine, documents.name)


def ids(facets):
    return [hit.id for hit in facets.hits]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("防災 -(地域 OR 観光)", {"plan"}),
        ("(防災 地域) OR 観光", {"area", "tour"}),
        ("防災 -(地域 観光)", {"plan", "area"}),
        ("（計画 OR (地域 -防災)）OR 振興", {"plan", "tour"}),
        ("防災 (の)", {"plan", "area"}),
        ("「防災の地域」", set()),
        ("防災の地域", {"area"}),
    ],
)
def test_brackets_group_and_corner_brackets_quote(notes, query, expected):
    facets = notes.search(query)
    assert set(ids(facets)) == expected and facets.match == "all"


@pytest.mark.parametrize(
    ("question", "best"),
    [("通勤手当は非課税ですか", "answer"), ("Is my commuting allowance taxed in Japan?", "english")],
)
def test_a_question_gets_the_best_partial_matches_and_says_so(notes, question, best):
    facets = notes.search(question)
    assert ids(facets)[0] == best and facets.match == "partial"
    assert facets.notices[0].code == "partial"
    assert not any(id.startswith("house") for id in ids(facets))  # they have only the common word 手当
    assert notes.search(question, match="all").total == 0


@pytest.mark.parametrize(
    ("query", "options", "expected"),
    [
        ("通勤手当 火星", {}, {"answer", "fare"}),
        ("通勤手当 火星 -支給", {}, {"answer"}),
        ('"見舞金" 通勤手当 火星', {}, {"gift"}),
        ("「通勤手当の額」 非課税", {}, set()),
        ("(通勤手当 -(支給 日)) 火星", {}, {"answer"}),
        ('"非課税の額" OR 火星', {}, set()),
        ("通勤手当 非課税", {"filters": {"kind": "gift"}}, {"gift"}),
        ("通勤手当 非課税", {"filters": {"kind": "tour"}}, set()),
        ("通勤手当 非課税", {}, {"answer"}),
        ("通勤手当 非課税", {"match": "any"}, {"answer", "fare", "gift"}),
        ('"見舞金"', {"match": "any"}, {"gift"}),
        ("京都", {}, set()),
        ("京都 火星", {}, set()),
    ],
)
def test_only_plain_words_are_relaxed_and_they_stay_words(notes, query, options, expected):
    assert set(ids(notes.search(query, **options))) == expected


@pytest.mark.parametrize("filters", [{}, {"year": "..2023"}])
def test_the_figures_of_partial_matches_are_what_a_click_finds(sample, filters):
    question = "ウイルスの感染はどうすれば防げますか"
    facets = sample.search(question, hits=12, count="section", filters=filters)
    assert facets.match == "partial" and len(facets.clusters) > 1
    assert len(sample.search(question, size=200, filters=filters).hits) == facets.total
    for cluster in facets.clusters:
        drilled = sample.search(question, within=cluster.label, filters=filters)
        assert drilled.total == cluster.total
        assert len(set(ids(drilled)) & set(cluster.documents)) / len(cluster.documents) == cluster.concordance
    for bucket in facets.aggregations["section"]["buckets"]:
        assert (
            sample.search(question, filters={**filters, "section": bucket["key"]}).total
            == bucket["doc_count"]
        )


@pytest.mark.parametrize(
    ("query", "options", "notice"),
    [
        ("防災", {"filters": {"kind": "tour"}}, {"code": "narrowed_away", "count": 2}),
        ("観光 -振興", {}, {"code": "excluded_away", "count": 1}),
        ("火星の防災", {"match": "all"}, {"code": "missing_words", "words": ("火星",)}),
        ("防災 観光", {"match": "all"}, {"code": "not_together"}),
        ("防災", {"from_": 2}, {"code": "past_the_end", "count": 2}),
    ],
)
def test_an_empty_answer_says_why(notes, query, options, notice):
    answer = notes.search(query, **options).to_json()
    (given,) = answer["notices"]
    assert answer["hits"]["hits"] == [] and given.pop("message") and given == notice


@pytest.mark.parametrize(
    ("scores", "bar"),
    [
        ([20, 9, 7, 7, 4, 3], 5.5),
        ([20, 19, *[6] * 9], 10),
        ([*range(20, 9, -1)], 10),
        ([8, 3], 1.5),
        ([8], 4),
    ],
)
def test_weaker_matches_fill_the_first_page_and_no_more(scores, bar):
    assert lowest_score(scores) == bar


def test_the_longest_question_is_answered(notes):
    kanji = [chr(0x4E00 + n) for n in range(450)]
    assert ids(notes.search("見舞金は" + "".join(kanji) + "".join(reversed(kanji))))[0] == "gift"


def test_a_pasted_text_as_long_as_a_query_may_be_finds_its_document(sample, articles):
    text = "".join(article["body"] for article in articles if not article["body"].isascii())
    pasted = re.sub(r"[\s「」]", "", text)[:1000]
    assert ids(sample.search(pasted))[0] in [article["id"] for article in articles[:15]]
    assert ids(with_clause(sample, {"query": {"cluster_label": pasted}}))[0] == ids(sample.search(pasted))[0]


def with_clause(documents, request):
    return search_with_clusters(documents.engine, documents.name, {"size": 100, **request})


@pytest.mark.parametrize("query", ["ウイルス -(ワクチン OR 端末)", "ウイルスの感染はどうすれば防げますか"])
def test_the_clause_matches_as_a_typed_query_does(sample, query):
    typed = sample.search(query)
    order = ["_score", "cluster_label.tie_break"]
    facets = with_clause(sample, {"query": {"cluster_label": {"query": query}}, "sort": order})
    assert (ids(facets), facets.total, facets.match) == (ids(typed), typed.total, typed.match)
    assert [(c.label, c.total) for c in facets.clusters] == [(c.label, c.total) for c in typed.clusters] != []


def test_the_clause_stands_wherever_a_query_may(notes):
    def clause(query, **options):
        return {"cluster_label": {"query": query, **options}}

    request = {
        "query": {
            "bool": {
                "should": [{"constant_score": {"filter": clause("防災")}}, clause("非課税", _name="tax")],
                "must_not": [clause("計画"), clause("通勤手当 火星")],  # an exclusion is never relaxed
            }
        },
        "post_filter": clause("-見舞金"),
        "aggs": {
            "cluster_label": {"filter": clause("地域")},
            "named": {"filters": {"filters": {"cluster_label": clause("非課税"), "b": clause("観光")}}},
            "listed": {"filters": {"filters": [clause("防災 火星"), clause("防災 火星", match="all")]}},
        },
    }
    response = with_clause(notes, request).response
    assert {hit["_id"]: hit.get("matched_queries") for hit in response["hits"]["hits"]} == {
        "area": None,
        "answer": ["tax"],
    }
    counts = response["aggregations"]
    assert counts["cluster_label"]["doc_count"] == 1
    assert counts["named"]["buckets"] == {"cluster_label": {"doc_count": 2}, "b": {"doc_count": 0}}
    assert counts["listed"]["buckets"] == [{"doc_count": 1}, {"doc_count": 0}]
    assert with_clause(notes, {"query": {"match": {"cluster_label": {"query": "防災"}}}}).total == 0
    with pytest.raises(InputError, match="takes"):
        with_clause(notes, {"query": {"cluster_label": {"q": "防災"}}})


def test_a_sentence_finds_its_answer_beside_a_document_that_only_quotes_it(documents):
    documents.index(
        [
            {"id": "quotes", "body": "詳しくは、遺失物の保管と返還を見よ。"},
            {"id": "answers", "body": "遺失物は警察署が三か月保管する。"},
            {"id": "other", "body": "天文台で彗星を見た。"},
        ]
    )
    assert set(ids(documents.search("遺失物の保管と返還"))) == {"quotes", "answers"}
    for keywords in ("遺失物 保管 返還", "遺失物の返還"):
        assert ids(documents.search(keywords)) == ["quotes"]
    assert ids(documents.search("遺失物の保管と返還", match="all")) == ["quotes"]


@pytest.mark.parametrize("title", ["遺失物法", "遺失物の保管と返還に関する法律"])
def test_a_pasted_title_finds_its_document_before_one_that_dwells_on_it(documents, title):
    documents.index(
        [
            {"id": "rules", "title": f"{title}施行令", "body": f"{title}の規定により、{title}を施行する。"},
            {"id": "law", "title": title, "body": "拾った物は警察署に届ける。"},
            *({"id": n, "title": "天文台", "body": "彗星を見た。"} for n in range(20)),
        ]
    )
    assert ids(documents.search(title)) == ["law", "rules"]


@pytest.mark.parametrize(
    ("question", "order"),
    [
        ("農地を売るには許可がいりますか", ["sale", "lease"]),  # 売る is 販売, though "lease" is shorter
        ("温泉に許可はいりますか", ["springs", "permits"]),  # the title has the subject, not the second noun
    ],
)
def test_an_everyday_question_finds_a_formal_text(documents, question, order):
    documents.index(
        [
            {"id": "sale", "body": "農地の販売には、知事の許可を要する。"},
            {"id": "lease", "body": "農地の賃貸には許可を要する。"},
            {"id": "springs", "title": "温泉規則", "body": "掘削の許可について定める。"},
            {"id": "permits", "title": "許可規則", "body": "温泉と温泉の掘削を定める。"},
            {"id": "baths", "title": "温泉案内", "body": "宿を紹介する。"},
            {"id": "noise", "title": "許可案内", "body": "はい、すぐにまいりますかと尋ねた。"},
            *({"id": n, "title": "天文台", "body": "彗星を見た。"} for n in range(20)),
        ]
    )
    assert ids(documents.search(question))[0] == order[0]
    assert [id for id in ids(documents.search(question)) if id in order] == order


def test_partial_matches_name_the_words_that_no_document_has(notes):
    (notice, *_) = notes.search("古本屋の通勤手当は非課税ですか").notices
    assert (notice.code, notice.words) == ("partial", ("古本屋",))
    assert notice.message.endswith("partial matches. No document has 古本屋.")
    assert notes.search("通勤手当は非課税ですか").notices[0].words is None


def test_a_word_that_is_too_common_for_a_label_still_counts_in_a_query(documents):
    bodies = {
        "pdf": "申請書をPDFで配る。Convert a PDF file.",
        "paper": "申請書を郵送する。Convert a file.",
        "down": "The server is down after a login.",
        "up": "A server.",
        "if": "IF関数の使い方。",
        "sum": "SUM関数の使い方。",
    }
    documents.index({"id": id, "body": body} for id, body in bodies.items())
    for query, expected in {
        "PDF 申請書": "pdf",
        "server down": "down",
        "the login of server": "down",
        "if 関数": "if",
    }.items():
        assert ids(documents.search(query, match="all")) == [expected]
    best = documents.search("How do I convert a PDF file?").hits[0]
    assert best.highlight["body"] == [
        "申請書を<em>PDF</em>で配る。<em>Convert</em> a <em>PDF</em> <em>file</em>."
    ]
