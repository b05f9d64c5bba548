"""Finding the topics of messy files."""

import random
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans

from cluster_label import FacetOptions, find_topics, samples
from cluster_label.errors import InputError
from cluster_label.topics.answers import says_nothing
from cluster_label.topics.phrases import Phrases

QUESTION = "ご意見・ご感想"


def groups(topics):
    return {topic.label: topic.positions for topic in topics.clusters}


def test_labels_say_what_people_say_and_their_ratio_counts_the_rows_with_their_words(survey, survey_rows):
    assert groups(survey).keys() >= {
        "駐車場が少ない",
        "バスを増やしてほしい",
        "海鮮丼がおいしい",
        "案内板が分かりにくい",
        "Wi-Fiがつながらない",
        "温泉が気持ちよい",
    }
    topic = next(topic for topic in survey.clusters if topic.label == "トイレが汚い")
    words = ("汚い", "汚く", "汚かっ")
    holders = {
        row
        for row, cells in enumerate(survey_rows)
        if "トイレ" in (text := cells[QUESTION]) and any(w in text for w in words)
    }
    assert (topic.total, topic.concordance) == (
        len(holders),
        len(holders & set(topic.positions)) / len(topic.positions),
    )
    assert topic.keywords[0] == "トイレ" and "トイレが汚" in topic.typical[0].text


def test_a_label_takes_no_side_where_the_answers_disagree():
    days = ["平日", "週末", "朝", "夜", "雨の日", "連休"]
    other = [f"{place}も家賃が高い。" for place in ("駅前", "郊外", "海辺")]
    assert "客足が増える" in groups(find_topics([f"{day}は客足が増えた。" for day in days] + other))
    mixed = [f"{day}は客足が{how}。" for day, how in zip(days, ["増えた", "減った"] * 3, strict=True)]
    assert "客足" in groups(find_topics(mixed + other))


def test_a_general_word_names_a_topic_only_with_its_predicate_and_a_predicate_may_stand_alone():
    texts = [
        "楽しかった",
        "とても楽しかったです！",
        "楽しい",
        "対応が悪い",
        "窓口の対応が悪かった",
        "対応が悪すぎる",
    ]
    texts += ["遊具の充実", "医療の充実", "図書の充実"]
    assert groups(find_topics(texts)) == {"楽しい": [0, 1, 2], "対応が悪い": [3, 4, 5]}


def test_english_labels_keep_their_grammar():
    texts = [
        f"{start} card has not arrived{end}" for start, end in [("My", "."), ("The new", " yet"), ("A", "!")]
    ]
    texts += ["What is the exchange rate?", "The exchange rate was wrong.", "Such a poor exchange rate"]
    assert groups(find_topics(texts)) == {"card has not arrived": [0, 1, 2], "exchange rate": [3, 4, 5]}


def test_blanks_non_answers_and_the_order_of_rows_change_nothing(survey, survey_rows):
    texts = [row[QUESTION] for row in survey_rows] + ["", None, "特になし", " N/A "] * 500
    random.Random(0).shuffle(texts)
    topics = find_topics(texts)
    assert {t.label: (sorted(texts[row] for row in t.positions), t.share) for t in topics.clusters} == {
        t.label: (sorted(survey_rows[row][QUESTION] for row in t.positions), t.share) for t in survey.clusters
    }
    assert (topics.counts["blank"], topics.counts["non_answers"]) == (1_014, 1_007)


@pytest.mark.parametrize(
    "text", ["特にありません。", "今のところ特にないです", "ﾅｼ", "わからない", "―", "No comments", "none"]
)
def test_non_answers(text):
    assert says_nothing(text)


@pytest.mark.parametrize("text", ["トイレがない", "特にバス", "道がわからない", "No parking", "梨", "良い"])
def test_short_answers_are_answers(text):
    assert not says_nothing(text)


@pytest.mark.parametrize("every", [1, 6])
@pytest.mark.parametrize(
    "dress",
    [
        "{}\n※このメールは市民相談フォームから自動送信されています。無断転載を禁じます。",
        "{}\n--\nSent from my iPhone\n受付番号 {n}",
        "いつも大変お世話になっております。市民の者です。{}",
        "{}（市外在住）",
        '<p class="entry-text"><span style="font-size:14px">{}</span><br>&nbsp;</p>',
        "{} https://news.example.com/articles/{n}?utm_source=twitter&utm_medium=social taro@example.com",
    ],
)
def test_footers_greetings_markup_and_links_make_no_topics(comments, five_topics, dress, every):
    texts = [text if n % every else dress.format(text, n=n * 37) for n, text in enumerate(comments)]
    assert groups(find_topics(texts)) == five_topics


