"""Each baseline does what sets it apart from a plain SVM."""

import numpy as np
from pytest import approx
from scipy import sparse

from cluster_label.evaluation import baselines


def cloud(centre, count, seed, spread=0.15):
    return np.random.default_rng(seed).normal(centre, spread, (count, len(centre)))


def test_the_warm_started_svm_is_the_one_that_rank_has():
    source, liked = np.vstack([cloud([1, 0, 0], 8, 1, 1), cloud([0, 0, 0], 90, 2, 1)]), np.arange(98) < 8
    with_intercept = np.column_stack([source, np.ones(98)])
    weights = baselines.fit_svm(with_intercept, liked, baselines.costs_of(liked), np.zeros(4))
    assert weights[:3] == approx(baselines.svm(source, liked, np.eye(3)), abs=1e-3)


def test_the_transductive_svm_switches_labels_to_follow_the_targets_gap():
    # The source tells only of the first feature. In the target the second parts the classes better.
    source, liked = np.array([[1.0, 0], [-1, 0]] * 5), np.array([True, False] * 5)
    target = np.vstack([cloud([0.5, 1], 100, 1, [0.6, 0.1]), cloud([-0.5, -1], 100, 2, [0.6, 0.1])])

    def right(scores):
        return (np.argsort(-scores)[:100] < 100).sum()

    assert right(baselines.svm(source, liked, target)) < 90
    assert right(baselines.transductive_svm(source, liked, target)) == 100


def test_rcm_ignores_where_an_area_lies():
    source, liked, target = cloud([0, 0], 40, 1, 1), np.arange(40) < 6, cloud([0, 0], 20, 2, 1)
    assert baselines.rcm(source + 50, liked, target - 9) == approx(baselines.rcm(source, liked, target))


def test_the_one_class_svm_ignores_the_rest_of_the_source():
    examples, target, liked = cloud([1, 0], 5, 1), np.eye(2), np.arange(10) < 5
    first, second = (
        baselines.one_class_svm(np.vstack([examples, cloud(rest, 5, 2)]), liked, target)
        for rest in ([9, 0], [0, 9])
    )
    assert first == approx(second) and first[0] > first[1]


def test_scl_links_terms_that_go_with_the_same_pivots():
    # Columns: four terms of both areas, two of the source alone, two of the target alone.
    source = sparse.csr_array(
        [[1, 0, 0, 0, 1, 0, 0, 0]] * 20 + [[0, 1, 0, 0, 0, 1, 0, 0]] * 20 + [[0, 0, 1, 1, 0, 0, 0, 0]] * 4
    )
    target = sparse.csr_array(
        [[0, 1, 0, 0, 0, 0, 0, 1]] * 20 + [[1, 0, 0, 0, 0, 0, 1, 0]] * 20 + [[0, 0, 1, 1, 0, 0, 0, 0]] * 4
    )
    in_source, in_target = baselines.scl_features(source, target)
    assert sorted(np.argsort(-in_target @ in_source[0])[:20]) == list(range(20, 40))


def test_scl_adds_nothing_where_areas_share_no_term():
    terms = sparse.csr_array(np.eye(4))
    assert [part.shape for part in baselines.scl_features(terms[:1], terms[1:])] == [(1, 0), (3, 0)]


def test_a_distance_runs_from_alike_to_apart():
    assert baselines.a_distance(cloud([0, 0], 600, 1), cloud([0, 0], 150, 2)) < 0.3
    assert baselines.a_distance(cloud([0, 0], 50, 1), cloud([3, 0], 20, 2)) == 2
