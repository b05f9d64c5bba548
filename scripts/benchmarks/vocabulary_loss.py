"""What ranking loses when a large vocabulary is reduced to the stored text dimensions.

Restaurants are generated from the documents of a file, and a document's first category is the intent. Only
the text can tell it, which is the worst case. Places are ranked by the examples' centroid less their area's,
once over all the words that the model keeps, and once over the reduced dimensions.

Usage: python scripts/benchmarks/vocabulary_loss.py DOCUMENTS [--every 3]
"""

import argparse
from pathlib import Path

import numpy as np
from restaurant_data import PAPER_SIZE, generate, read_topics
from sklearn.metrics import ndcg_score

from cluster_label.files import read_restaurants
from cluster_label.ranking.attributes.terms import Vocabulary
from cluster_label.ranking.attributes.text import DIMENSIONS
from cluster_label.ranking.profiles import analyse
from cluster_label.ranking.schema import RESTAURANTS, Schema

AREA_SIZE = 1000
SEARCHES = 400


def searches(areas, intents, examples):
    """Seeded (example rows, source rows, target rows, relevance), each intent as often as any other."""
    rng = np.random.default_rng(0)
    for _ in range(100 * SEARCHES):
        source, target = (np.flatnonzero(areas == area) for area in rng.choice(areas.max() + 1, 2, False))
        intent = rng.integers(intents.max() + 1)
        liked, relevant = source[intents[source] == intent], intents[target] == intent
        if len(liked) >= max(examples, 5) and relevant.sum() >= 5:
            yield rng.choice(liked, examples, replace=False), source, target, relevant


def scores(vectors, liked, source, target):
    return vectors[target] @ (vectors[liked].mean(axis=0) - vectors[source].mean(axis=0))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--every", type=int, default=1, help="use every Nth document")
    arguments = parser.parse_args()
    topics = read_topics(arguments.documents, PAPER_SIZE, arguments.every)
    records = list(read_restaurants(generate(topics, len(topics), max(len(topics) // AREA_SIZE, 2))))
    profiles = analyse(((record.id, record.fields) for record in records), Schema.of(RESTAURANTS))
    documents = [[key for key, _ in profile.values[0].of_texts] for profile in profiles]
    vocabulary = Vocabulary.fit(documents, {key: key for words in documents for key in words}, DIMENSIONS)
    whole = vocabulary.weights(documents)
    reduced = vocabulary.reduced(whole)
    areas, intents = (
        np.unique([record.fields[name] for record in records], return_inverse=True)[1]
        for name in ("area", "topic")
    )

    print(f"{len(records):,} restaurants, {len(vocabulary.terms):,} words, {reduced.shape[1]} dimensions")
    print("examples  nDCG@10 whole  nDCG@10 reduced  same top ten")
    for examples in (3, 20):
        results = []
        for _, (*rows, relevant) in zip(range(SEARCHES), searches(areas, intents, examples), strict=False):
            both = [scores(vectors, *rows) for vectors in (whole, reduced)]
            shared = np.intersect1d(*(np.argsort(-ranked)[:10] for ranked in both))
            results.append([*(ndcg_score([relevant], [ranked], k=10) for ranked in both), len(shared) / 10])
        exact, approximate, overlap = np.mean(results, axis=0)
        print(f"{examples:8}  {exact:13.3f}  {approximate:15.3f}  {overlap:12.0%}")


if __name__ == "__main__":
    main()