def test_a_column_of_names_makes_no_topics(comments, five_topics):
    names = [f"{family} {given}" for family in ("佐藤", "田中", "高橋") for given in ("愛", "翔")] * 5
    frame = pd.DataFrame({"name": names, "comment": comments})
    assert groups(find_topics(frame)) == five_topics


def test_reworded_copies_are_one_marked_topic_beside_small_ones(comments, five_topics):
    sentences = [
        [
            "私は新空港の建設計画に反対します。",
            "新空港の建設計画には断固反対です。",
            "空港建設の計画に強く反対いたします。",
        ],
        [
            "騒音が住民の健康を損ないます。",
            "住民の健康が騒音で脅かされます。",
            "ひどい騒音は健康被害を招きます。",
        ],
        ["貴重な干潟と野鳥が失われます。", "干潟の野鳥を守るべきです。", "埋め立てで干潟が消えます。", ""],
        ["税金は保育園に使ってください。", "税金の無駄遣いです。", "巨額の税金を投じる理由がありません。"],
        ["計画の白紙撤回を求めます。", "ただちに計画を撤回してください。", "撤回を要望します。"],
    ]
    chance = random.Random(0)
    letters = [
        "".join(chance.sample([chance.choice(one) for one in sentences], 5))
        + chance.choice(["", f"{n}番地在住。"])
        for n in range(2_000)
    ]
    letter, *others = find_topics(comments + letters).clusters
    assert letter.near_copies and letter.positions == list(range(30, 2_030))
    assert {topic.label: topic.positions for topic in others} == five_topics
    assert not any(topic.near_copies for topic in others)


@pytest.mark.parametrize("form", ["{letter}{own}", "{own}\n{letter}"])
def test_a_form_letter_with_a_line_of_ones_own_is_no_footer(comments, five_topics, form):
    letter = "私は新空港の建設計画に反対します。騒音が住民の健康を損ないます。貴重な干潟が失われます。"
    letter += "白紙撤回を求めます。"
    topics = find_topics(comments + [form.format(letter=letter, own=own) for own in comments * 2])
    copies, *others = topics.clusters
    assert copies.near_copies and copies.positions == list(range(30, 90))
    assert {topic.label: topic.positions for topic in others} == five_topics


def test_one_huge_topic_does_not_blur_the_others(survey, survey_rows):
    texts = [row[QUESTION] for row in survey_rows] + [f"空港の建設に反対。{n}" for n in range(1_000)]
    huge, *others = find_topics(texts).clusters
    assert len(huge.positions) == 1_000 and len(others) == len(survey.clusters)


def test_a_number_of_topics_is_kept_without_a_dump(survey_rows):
    topics = find_topics(samples.SURVEY, options=FacetOptions(clusters=4))
    assert len(topics.clusters) == 4
    for topic in topics.clusters:
        on_subject = [topic.keywords[0] in survey_rows[row][QUESTION] for row in topic.positions]
        assert np.mean(on_subject) > 0.55
    assert topics.counts["ungrouped"] > 50
    assert len(find_topics(samples.SURVEY, options=FacetOptions(clusters=14)).clusters) == 14


def test_an_answer_about_two_things_has_a_second_topic(comments):
    frame = find_topics([*comments, "図書館の蔵書が古く、バスも不便。", "猫が好き"]).to_frame()
    assert {frame.label[30], frame.second_label[30]} == {"図書館", "バス"}
    assert frame.second_label.count() == 1 and frame.status[31] == "ungrouped"


