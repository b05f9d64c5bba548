import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cluster_label.documents.lexicon import Lexicon, analyzer_for, with_word_lists
from cluster_label.errors import InputError
from cluster_label.text import Analyzer, fold_name, located, mentions, page_title, readable, unbroken
from cluster_label.text.spans import span_terms

ANALYZER = Analyzer()


def units(text, analyzer=ANALYZER):
    return [text[start:end] for start, end, _ in located(analyzer.words(text), shortest=True)]


def feature_keys(text, analyzer):
    return set(mentions.keys(analyzer.mentions(analyzer.split([[text]]))[0]).tolist())


def with_list(*entries):
    return analyzer_for(with_word_lists(Lexicon(), entries, None))


@pytest.mark.parametrize(
    "spellings",
    [
        "髙橋 高橋",
        "川﨑市 川崎市",
        "𠮷田 吉田",
        "渡邊 渡邉 渡辺",
        "齋藤 斎藤",
        "濵田 濱田 浜田",
        "國學院 国学院",
        "森鷗外 森鴎外",
        "\ufa19戸 神戸",  # a compatibility ideograph
        "市⻑ 市長",
        "⼦育て⽀援 子育て支援",
        "霞ヶ関 霞ケ関 霞が関 霞ｹ関",
        "茅ヶ崎市 茅ケ崎市 茅が崎市",
        "ひばりヶ丘 ひばりが丘",
        "夢見ヶ丘 夢見ケ丘 夢見が丘",
    ],
)
def test_spellings_of_a_name_are_one_word_and_one_area(spellings):
    assert len({ANALYZER.normal_form(spelling) for spelling in spellings.split()}) == 1
    assert len({fold_name(spelling) for spelling in spellings.split()}) == 1


@pytest.mark.parametrize(
    "pair", ["后後", "机機", "干幹", "谷穀", "斗闘", "里裏", "籐藤", "鍼針", "叶葉", "斉斎"]
)
def test_kanji_that_are_different_words_stay_apart(pair):
    assert fold_name(pair[0]) != fold_name(pair[1])


def test_every_kangxi_radical_is_its_kanji():
    for radical in map(chr, range(0x2F00, 0x2FD6)):
        assert ANALYZER.normal_form(radical) == ANALYZER.normal_form(unicodedata.normalize("NFKC", radical))


def test_the_ke_of_a_loanword_stays():
    assert fold_name("ケーキ カラオケ店") == "ケーキカラオケ店"


@pytest.mark.parametrize(
    "parts",
    [
        "ノロ ウイルス",
        "ﾉﾛ ｳｲﾙｽ",
        "ロタ ウイルス",
        "マイナ ポータル アプリ",
        "マイナ ポータル ログイン",
        "ローン",
        "アプリコット",
        "カーペット",
        "アイスランド",
        "エンジニアリング",
    ],
)
def test_katakana_is_cut_between_words_only(parts):
    assert units(parts.replace(" ", "")) == parts.split()


@pytest.mark.parametrize("wrap", ["\n", "\r\n", " \n  ", "\u200b"])
def test_a_wrap_anywhere_leaves_the_terms_as_they_were(wrap):
    text = "住宅借入金の確定申告を国立国会図書館で調べた"
    (whole,) = ANALYZER.index_terms(ANALYZER.split([[text]]))
    for place in range(1, len(text)):
        (wrapped,) = ANALYZER.index_terms(ANALYZER.split([[text[:place] + wrap + text[place:]]]))
        assert wrapped["words"] == whole["words"]
        assert set(wrapped["spans"].split()) == set(whole["spans"].split())


def test_every_feature_of_wrapped_text_is_shown_as_in_clean_text():
    def shown(text):
        (found,) = ANALYZER.mentions(ANALYZER.split([[text]]))
        places = zip(mentions.starts(found), mentions.lengths(found), strict=True)
        return {unbroken(text[start : start + length]) for start, length in places}

    text = "この確定申告を東京都で調べた"
    for place in range(1, len(text)):
        assert shown(f"{text[:place]}\n{text[place:]}") == shown(text)


@pytest.mark.parametrize("text", ["東京\n大阪\n名古屋", "男\n女", "確定申\n\n告", "search\nengines"])
def test_items_and_paragraphs_make_no_feature_together(text):
    (found,) = ANALYZER.mentions(ANALYZER.split([[text]]))
    places = zip(mentions.starts(found), mentions.lengths(found), strict=True)
    assert len(found) > 0
    assert not any("\n" in text[start : start + length] for start, length in places)


def test_unknown_katakana_on_two_lines_is_found_apart_and_together():
    assert {"ダム", "バルモラル", "ダムバルモラル"} <= span_terms(ANALYZER.split([["ダム\nバルモラル"]]))[0]


