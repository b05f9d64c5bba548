"""The paper's formulas on an example small enough to work by hand."""

from math import hypot, log

import numpy as np
import pytest

from cluster_label.facets.steps import formulas
from cluster_label.facets.steps.features import Cells, Features
from cluster_label.facets.summaries import Summariser
from cluster_label.text import Analyzer, mentions

TEXTS = ["猫と猫と犬", "猫と魚", "山と犬"]
ASSIGNMENT = np.array([0, 0, 1])
IN_TWO, IN_ONE = log(4 / 2), log(4 / 1)


@pytest.fixture(scope="module")
def features():
    summariser = Summariser(Analyzer(), [])
    return Features(summariser.from_texts([("", text) for text in TEXTS]))


def column(features, word):
    return features.keys.tolist().index(mentions.feature_keys([word])[0])


def table(cells, values):
    whole = np.zeros((len(cells.sizes), len(cells.features.keys)))
    whole[cells.clusters, cells.columns] = values
    return whole


def test_w_sums_weights_that_are_normalised_for_each_document(features):
    cells = Cells(features, ASSIGNMENT)
    w = table(cells, formulas.w(cells, formulas.tf_idf(features)))
    assert w[0, column(features, "猫")] == pytest.approx(2 / hypot(2, 1) + IN_TWO / hypot(IN_TWO, IN_ONE))
    assert w[0, column(features, "犬")] == pytest.approx(1 / hypot(2, 1))
    assert w[1, column(features, "山")] == pytest.approx(IN_ONE / hypot(IN_TWO, IN_ONE))
    assert w[1, column(features, "猫")] == 0


def test_ctf_cdf_idf(features):
    cells = Cells(features, ASSIGNMENT)
    weights = table(cells, formulas.ctf_cdf_idf(cells))
    assert weights[0, column(features, "猫")] == pytest.approx(3 / 2 * log(1 + 2) * IN_TWO)


def test_crw_is_the_ratio_times_w():
    assert formulas.crw(formulas.cr(3, 4), 2.0) == 1.5
    assert formulas.crw(formulas.cr(1, 2), 2.0, concordance_weight=2) == 0.5
