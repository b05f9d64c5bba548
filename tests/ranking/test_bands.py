"""What the default method reads from the examples' agreement."""

import numpy as np
from pytest import approx

from cluster_label.ranking.bands import agree_on_a_band, find_band
from cluster_label.ranking.dimensions import KNOTS
from cluster_label.ranking.linear_models import agreement, likeness


def at_knots(knots):
    """Examples of an evenly spread area that is like the whole index, and that area's mean for each."""
    return np.tile(np.eye(KNOTS)[knots], 2), np.full((len(knots), 2 * KNOTS), 1 / KNOTS)


def test_agreement_is_the_share_of_a_column_that_examples_have_in_common():
    assert agreement(np.array([[2, 2, 2], [2, 2, 0], [2, 0, 0], [2, -2, 0], [0, 0, 0]]).T) == approx(
        [1, 0.5, 0, 0, 0]
    )
    assert agreement(np.array([[3.0, 0]])) == approx([0, 0])


def test_a_band_is_favoured_evenly_and_the_rest_is_not():
    examples = at_knots([13, 14, 15, 16] * 3)
    weights = find_band(*examples, is_relative=True).weights[:KNOTS]
    assert agree_on_a_band(*examples)
    assert weights[13:] == approx(weights[15], rel=0.05) and weights[:11].max() < weights[15] / 20


def test_many_examples_that_only_lean_one_way_are_no_band():
    examples = at_knots([*range(KNOTS), *range(KNOTS), 14, 15, 16, 14, 15, 16])
    assert not agree_on_a_band(*examples)
    assert find_band(*examples, is_relative=True).weights.max() < 0.05


def test_likeness_is_how_evenly_all_pairs_share_something():
    assert likeness(np.array([[0.1, 5, 0, 0], [0.1, 0, 5, 0], [0.1, 0, 0, 5]])) == approx(1)
    assert likeness(np.array([[1, 0], [1, 0], [0, 1]])) == approx(3**-0.5)  # the pairs give 1, 0 and 0
    assert likeness(np.array([[1, 0], [-1, 0]])) == likeness(np.zeros((3, 2))) == 0
    assert likeness(np.array([[1, 0]])) == 1
