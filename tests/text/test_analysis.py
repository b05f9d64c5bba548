import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cluster_label.text import Analyzer, analyse_in_parallel, mentions, phrase_query
from cluster_label.text.general import is_general
from cluster_label.text.spans import span_terms

ANALYZER = Analyzer()


def terms(text, analyzer=ANALYZER):
    return analyzer.index_terms(analyzer.split([[text]]))[0]


def spans(text, analyzer=ANALYZER):
    return span_terms(analyzer.split([[text]]))[0]


def features(text, traits=0, analyzer=ANALYZER):
    found = analyzer.mentions(analyzer.split([[text]]))[0]
    found = found[mentions.have(found, traits)]
    places = zip(mentions.starts(found), mentions.lengths(found), strict=True)
    return [text[start : start + length] for start, length in places]


@pytest.mark.parametrize(
    ("text", "compounds"),
    [
        ("国立国会図書館で水力発電所を調べた", ["国立国会図書館", "水力発電所"]),
        ("当該補助金等を各特別会計に繰り入れる", ["補助金", "特別会計"]),
        ("国道1号は1952年に指定された", ["国道1号", "指定"]),
        ("平成二十三年度の第四条第一項による", []),
        ("ジャンヌ・ダルクが来た", ["ジャンヌ・ダルク"]),
        ("ズンドコベロンチョが好き", ["ズンドコベロンチョ"]),
        ("Welcome to the official site of the Bank of England", ["Bank of England"]),
        ("Alzheimer's disease and search engines, click here", ["Alzheimer's disease", "search engines"]),
        ("新しいPython入門書とmachine learningの本", ["Python入門書", "machine learning", "本"]),
        ("待ち時間と受け取り方法", ["待ち時間", "受け取り方法"]),
        ("バスを待ち時間が過ぎた。問題なし", ["バス", "問題"]),
        ("本法ヲ施行スルコトヲ要スルトキハ政府ニ", ["本法", "施行", "政府"]),
        ("届出ヲ提出スヘシ。これはナウマンゾウの話", ["届出", "提出", "ナウマンゾウ", "話"]),
        ("The Lord of the Rings and a set of tools", ["Lord of the Rings", "set", "tools"]),
        ("Jaguar XJ - Mac OS X | Apollo 13", ["Jaguar XJ", "Mac OS X", "Apollo", "Apollo 13"]),
        (
            "Smith & Wesson, pens & ink and Conan O'Brien",
            ["Smith & Wesson", "pens", "ink", "Conan O'Brien"],
        ),
        ("The library supports large files", ["library", "large files", "files"]),
        ("They developed distributed systems quickly", ["distributed systems", "systems"]),
    ],
)
def test_whole_compounds(text, compounds):
    assert features(text, mentions.WHOLE) == compounds


def test_a_compound_also_yields_its_nouns():
    assert {"水力", "発電所", "発電"} <= set(features("水力発電所"))


def test_english_verbs_make_awkward_labels():
    assert features("a tool to convert the images", mentions.AWKWARD) == ["convert"]


@pytest.mark.parametrize(
    ("text", "trait", "marked"),
    [
        ("許可は申請中です", mentions.AWKWARD, ["申請中"]),
        ("筒砂子ダム", mentions.AWKWARD, ["筒", "筒砂子", "砂子", "砂子ダム"]),
        ("区域を指定する", mentions.VERBAL, ["指定"]),
        ("満濃池は香川の池", mentions.TOPIC, ["満濃池"]),
        ("Rivers flow near the Amazon", mentions.PROPER, ["Amazon"]),
    ],
)
def test_traits(text, trait, marked):
    assert features(text, trait) == marked


def test_general_words_are_known_by_their_keys():
    keys = mentions.feature_keys(map(ANALYZER.normal_form, ["Reviews", "区分", "jaguar", "所得区分"]))
    assert is_general(keys).tolist() == [True, True, False, False]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("付属", "附属"),
        ("ＰＣ", "pc"),
        ("ｶﾞｲﾄﾞ", "ガイド"),
        ("コンピュータ", "コンピューター"),
        ("Search Engines", "search engine"),
        ("café", "cafe"),
        ("アイス・クリーム", "アイスクリーム"),
        ("第二十三条", "第23条"),
    ],
)
def test_variants_share_a_normal_form(one, other):
    assert ANALYZER.normal_form(one) == ANALYZER.normal_form(other) != ""


def test_english_is_analysed_alike_alone_and_among_japanese():
    alone = terms("Search engines rank pages")["words"][0]
    assert alone == "search engin rank page"
    assert alone in terms("これはSearch engines rank pagesの話")["words"][0]


def test_spans_begin_and_end_with_words():
    assert {"東京", "都", "東京都"} <= spans("東京都に住む")
    assert "京都" not in spans("東京都に住む")


def test_user_words_stay_whole_and_take_their_normal_form():
    analyzer = Analyzer([("星見台ソラマチ", "ソラマチ"), ("ABC商事", "ABC商事")])
    assert features("星見台ソラマチとＡＢＣ商事", mentions.WHOLE, analyzer) == [
        "星見台ソラマチ",
        "ＡＢＣ商事",
    ]
    assert analyzer.normal_form("星見台ソラマチ") == "ソラマチ"


def test_stop_words_are_no_features_but_stay_searchable():
    analyzer = Analyzer(stopwords=["株式会社", "Widgets"])
    assert features("株式会社山田製菓のwidget", mentions.WHOLE, analyzer) == ["山田製菓"]
    assert "株式会社" in spans("株式会社山田製菓", analyzer)


@pytest.mark.parametrize("unit", ["水力発電", "あ", "ﷺ", "a", "現在", "1"])
def test_a_megabyte_without_breaks_is_analysed_to_its_end(unit):
    text = unit * (1_000_000 // len(unit.encode())) + "と満濃池"
    runs = ANALYZER.split([[text]])
    assert "満濃池" in span_terms(runs)[0]
    assert mentions.starts(ANALYZER.mentions(runs)[0]).max() >= len(text) - 3


ODD_TEXT = st.lists(
    st.characters(categories=["L", "M", "N", "P", "S", "Z", "C"])
    | st.sampled_from(["ダム", "の", "dam", " ", "・"])
).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(ODD_TEXT)
@example("\0ダム\ud800🍣👨‍👩‍👧㈱½İ\u0301")
def test_any_text_is_covered_by_its_words(text):
    assert sum(len(word.surface) for word in ANALYZER.words(text)) == len(text)
    assert all(feature and feature == feature.strip() for feature in features(text))
    assert not any(term.split() != [term] for term in spans(text))
    assert len(phrase_query(ANALYZER, text, ["body"])) == 1


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.lists(ODD_TEXT, max_size=3), max_size=5))
@example([["水力", "発電"], [], ["所の search"], [""], ["engines"]])
def test_a_document_is_analysed_alike_alone_and_among_others(documents):
    def analysed(documents):
        runs = ANALYZER.split(documents)
        return list(zip(span_terms(runs), map(list, ANALYZER.mentions(runs)), strict=True))

    assert analysed(documents) == [analysed([document])[0] for document in documents]


def test_a_caller_may_change_the_query_that_it_got():
    phrase_query(ANALYZER, "満濃池", ["body"])["term"].clear()
    assert phrase_query(ANALYZER, "満濃池", ["body"]) == {"term": {"cluster_label.spans": "満濃池"}}


def test_parallel_analysis_keeps_the_order():
    batches = [[number] * number for number in range(30)]
    assert list(analyse_in_parallel(sum, batches)) == [number * number for number in range(30)]