def test_many_topics_get_ten_themes_and_a_text_is_read_once_for_each(monkeypatch):
    monkeypatch.setattr("cluster_label.topics.labels.TEXTS_REMEMBERED", 0)  # as if they were too many
    read, phrases_of = [], Phrases.of
    monkeypatch.setattr(Phrases, "of", lambda self, words: read.append(words) or phrases_of(self, words))
    kinds = {
        "果物": "林檎 蜜柑 葡萄",
        "魚": "鮪 鰹 秋刀魚",
        "楽器": "ピアノ ギター 太鼓",
        "球技": "テニス サッカー ゴルフ",
    }
    lone = ["天文台", "図書館", "郵便局", "温泉", "空港", "病院"]
    pairs = [(kind, thing) for kind, things in kinds.items() for thing in things.split()] + [
        ("", x) for x in lone
    ]
    topics = find_topics(
        [f"{thing}、{thing}、{thing}。{kind}{'！' * n}" for kind, thing in pairs for n in range(8)]
    )
    assert len(topics.clusters) == 18
    assert sorted(theme.size for theme in topics.themes) == [8] * 6 + [24] * 4
    assert {theme.label for theme in topics.themes} == {*kinds, *lone}
    assert len(read) == 18 * 8 + 4 * 24


@pytest.mark.parametrize("options", [FacetOptions(), FacetOptions("paper"), FacetOptions(clusters=3)])
@pytest.mark.parametrize("texts", [[], [""], ["特になし", "。"], ["それはそうだ", "ですよね"]])
def test_nothing_to_group_says_why(texts, options):
    topics = find_topics(texts, options=options)
    assert not topics.clusters and topics.notes[0].startswith("Nothing can be grouped: ")
    assert topics.to_json()["counts"]["rows"] == len(topics.to_frame()) == len(texts)


def test_unrelated_texts_stay_apart_and_equal_ones_are_a_topic():
    assert (
        "share too few"
        in find_topics(["猫が好き", "株価が下落した", "明日は雨だと思う", "カレーだと思う"]).notes[0]
    )
    assert groups(find_topics(["猫", "株価", "猫", "猫"])) == {"猫": [0, 2, 3]}


def test_synonyms_hints_and_stop_words(comments):
    texts = [
        "友人と映画を見た",
        "友人に相談した",
        "友達と旅行した",
        "友達を招いた",
        "親友と話した",
        "親友が来た",
    ]
    topics = find_topics([*texts, "雪かきが大変", "雪かきを手伝う"], user_dict=["友人,友達", "親友,友達"])
    assert groups(topics) == {"友達": [0, 1, 2, 3, 4, 5], "雪かき": [6, 7]}
    for leaving_out in (
        {"query_hint": "バス"},
        {"stopwords": ["バス"]},
        {"options": FacetOptions(excluded_labels=["バス"])},
    ):
        labels = groups(find_topics(comments, **leaving_out))
        assert "図書館" in labels and "バス" not in labels


def test_the_papers_method_and_a_users_own_steps(comments, five_topics):
    assert len(find_topics(comments, options=FacetOptions("paper", clusters=3)).clusters) == 3
    estimator = FacetOptions(clusterer=KMeans(2, n_init=1, random_state=0))
    assert len(find_topics(comments, options=estimator).clusters) == 2
    own = FacetOptions(
        clusterer=lambda vectors, texts: [
            0 if "バス" in text else 7 if "公園" in text else -1 for text in texts
        ],
        labeller=lambda texts, labels: f"{labels[0]} x{len(texts)}",
    )
    assert groups(find_topics(["", *comments], options=own)) == {
        f"{name} x6": [row + 1 for row in five_topics[name]] for name in ("バス", "公園")
    }


PETS = ["My dog barks", "The puppy wants a walk", "A poodle bit him", "Our beagle is hungry"]
MONEY = ["Taxes went up", "The rent is expensive", "Prices keep rising", "Inflation eats wages"]


def test_embeddings_join_texts_that_share_no_word():
    assert not find_topics(PETS + MONEY).clusters
    topics = find_topics(PETS + MONEY, model=lambda texts: [[text in PETS, text in MONEY] for text in texts])
    assert sorted(groups(topics).values()) == [[0, 1, 2, 3], [4, 5, 6, 7]]
    with pytest.raises(InputError, match="a row of numbers"):
        find_topics(PETS, model=lambda texts: [1])


@pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs the extra `model`")
def test_a_real_model_by_name(tmp_path):
    topics = find_topics(PETS + MONEY, model="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    assert sorted(groups(topics).values()) == [[0, 1, 2, 3], [4, 5, 6, 7]]
    with pytest.raises(InputError, match="Cannot load the model"):
        find_topics(PETS, model=tmp_path)
