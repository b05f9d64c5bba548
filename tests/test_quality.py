"""Floors under the quality of clusters, labels and rankings, on the bundled samples.

Each floor lies about a tenth under what the defaults reach, and the measures are worked out here, apart from
`cluster_label.evaluation`. The samples are too small to tune on: docs/results.md has the real figures.
"""

import random
from itertools import permutations
from statistics import mean

import numpy as np
from sklearn.metrics import adjusted_rand_score

from cluster_label import Documents, Restaurants, samples

# What a reader would call the senses of each query. Model-labelled.
SENSES = {
    "ウイルス": ["ランサムウェア", "インフルエンザ", "モザイク病", "ワクチン", "ファージ"],
    "クラブ": ["ゴルフ", "児童クラブ", "サッカー", "部活動", "トランプ", "ナイトクラブ"],
}


def test_clusters_and_labels(engine, index_name):
    articles = Documents(engine, index_name)
    articles.index(samples.DOCUMENTS)
    agreements, named, ratios = [], [], []
    for query, senses in SENSES.items():
        facets = articles.search(query)
        label_of = {place: cluster.label for cluster in facets.clusters for place in cluster.positions}
        sections = [hit.source["section"] for hit in facets.hits]
        agreements.append(adjusted_rand_score(sections, [label_of.get(n, "") for n in range(len(sections))]))
        named += [any(sense in label for label in label_of.values()) for sense in senses]
        ratios += [cluster.concordance for cluster in facets.clusters]
    assert mean(agreements) >= 0.58
    assert sum(named) >= 10
    assert mean(ratios) >= 0.82


def ndcg_at_10(ranked, relevant):
    gains = 1 / np.log2(np.arange(2, 12))
    return gains[[id in relevant for id in ranked]].sum() / gains[: len(relevant)].sum()


def test_rankings(engine, index_name):
    restaurants = Restaurants(engine, index_name)
    restaurants.index(samples.RESTAURANTS)
    places = [
        {"id": place.id, **place.source}
        for area in ("京都", "東京", "札幌")
        for place in restaurants.find(area=area, size=100).restaurants
    ]
    scores, chance = {}, random.Random(0)
    for source, target in permutations(["京都", "東京", "札幌"], 2):
        here, there = (intents([p for p in places if p["area"] == area]) for area in (source, target))
        for intent in here:
            hits = restaurants.rank(chance.sample(here[intent], 3), target).hits
            scores.setdefault(intent, []).append(
                ndcg_at_10([hit.restaurant.id for hit in hits], there[intent])
            )
    assert mean(scores["dear"]) >= 0.8
    assert mean(scores["cheap"]) >= 0.8
    assert mean(scores["pub"]) >= 0.9


def intents(places):
    """The ids that suit each of three tastes, in one area."""
    by_budget = [p["id"] for p in sorted((p for p in places if p.get("budget")), key=lambda p: p["budget"])]
    fifth = len(by_budget) // 5
    pubs = [p["id"] for p in places if "居酒屋" in p["categories"]]
    return {"cheap": by_budget[:fifth], "dear": by_budget[-fifth:], "pub": pubs}
