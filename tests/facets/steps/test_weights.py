"""The default method's features, traits and weights."""

from math import exp, log

import numpy as np
import pytest

from cluster_label.documents.statistics import CorpusStatistics, counters_of
from cluster_label.facets.options import DEFAULTS
from cluster_label.facets.steps import parameters, traits
from cluster_label.facets.steps.features import Cells, Features
from cluster_label.facets.steps.weights import Topical


def all_in_one(features):
    """The cells of one cluster of all hits, which are the features, and their spellings."""
    cells = Cells(features, np.zeros(features.hits, np.int64))
    return cells, cells.spellings(np.arange(len(features.keys)))


def by_spelling(features, values):
    return dict(zip(all_in_one(features)[1], values.tolist(), strict=True))


def first_vector(hits):
    weights = Topical(hits, DEFAULTS)
    return by_spelling(weights.features, weights.features.table(weights.vectors)[0])


def test_the_table_counts_mentions_and_holders(hits_of):
    features = Features(hits_of(["猫と猫と犬", "犬と魚"]).summaries)
    assert by_spelling(features, features.holders) == {"猫": 1, "犬": 2, "魚": 1}
    assert by_spelling(features, features.table(features.counts)[0]) == {"猫": 2, "犬": 1, "魚": 0}
    assert (features.sparse(features.counts).toarray() == features.table(features.counts)).all()
    assert all_in_one(Features(features.summaries, min_holders=2))[1] == ["犬"]


def test_each_clusters_best_cells(hits_of):
    cells = Cells(Features(hits_of(["猫と犬と魚", "山", "猫と犬"]).summaries), np.array([0, -1, 1]))
    assert cells.clusters.tolist() == [0, 0, 0, 1, 1]
    assert cells.best(np.array([2.0, 5, 3, 0, 1]), 2).tolist() == [1, 2, 4]


def test_one_look_up_equals_the_sum_of_all_traits(hits_of):
    texts = [
        "黒部ダムは第2発電所を建設する。",
        "『自動車重量税』は申請中",
        "The Bank of England raised rates.",
    ]
    weights = Topical(hits_of(texts * 2, ["ダム"]), DEFAULTS)
    features = weights.features
    known = {name: features.mean_by_feature(x) for name, x in traits.of_form(features.mentions).items()}
    known |= weights.use
    assert known.keys() == parameters.CLUSTERING.keys() | parameters.LABELS.keys()
    for numbers in (parameters.CLUSTERING, parameters.LABELS):
        expected = np.exp(sum(number * known[name] for name, number in numbers.items()))
        assert traits.weighed(features, weights.use, numbers) == pytest.approx(expected)
    assert {text for text, holds in by_spelling(features, known["holds_query"]).items() if holds} == {
        "黒部ダム",
        "ダム",
    }


def test_a_vector_worked_by_hand(hits_of):
    """猫 and 犬 differ only in where they stand: at 1 and 3, counting the line break after the title."""

    def weight(start):
        at_start = exp(-start / parameters.START_FADES_OVER)
        return log(2 + parameters.AT_START * at_start) * exp(parameters.CLUSTERING["at_start"] * at_start)

    length = np.hypot(weight(1), weight(3))
    assert first_vector(hits_of(["猫と犬と魚", "猫と犬", "山"])) == pytest.approx(
        {"猫": weight(1) / length, "犬": weight(3) / length}
    )


def test_a_word_counts_more_in_a_title_and_less_if_the_index_is_full_of_it(hits_of):
    vector = first_vector(hits_of([("猫", "犬"), ("犬", "猫"), "山"]))
    assert vector["猫"] > 1.3 * vector["犬"]
    index = hits_of(["猫と犬"] * 2 + ["猫"] * 200 + ["山"] * 200).summaries
    statistics = CorpusStatistics()
    statistics.add(len(index), counters_of([summary.mentions for summary in index]))
    vector = first_vector(hits_of(["猫と犬", "猫と犬", "山"], statistics=statistics))
    assert vector["犬"] > 2 * vector["猫"]


def test_leads_count_the_titles_and_bodies_that_begin_with_a_whole_japanese_name(hits_of):
    texts = [
        ("彗星の尾", "彗星と虹"),
        ("", "\u3000彗星と日本"),
        "「虹」と彗星",
        "日本銀行と虹",
        "日本銀行と尾",
    ]
    weights = Topical(hits_of([*texts, "Comet", "Comet"]), DEFAULTS)
    leads = by_spelling(weights.features, np.expm1(weights.use["log_leads"]))
    assert leads == pytest.approx(
        {"彗星": 3, "虹": 1, "日本銀行": 2, "日本": 0, "銀行": 0, "尾": 0, "Comet": 0}
    )


def test_a_phrase_gains_from_its_part_unless_it_is_rare_beside_it(hits_of):
    texts = ["黒部ダム"] * 2 + ["黒部"] * 2 + ["富士山麓"] * 2 + ["富士"] * 6 + ["art, party"] * 2 + ["art"]
    cells, spellings = all_in_one(Features(hits_of(texts).summaries, min_holders=2))
    gains = traits.gains_from_parts(cells, np.arange(len(spellings)), cells.holders.astype(float))
    assert {"富士山麓", "party"} < set(spellings)
    assert {text: gain for text, gain in zip(spellings, gains, strict=True) if gain != 1} == {"黒部ダム": 2}