@pytest.mark.parametrize(
    ("broken", "word"),
    [
        ("確定申\r\n告", "確定申告"),
        ("東京\n都\n", "東京都"),
        ("infor-\nmation", "information"),
        ("open-\nsource", "open-source"),
    ],
)
def test_a_broken_word_is_shown_and_keyed_whole(broken, word):
    assert unbroken(broken) == word
    assert ANALYZER.normal_form(broken) == ANALYZER.normal_form(word)


PIECES = [
    "図書",
    "館",
    "ノロウイ",
    "ルス",
    "\n",
    "\r\n",
    " ",
    "\u00ad",
    "-",
    "infor",
    "mation",
    "髙",
    "⻑",
    "ヶ",
    "ズン",
    "㍿",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_words_and_their_parts_keep_their_places(text):
    for shortest in (False, True):
        assert "".join(word.surface for *_, word in located(ANALYZER.words(text), shortest=shortest)) == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("医療費<strong>控除</strong>", "医療費控除"),
        ("<P CLASS='a>b'>一</P><ul><li>二<li>三</ul>", "一\n\n二\n\n三"),
        ('<a href="/?a=1&b=2" title="1 > 0">案内</a><br/>次', "案内\n次"),
        ("<ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp>字<rt>じ</ruby>", "漢字"),
        ("<!DOCTYPE html><title>題</title><style>p {}</style><script>a<b</script><!-- 注 -->文", "文"),
        ("<p>a < b &amp;&nbsp;c &lt;br&gt; &#x3042;&#12354;<o:p></o:p></p>", "a < b & c <br> ああ"),
        ("Q&amp;A", "Q&A"),
        ("<Span>List<String></Span><br>", "List<String>"),
    ],
)
def test_html_is_read_as_its_text(markup, text):
    assert readable(markup) == text


@pytest.mark.parametrize(
    "text", ["a < b", "a<b and c>d", "List<String>", "<お知らせ>", "<a@example.com>", "?a=1&copy=2", "R&D;"]
)
def test_other_text_is_left_alone(text):
    assert readable(text) == text


def test_the_title_of_a_page():
    assert page_title("<html><TITLE lang=ja>\n Q&amp;A 集 </TITLE>") == "Q&amp;A 集"


@pytest.mark.parametrize(
    "entries",
    [
        ["友人,友達", "親友,友達"],
        ["親友,友人", "友人,友達", "友達,親友"],
        ["友人,友達", "友人,親友"],
        ["友達,友人,親友"],
        ["友人, 親友 => 友達"],
    ],
)
def test_equivalents_are_one_feature_however_they_are_listed(entries):
    analyzer = with_list(*entries)
    found = [feature_keys(f"{word}と話した", analyzer) for word in ("友人", "友達", "親友", "ともだち")]
    assert len(found[0]) == 1
    assert found == [found[0]] * 4


def test_synonyms_hold_in_compounds_inflections_and_phrases():
    analyzer = with_list("友人,友達", "car,automobile", "買う,購入", "machine learning,機械学習", "洛中,京都")
    assert analyzer.normal_form("友人関係") == analyzer.normal_form("友達関係")
    assert analyzer.normal_form("Cars") == analyzer.normal_form("automobiles")
    assert "購入" in span_terms(analyzer.split([["本を買った"]]))[0]
    assert feature_keys("machine learning", analyzer) == feature_keys("機械学習", analyzer)
    assert units("東京都", analyzer) == ["東京", "都"]


def test_a_row_of_another_dictionary_is_no_list_of_synonyms():
    assert with_word_lists(Lexicon(), ["星見台,星見 台,ホシミ ダイ,施設"], None).user_words == (
        ("星見台",) * 2,
    )
    with pytest.raises(InputError, match="entry 1"):
        with_list("星見台,カスタム名詞,ホシミダイ")
    with pytest.raises(InputError, match="entry 2: '確認済' ends an earlier line"):
        with_list("友人,友達,確認済", "車,自動車,確認済")


def test_format_1_keeps_the_terms_that_its_indices_hold():
    old = Analyzer(format=1)
    (terms,) = old.index_terms(old.split([["髙橋と茅ヶ崎市のノロウイルス、JR茅ヶ崎駅"]]))
    assert terms["words"] == ["髙橋 と 茅ヶ崎 市 の ノロウイルス jr 茅ヶ崎 駅"]
    assert old.readable("<b>太</b>") == "<b>太</b>"


def test_words_have_readings_lemmas_and_parts_of_speech():
    assert ANALYZER.reading("医療費控除") == "いりょうひこうじょ"
    found = [(word.lemma or word.surface, word.part_of_speech) for word in ANALYZER.words("荷物が届かない")]
    assert found == [("荷物", "noun"), ("が", "grammar"), ("届く", "verb"), ("ない", "negation")]
    english = [word.part_of_speech for word in ANALYZER.words("new cards never arrived") if word.key]
    assert english == ["adjective", "noun", "negation", "verb"]
