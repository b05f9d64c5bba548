import numpy as np
import pytest

from cluster_label.documents.highlights import Highlighter
from cluster_label.text import Analyzer

ANALYZER = Analyzer()


@pytest.fixture(params=["stored mentions", "no mentions"])
def highlight(request):
    def run(phrases, body, title="", **options):
        (found,) = ANALYZER.mentions(ANALYZER.split([[title, body]]))
        known = found if request.param == "stored mentions" else np.empty(0, np.uint64)
        return Highlighter(ANALYZER, phrases, **options).highlights([(title, body)], [known])[0]

    return run


@pytest.mark.parametrize(
    ("phrases", "marked"),
    [
        (["売り上げ"], "今年の<em>売上</em>が増えた"),
        (["取り扱い"], "個人情報の<em>取扱い</em>について"),
        (["京都"], "東京都から<em>京都</em>府へ"),
        (["京都の寺"], "東京都の寺と<em>京都の寺</em>"),
        (["走る"], "犬が<em>走っ</em>た。競走だ。"),
        (["通勤", "手当"], "<em>通勤手当</em>を払う"),
        (["りんご"], "赤い<em>林檎</em>と<em>リンゴ</em>"),
        (["におい"], "花の<em>におい</em>は室内において"),
        (["library"], "<em>Libraries</em> and the <em>library</em>"),
        (["art"], "a party for <em>art</em>"),
        (["bank of england"], "The <em>Bank of England</em> and a bank"),
        (["pc"], "新しい<em>ＰＣ</em>"),
        (["2024"], "<em>2024</em>年と12024年"),
        (["★"], "評価は<em>★</em>です"),
    ],
)
def test_marks_follow_our_analysis(highlight, phrases, marked):
    text = marked.replace("<em>", "").replace("</em>", "")
    assert highlight(phrases, text, title=text) == {"title": [marked], "body": [marked]}


def test_text_stays_text_and_a_label_has_a_tag_of_its_own(highlight):
    found = highlight(["京都"], '<script>"京都" & 奈良</script>', labels=["奈良"])
    assert found == {
        "title": [],
        "body": ["&lt;script&gt;&quot;<em>京都</em>&quot; &amp; <mark>奈良</mark>&lt;/script&gt;"],
    }


def test_fragments_show_each_phrase_and_begin_at_a_sentence(highlight):
    filler = "関係のない文が続く。" * 30
    body = f"彗星だけ。{filler}夜に彗星を望遠鏡で見た。{filler}小麦の話。{filler}"
    assert highlight(["彗星", "望遠鏡", "小麦"], body, fragment_size=20)["body"] == [
        "…夜に<em>彗星</em>を<em>望遠鏡</em>で見た。関係のない文が続…",
        "…<em>小麦</em>の話。関係のない文が続く。関係のない…",
    ]
    assert highlight([], body, fragment_size=5)["body"] == ["彗星だけ。…"]
    assert highlight(["彗星"], body, fragment_size=0)["body"] == [body.replace("彗星", "<em>彗星</em>")]
