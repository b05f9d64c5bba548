"""Average linkage, against a worked example and against SciPy, and the clusters that are cut from it."""

import random

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

from cluster_label import FacetOptions
from cluster_label.facets.steps.clustering import by_k_means, by_likeness, renumbered
from cluster_label.facets.steps.linkage import average_linkage
from cluster_label.facets.steps.weights import TfIdf, Topical

EXAMPLE = squareform([0.8, 0.1, 0.1, 0.3, 0.1, 0.6])
TOPICS = [
    ["望遠鏡", "彗星", "星雲", "日食", "惑星"],
    ["小麦", "大豆", "肥料", "水田", "農場"],
    ["病院", "手術", "看護", "病棟", "注射"],
    ["電車", "線路", "切符", "車掌", "踏切"],
]
STRAYS = ["将棋と囲碁", "台風と洪水", "銀行と預金", "陶器と漆器", "野球と相撲", "憲法と裁判"]


def on_topics(sizes):
    chance = random.Random(0)
    topics = [topic for topic, size in enumerate(sizes) for _ in range(size)]
    return ["と".join(chance.sample(TOPICS[topic], 4)) for topic in topics], topics


def test_the_worked_example():
    tree = average_linkage(EXAMPLE, 0)
    assert list(zip(tree.kept, tree.absorbed, strict=True)) == [(0, 1), (2, 3), (0, 2)]
    assert tree.closeness == pytest.approx([0.8, 0.6, 0.15])
    assert tree.clusters.tolist() == [1, 2, 1]
    assert tree.groups(2).tolist() == [0, 0, 2, 2]
    assert average_linkage(EXAMPLE, 0.7).closeness == pytest.approx([0.8])


def test_a_row_counts_for_as_many_hits_as_it_stands_for():
    tree = average_linkage(squareform([0.8, 0.1, 0.5]), 0, np.array([3.0, 1.0, 1.0]))
    assert tree.closeness == pytest.approx([0.8, (3 * 0.1 + 0.5) / 4])


@pytest.mark.parametrize("hits", [2, 7, 150])
def test_every_merge_equals_scipys(hits):
    pairs = np.random.default_rng(hits).random(hits * (hits - 1) // 2) ** 4
    ours, theirs = average_linkage(squareform(pairs), -1), linkage(1 - pairs, "average")
    assert ours.closeness == pytest.approx(1 - theirs[:, 2])
    for merges in range(1, hits, 5):
        assert adjusted_rand_score(fcluster(theirs, hits - merges, "maxclust"), ours.groups(merges)) == 1


def test_ties_all_merge():
    assert set(average_linkage(np.ones((301, 301)), 0.5).groups(300)) == {0}


def test_groups_are_numbered_by_size():
    assert renumbered(np.array([4, 7, 7, -1])).tolist() == [1, 0, 0, -1]
    assert renumbered(np.array([4, 7, 7, -1]), min_size=2).tolist() == [-1, 0, 0, -1]


@pytest.mark.parametrize("times", [1, 40])
@pytest.mark.parametrize("clusters", [None, 2, 4])
def test_clusters_are_the_largest_topics_and_no_heap_of_the_rest(hits_of, clusters, times):
    texts, topics = on_topics([12 * times, 8 * times, 6 * times, 4 * times])
    options = FacetOptions(clusters=clusters)
    assignment = by_likeness(Topical(hits_of(texts + STRAYS), options), options)
    expected = [topic if topic < (clusters or 4) else -1 for topic in topics]
    assert assignment.tolist() == expected + [-1] * len(STRAYS)


@pytest.mark.parametrize("times", [1, 40])
def test_more_clusters_than_topics_split_topics_and_mix_none(hits_of, times):
    texts, topics = on_topics([8 * times] * 4)
    options = FacetOptions(clusters=7)
    assignment = by_likeness(Topical(hits_of(texts), options), options).tolist()
    assert set(assignment) == set(range(7)) and len(set(zip(assignment, topics, strict=True))) == 7


def test_k_means_past_its_limit_of_work_still_mixes_no_topics(hits_of, monkeypatch):
    monkeypatch.setattr("cluster_label.facets.steps.clustering.K_MEANS_WORK", 1)
    texts, topics = on_topics([20] * 4)
    options = FacetOptions("paper", clusters=12)
    assignment = by_k_means(TfIdf(hits_of(texts), options), options).tolist()
    assert len(set(zip(assignment, topics, strict=True))) == len(set(assignment)) >= 4


@pytest.mark.parametrize("copies", [8, 1_500])
@pytest.mark.parametrize("clusters", [None, 3])
def test_equal_hits_are_one_cluster(hits_of, clusters, copies):
    options = FacetOptions(clusters=clusters)
    assert by_likeness(Topical(hits_of(["猫と犬"] * copies), options), options).tolist() == [0] * copies
