"""What a query finds."""

import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cluster_label import Documents, delete_index
from cluster_label.errors import InputError
from cluster_label.text import Analyzer, mentions, phrase_query

BODIES = {
    "kyoto": "京都の寺を巡った。",
    "prefecture": "京都府で古い寺が見つかった。",
    "tokyo": "東京都の寺を巡った。",
    "attached": "大学の附属病院でＰＣを使う。",
    "america": "アメリカ国内では鉄原子の研究が進んだ。",
    "road": "国道1号については第3章で述べる。",
    "english": "Search engines were ranking the Bank of England's pages.",
    "mixed": "新しいsearch engineを試した🍣",
    "address": "接続先は192.168.1.10で、版は３．５です。",
    "plus": "C++とWi-Fiを学ぶECサイト。",
    "vitamin": "ビタミンCとECSの効果。",
    "pdf": "ﬁnancial soft\u00adwareを葛\U000e0100飾区で使う。",
    "apple": "りんごを食べた。",
    "verb": "他の種類に比すると控え目な大きさである。",
    "affix": "ソコダラ科・チゴダラ科の魚。",
    "ke": "茅ヶ崎市と鎌ケ谷市、霞ヶ関の官庁。",
    "ga": "茅が崎市の夢見が丘。",
    "variants": "髙橋商店は川﨑市と𠮷田町にある。",
    "radicals": "市⻑が住⺠に⼦育て⽀援を語る。",
    "katakana": "マイナポータルアプリでノロウイルスとローンを調べる。",
    "wrapped": "確定申\n告の手続きと住宅\n取得の infor-\nmation",
    "html": '<p class="note">医療費<strong>控除</strong>の&nbsp;案内</p>',
    "units": "駅から125km、車で行けなかった。Fw190で飛ぶ。",
    "spring": "北方2kmに湧出し、市内を流れる。",
    "near": "駅から3km、車を使う。",
    "unbroken": "水力発電" * 16 + "満濃池",  # 32 words, the longest run, and one more
}


@pytest.fixture(scope="module")
def small(engine):
    documents = Documents(engine, f"test-{uuid.uuid4().hex[:12]}")
    extra = {"kyoto": {"year": 2020, "tags": ["旅", "寺"]}, "tokyo": {"year": "2021", "by": {"name": "猫"}}}
    documents.index({"id": id, "body": body, **extra.get(id, {})} for id, body in BODIES.items())
    yield documents
    delete_index(engine, documents.name)


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("京都", "kyoto prefecture"),
        ("東京", "tokyo"),
        ("寺", "kyoto prefecture tokyo"),
        ("寺 -京都", "tokyo"),
        ("寺 巡る", "kyoto tokyo"),
        ('"京都の寺"', "kyoto"),
        ("京都の寺", "kyoto prefecture"),
        ("付属病院 pc", "attached"),
        ("アメリカ国内", "america"),
        ("鉄原子", "america"),
        ("国道１号 第三章", "road"),
        ("リンゴ", "apple"),
        ("ENGINE", "english mixed"),
        ('"search engine"', "english mixed"),
        ('"engine search"', ""),
        ("the ranked pages", "english"),
        ('"bank of england"', "english"),
        ("🍣", "mixed"),
        ("猫", ""),
        ("192.168.1.10 3.5", "address"),
        ("c++", "plus"),
        ("ECS", "vitamin"),
        ("wifi wi-fi", "plus"),
        ("financial software 葛飾区", "pdf"),
        ("京都 - 寺 ? について", "kyoto prefecture"),
        ("京都、寺", "kyoto prefecture"),
        ("寺 東京 OR 京都府", "tokyo prefecture"),
        ("寺 NOT 京都", "tokyo"),
        ('"比すると控え目な"', "verb"),
        ('"km、車で"', "units"),
        ('"なかった。Fw"', "units"),
        ('"湧出し、市内を"', "spring"),
        ("科・チゴダラ", "affix"),
        ("発電満濃池", "unbroken"),
        ("茅ケ崎市", "ke ga"),
        ("茅が崎", "ke ga"),
        ("鎌ヶ谷市 霞が関", "ke"),
        ("夢見ヶ丘", "ga"),
        ("高橋 川崎市 吉田町", "variants"),
        ("髙橋", "variants"),
        ("市長 住民 子育て支援", "radicals"),
        ("マイナポータル アプリ ウイルス", "katakana"),
        ("ロー", ""),
        ('"確定申告の手続き" 住宅取得 information', "wrapped"),
        ('"医療費控除の案内"', "html"),
        ("strong OR note OR nbsp OR p", ""),
    ],
)
def test_queries(small, found, query, ids):
    assert found(small, query) == set(ids.split())


def test_synonyms_follow_the_word_list_without_the_original_files(documents, found):
    bodies = ["友人と映画を見た", "友達と旅行した", "親友が来た", "友人に相談した", "自動車税を払う"]
    documents.index([{"id": str(id), "body": body} for id, body in enumerate(bodies)])
    assert found(documents, "友達") == {"1"}
    documents.reindex(user_dict=["友人,友達", "親友,友達", "自動車,マイカー"])
    assert found(documents, "親友") == {"0", "1", "2", "3"}
    assert found(documents, "マイカー") == {"4"}
    assert {"友人", "親友"}.isdisjoint(cluster.label for cluster in documents.search("友達").clusters)


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ({"year": "2020"}, "kyoto"),
        ({"year": [2020, 2021]}, "kyoto tokyo"),
        ([("tags", "旅"), ("year", 2021)], ""),
        ({"by.name": "猫"}, "tokyo"),
    ],
)
def test_filters(small, found, filters, ids):
    assert found(small, "寺", filters=filters) == set(ids.split())


def test_a_mistyped_filter_lists_the_fields(small):
    with pytest.raises(InputError, match=r"'yaer'.*year"):
        small.search("寺", filters={"yaer": 2020})


@pytest.mark.parametrize(("text", "count"), [("寺", 3), ("国道1号", 1), ("第3章", 1), ("pc", 1)])
def test_other_clients_can_search_the_text(small, text, count):
    answer = small.engine.search(small.name, {"query": {"match_phrase": {"body": text}}})
    assert answer["hits"]["total"]["value"] == count


def test_every_possible_label_and_every_clause_finds_its_own_document(sample, articles):
    analyzer = Analyzer()

    for article in articles:
        body = article["body"]
        (found,) = analyzer.mentions(analyzer.split([[body]]))
        places = zip(mentions.starts(found), mentions.lengths(found), strict=True)
        phrases = {body[start : start + length] for start, length in places}
        phrases |= set(filter(None, body.replace("、", "。").split("。")))
        each = {phrase: phrase_query(analyzer, phrase, ["body"]) for phrase in phrases}
        request = {
            "query": {"ids": {"values": [article["id"]]}},
            "aggs": {"each": {"filters": {"filters": each}}},
        }
        buckets = sample.engine.search(sample.name, request)["aggregations"]["each"]["buckets"]
        assert [phrase for phrase in phrases if buckets[phrase]["doc_count"] != 1] == []


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(st.characters() | st.sampled_from('"- ダムの{}*\\\0\ud800'), max_size=30))
def test_any_query_is_a_search_that_the_engine_takes(sample, query):
    facets = sample.search(query, hits=5)
    assert len(facets.hits) == min(facets.total, 5)
