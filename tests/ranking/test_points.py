import math
from itertools import product

import numpy as np
import pytest
from scipy import sparse

from cluster_label.ranking import features, points


def test_max_and_min_are_the_chances_over_all_samples():
    budgets = np.array([500, 3000, np.nan, 3000, 1000, 9000])
    for extreme, weights in ((max, points.p_max(budgets, 3)), (min, points.p_min(budgets, 3))):
        expected = np.zeros(6)
        for sample in product([0, 1, 3, 4, 5], repeat=3):
            winners = [row for row in sample if budgets[row] == extreme(budgets[list(sample)])]
            np.add.at(expected, winners, 1 / len(winners) / 5**3)
        assert weights == pytest.approx(expected)


def test_freq_takes_places_whose_categories_are_all_more_frequent_here():
    # Among the four places with categories, the shares are 3/4, 1/4 and 1/2.
    has_category = sparse.csr_array(np.array([[1, 0, 0], [1, 1, 0], [0, 0, 0], [1, 0, 1], [0, 0, 1]], float))
    assert points.p_freq(has_category, np.array([0.5, 0.5, 0.25])) == pytest.approx(
        [1 / 3, 0, 0, 1 / 3, 1 / 3]
    )
    assert not points.p_freq(has_category, np.array([0.75, 0.25, 0.5])).any()


def test_phi_is_three_similarities_for_each_point():
    places = points.Instances(np.eye(2), np.array([[1.0, 0], [3, 4]]), np.array([0.25, 0.75]))
    weights = np.vstack([points.p_avg(2), points.p_cls(np.array([1, 0]), 2)[0]])
    first = points.phi(places, points.expectation(weights, places))[0]
    to_average, to_second = [0.5**0.5, 0.5**0.5, math.exp(-1)], [0, 0.6, math.exp(-2)]
    assert first == pytest.approx(to_average + to_second)


def test_an_unknown_budget_is_neither_cheap_nor_dear():
    budgets = np.array([1000, np.nan, 4000, 4000, 9000])
    assert features.percentiles(budgets) == pytest.approx([0.125, np.nan, 0.5, 0.5, 0.875], nan_ok=True)
    directions = features.budget_directions(budgets, [slice(0, 5)])
    assert directions[1] == pytest.approx(directions.mean(axis=0))


def test_only_an_absurd_budget_counts_as_a_typo():
    budgets = np.array([3, 500, 800, 1000, 3000, 25_000, 1_000_000], float)
    assert np.isnan(features.without_typos(budgets, budgets)).tolist() == [True, *[False] * 5, True]
    assert np.isnan(features.without_typos(budgets[-2:], budgets)).tolist() == [False, True]


def test_reduction_keeps_dot_products_of_low_rank():
    rng = np.random.default_rng(0)
    weights = sparse.csr_array(rng.random((40, 5)) @ rng.random((5, 300)))
    reduced, _ = features.reduce(weights, 8)
    assert reduced.shape == (40, 8)
    assert reduced @ reduced.T == pytest.approx((weights @ weights.T).toarray())
