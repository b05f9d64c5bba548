"""Measures and tests of significance, against examples worked by hand."""

from math import log2, sqrt

import pandas as pd
import pytest
from pytest import approx

from cluster_label.evaluation.clusters import Shown, score
from cluster_label.evaluation.collection import Document, ResultSet
from cluster_label.evaluation.judgements import draw_examples
from cluster_label.evaluation.labels import by_rank, gold_labels
from cluster_label.evaluation.measures import bcubed_f, label_match, ndcg
from cluster_label.evaluation.significance import anova, paired_tests, welch


def test_bcubed():
    gold, assignment = list("aaabbcc"), [0, 0, 1, 1, 1, 2, 2]
    precision = (1 + 1 + 1 / 3 + 2 / 3 + 2 / 3 + 1 + 1) / 7
    recall = (2 / 3 + 2 / 3 + 1 / 3 + 1 + 1 + 1 + 1) / 7
    assert bcubed_f(gold, assignment) == approx(2 * precision * recall / (precision + recall))
    assert bcubed_f(list("aabb"), [0, 0, 0, 0]) == approx(2 / 3)


@pytest.mark.parametrize(
    ("gold", "label", "expected"),
    [
        ("東京大学", "東京", 2 / 4),
        ("東京大学", "京都大学", 2 / 6),
        ("寺", "寺", 1),
        ("寺", "寺院", 0),
        ("ＵＳＢ", "usb", 1),
    ],
)
def test_label_match(gold, label, expected):
    assert label_match(gold, label) == approx(expected)


def test_a_hit_counts_in_its_first_cluster_and_the_rest_are_one():
    classes = dict(zip("123456", ["東京大学"] * 3 + ["京都"] * 3, strict=True))
    hits = ResultSet("q", [Document(id, [name], "") for id, name in classes.items()])
    measured = score(hits, [Shown("東京", ["1", "2"]), Shown("京都", ["2", "3", "4"])])
    # {1 2} {3 4} {5 6}: of 15 pairs, 6 share a class, 3 a cluster and 2 both.
    assert measured["ari"] == approx((2 - 6 * 3 / 15) / ((6 + 3) / 2 - 6 * 3 / 15))
    assert measured["label_match"] == approx((0.5 + 0.5 + 0 + 1) / 6)
    assert (measured["exact_match"], measured["left_over"]) == approx((1 / 6, 2 / 6))


def test_gold_labels_are_the_classes_of_four_in_five():
    assert gold_labels([["旅", "宿"]] * 4 + [["旅", "駅"]]) == ["宿", "旅"]
    assert gold_labels([["宿", "宿"]] * 3 + [["駅"]]) == []


def test_recall_and_precision_by_rank():
    clusters = pd.DataFrame(
        [
            {"gold": ["a", "b"], "gold_ranks": [1, 11], "labels": list("a123456789"), "candidates": 30},
            {"gold": ["c"], "gold_ranks": [2], "labels": list("xc"), "candidates": 2},
            {"gold": ["d"], "gold_ranks": [], "labels": ["y"], "candidates": 1},
        ]
    )
    table = by_rank(clusters).set_index("rank")
    assert table.loc[["1", "2", "3", "11+"], "recall"].tolist() == approx([1 / 4, 1 / 4, 0, 1 / 4])
    assert table.loc[["1", "2", "3", "11+"], "precision"].tolist() == approx([1 / 3, 1 / 2, 0, 1 / 20])
    cumulative = ["cumulative_recall", "cumulative_precision", "f1", "named"]
    assert table.loc["2", cumulative].tolist() == approx([2 / 4, 2 / 5, 4 / 9, 2 / 3])


def test_ndcg_is_graded_and_stops_at_ten():
    grades = {"a": 3, "b": 1}
    late = [*map(str, range(10)), "a"]
    expected = (1 + 3 / log2(4)) / (3 + 1 / log2(3))
    assert ndcg([grades] * 4, [["b", "x", "a"], [], late, ["a", "b"]]) == approx([expected, 0, 0, 1])


def test_examples_are_drawn_alike_each_time():
    drawn = draw_examples("abcdefgh", 3, 5, "seed")
    assert drawn == draw_examples("hgfedcba", 3, 5, "seed")
    assert [len(set(ids)) for ids in drawn] == [3] * 5 and len(set(drawn)) > 1
    assert draw_examples("cab", None, 5, "seed") == draw_examples("cab", 4, 5, "seed") == [("a", "b", "c")]


def test_paired_tests_under_holm():
    scores = pd.DataFrame({"ours": [5.0, 6, 7], "far": [0, 0, 0], "near": [4, 4, 4], "same": [5, 6, 7]})
    tests = paired_tests(scores, "ours").set_index("against")
    # With two degrees of freedom p = 1 - t / sqrt(2 + t^2), and here t = d sqrt(3).
    far, near = (1 - d * sqrt(3) / sqrt(2 + 3 * d * d) for d in (6, 2))
    assert tests.loc["far", ["d", "p", "p_holm", "wins"]].tolist() == approx([6, far, 3 * far, 3])
    assert tests.loc["near", "p_holm"] == approx(2 * near)
    assert tests.loc["same", ["p", "p_holm"]].isna().all()


def test_welch():
    result = welch(pd.Series([2.0, 4, 6]), pd.Series([1.0, 3]))
    assert result["t"] == approx(2 / sqrt(4 / 3 + 1))
    assert result["df"] == approx((7 / 3) ** 2 / ((4 / 3) ** 2 / 2 + 1))
    assert result["d"] == approx(2 / sqrt(10 / 3))


def test_anova():
    # The sums of squares are 13.5 between and 4 within.
    (row,) = anova(pd.DataFrame({"a": [1.0, 2, 3], "b": [4.0, 5, 6]})).to_dict("records")
    assert (row["f"], row["df_between"], row["df_within"]) == approx((13.5, 1, 4))
    assert row["eta_squared"] == approx(13.5 / 17.5)
    assert anova(pd.DataFrame({"a": [1.0, 2]})).empty
