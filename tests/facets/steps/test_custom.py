"""A Python user's own clusterer and labeller."""

import numpy as np
import pytest
from sklearn.cluster import KMeans

from cluster_label import FacetOptions, search_with_clusters
from cluster_label.errors import InputError

REQUEST = {"query": {"match": {"body": "クラブ"}}, "size": 100}


@pytest.fixture
def search(sample):
    def search(**options):
        return search_with_clusters(
            sample.engine, sample.name, REQUEST, query_hint="クラブ", options=FacetOptions(**options)
        )

    return search


def golf_or_football(vectors, texts):
    return [700 if "ゴルフ" in text else 3 if "サッカー" in text else -5 for text in texts]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_clusterer_gets_the_hits_in_order_and_its_clusters_are_labelled(search, method):
    seen = {}

    def clusterer(vectors, texts):
        seen.update(vectors=vectors, texts=texts)
        return golf_or_football(vectors, texts)

    facets = search(method=method, clusterer=clusterer)
    assert seen["texts"] == [f"{hit.title}\n{hit.body}" for hit in facets.hits]
    assert np.linalg.norm(seen["vectors"].toarray(), axis=1) == pytest.approx(1)
    numbers = np.array(golf_or_football(None, seen["texts"]))
    assert sorted(cluster.positions for cluster in facets.clusters) == sorted(
        np.flatnonzero(numbers == number).tolist() for number in (700, 3)
    )
    assert "ゴルフ" in [cluster.label for cluster in facets.clusters]


def test_a_scikit_learn_estimator_is_a_clusterer(search):
    facets = search(clusterer=KMeans(3, random_state=0))
    assert len(facets.clusters) == 3 and facets.ungrouped == []


def test_a_labellers_labels_keep_their_order_and_get_true_ratios(search):
    def labeller(texts, labels):
        return ["紳士の競技", "ゴルフ"] if "ゴルフ" in labels else None

    before = search(clusterer=golf_or_football).clusters
    after = search(clusterer=golf_or_football, labeller=labeller).clusters
    for old, new in zip(before, after, strict=True):
        if old.label == "ゴルフ":
            assert (new.label, new.concordance, new.total) == ("紳士の競技", 0, 0)
            assert [(r.text, r.concordance, r.total) for r in new.runners_up] == [("ゴルフ", 1, old.total)]
        else:
            assert (new.label, new.concordance, new.total) == (old.label, old.concordance, old.total)
    assert "紳士の競技" in [cluster.label for cluster in after]


def test_a_labellers_labels_stay_distinct_and_are_never_the_query(search):
    before = [cluster.label for cluster in search().clusters]
    after = [cluster.label for cluster in search(labeller=lambda texts, labels: ["クラブ", "同じ"]).clusters]
    assert after.count("同じ") == 1 and len(after) == len(before) and set(after) - {"同じ"} < set(before)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"clusterer": lambda vectors, texts: [0, 1]}, "a whole number for each of the"),
        ({"clusterer": lambda vectors, texts: ["a"] * len(texts)}, "a whole number for each of the"),
        ({"clusterer": "kmeans"}, "takes a function"),
        ({"clusterer": golf_or_football, "clusters": 3}, "leave out `clusters`"),
        ({"labeller": lambda texts, labels: 5}, "but returned 5"),
        ({"labeller": "llm"}, "takes a function"),
    ],
)
def test_a_wrong_step_is_named(search, options, message):
    with pytest.raises(InputError, match=message):
        search(**options)
