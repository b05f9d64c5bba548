"""Texts that are in no index."""

import random

import pytest

from cluster_label import FacetOptions, cluster_texts
from cluster_label.errors import InputError

TOPICS = {
    "天文台": ["望遠鏡", "彗星", "星雲", "日食", "惑星", "流星"],
    "農場": ["小麦", "大豆", "肥料", "収穫", "水田", "苗"],
    "病院": ["診察", "薬", "手術", "看護", "病棟", "注射"],
}


def generated(count):
    chance = random.Random(0)
    return [
        f"{topic}の{'と'.join(chance.sample(TOPICS[topic], 4))}。" for topic in list(TOPICS) * (count // 3)
    ]


def test_ratios_and_totals_count_the_texts_that_hold_the_label(articles):
    texts = [(a["title"], a["body"]) for a in articles if "ウイルス" in a["body"]]
    cluster = next(
        c for c in cluster_texts(texts, query_hint="ウイルス").clusters if c.label == "ランサムウェア"
    )
    holders = {place for place, text in enumerate(texts) if "ランサムウェア" in "".join(text)}
    assert cluster.total == len(holders)
    assert cluster.concordance == len(holders & set(cluster.positions)) / len(cluster.positions)


def test_of_many_texts_each_joins_its_topic_in_any_order():
    texts = generated(3_000)
    for order in (texts, texts[::-1]):
        clusters = cluster_texts(order).clusters
        assert {c.label: (len(c.positions), c.total) for c in clusters} == dict.fromkeys(
            TOPICS, (1_000, 1_000)
        )
        assert all(order[place].startswith(c.label) for c in clusters for place in c.positions)


def test_english_labels_are_whole_phrases_in_any_case_and_number():
    texts = [
        "Welcome to our official site: Search Engines compared. Click here.",
        "How a search engine ranks documents. Read more on the official site.",
        "Open source search engines for small teams. Click here to read more.",
        "The Bank of England raised interest rates. Click here.",
        "Interest rate decisions of the Bank of England, official site.",
        "Why the Bank of England watches inflation. Read more.",
    ]
    labels = {c.label.lower().rstrip("s"): c.positions for c in cluster_texts(texts).clusters}
    assert labels == {"search engine": [0, 1, 2], "bank of england": [3, 4, 5]}


@pytest.mark.parametrize("options", [FacetOptions(), FacetOptions("paper"), FacetOptions(clusters=3)])
@pytest.mark.parametrize(
    ("texts", "ungrouped"),
    [
        ([], []),
        ([""], ["0"]),
        (["", "。"], ["0", "1"]),
        (["猫"] * 3, []),
        (["猫", "", "猫", "。"], ["1", "3"]),
    ],
)
def test_texts_without_a_word_are_ungrouped_and_equal_ones_are_not(texts, ungrouped, options):
    facets = cluster_texts(texts, options=options)
    assert [hit.id for hit in facets.ungrouped] == ungrouped
    assert [c.documents for c in facets.clusters] == (
        [[str(place) for place, text in enumerate(texts) if text == "猫"]] if "猫" in texts else []
    )


def test_a_text_like_no_other_is_ungrouped():
    facets = cluster_texts(["天文台の彗星", "昼食はそば", "彗星と天文台"])
    assert [hit.body for hit in facets.ungrouped] == ["昼食はそば"]


def test_limits_on_clusters_and_filters_on_words_and_labels():
    texts = generated(30) + generated(3)[:1]
    assert [c.label for c in cluster_texts(texts, options=FacetOptions(max_clusters=1)).clusters] == [
        "天文台"
    ]
    assert [c.label for c in cluster_texts(texts, options=FacetOptions(min_size=11)).clusters] == ["天文台"]
    for options in (
        FacetOptions(ignore_word=TOPICS.__contains__),
        FacetOptions(reject_label=TOPICS.__contains__),
    ):
        labels = [c.label for c in cluster_texts(texts, options=options).clusters]
        assert labels and not set(labels) & set(TOPICS)


def test_dicts_and_blanks_are_read_as_texts_and_anything_else_is_refused():
    assert [c.label for c in cluster_texts([{"id": n, "本文": "猫が好き"} for n in "ab"]).clusters] == ["猫"]
    assert cluster_texts(["猫", None, float("nan"), "猫"]).clusters[0].positions == [0, 3]
    for wrong in ("猫の話", ["猫", 3]):
        with pytest.raises(InputError):
            cluster_texts(wrong)


def test_markup_is_read_as_its_text():
    texts = [f'<span class="note">{text}</span>' for text in generated(12)]
    assert {cluster.label for cluster in cluster_texts(texts).clusters} == set(TOPICS)
