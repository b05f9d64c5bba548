import math
from itertools import product

import numpy as np
import pytest
from scipy import sparse

from cluster_label.ranking import points
from cluster_label.ranking.attributes import Budget, Categories, Number, Text, terms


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


def fitted(attribute, values, **areas):
    return attribute.fit(values, areas or {"a": slice(None)})


def test_each_attribute_has_its_own_similarity_to_a_point():
    weights = np.vstack([points.p_avg(2), points.p_cls(np.array([1, 0]), 2)[0]])

    def of_the_first(attribute, positions, state=None):
        return attribute.similarity(state, "a", positions, points.expectation(weights, positions))[0]

    assert of_the_first(Text(()), np.eye(2)) == pytest.approx([0.5**0.5, 0])
    assert of_the_first(Categories("c"), np.array([[1.0, 0], [3, 4]])) == pytest.approx([0.5**0.5, 0.6])
    closeness = of_the_first(Budget(), np.array([[0.25], [0.75]]), fitted(Budget(), [1000, 2000]))
    assert closeness == pytest.approx([math.exp(-1), math.exp(-2)])


def test_an_unknown_number_is_neither_high_nor_low():
    sizes, size = [10, None, 40, 40, 90], Number("size")
    features = size.transform(fitted(size, sizes), sizes, "a")
    assert features.positions[:, 0] == pytest.approx([0.125, np.nan, 0.5, 0.5, 0.875], nan_ok=True)
    assert features.facts == [[0, 0.75], None, [0.25, 0.25], [0.25, 0.25], [0.75, 0]]
    assert features.x[1] == pytest.approx(features.x.mean(axis=0))
    assert features.places[1] == pytest.approx(features.places.mean(axis=0))


def test_only_an_absurd_budget_counts_as_a_typo():
    budgets = [3, 500, 800, 1000, 3000, 25_000, 1_000_000]
    assert fitted(Budget(), budgets).by_area["a"].tolist() == budgets[1:-1]
    assert fitted(Budget(), budgets, a=slice(0, 5), small=slice(5, 7)).by_area["small"].tolist() == [25_000]
    assert fitted(Number("reviews"), budgets).by_area["a"].tolist() == budgets


def test_points_are_rounded_no_further_than_their_values_allow():
    def typical(*values):
        return Number("n").summary(fitted(Number("n"), values), "a").typical

    assert [typical(1000, 2016, 4064), typical(2001, 2003, 2005), typical(12_345)] == [2020, 2003, 12_345]


def test_reduction_keeps_dot_products_of_low_rank():
    kinds = [[f"{kind}-{n}" for n in range(60)] for kind in range(5)]
    documents = [a + b for a, b in product(kinds, repeat=2)]
    vocabulary = terms.Vocabulary.fit(documents, {term: term for kind in kinds for term in kind}, 8)
    weights = vocabulary.weights(documents)
    reduced = vocabulary.reduced(weights)
    assert (weights.shape, reduced.shape) == ((25, 300), (25, 8))
    assert reduced @ reduced.T == pytest.approx((weights @ weights.T).toarray(), abs=2e-3)
