"""Every method of ranking, as a function from a search to the ids of its best hits."""

from collections.abc import Callable, Collection
from functools import cache, lru_cache, partial

import numpy as np

from cluster_label import ranking
from cluster_label.evaluation import baselines
from cluster_label.evaluation.baselines import Mask
from cluster_label.evaluation.judgements import CUTOFF, Judged, Search
from cluster_label.ranking import Restaurants, learners
from cluster_label.ranking.features import count_terms
from cluster_label.ranking.layout import POINT_KINDS, Floats
from cluster_label.ranking.space import build_space

Ranker = Callable[[Search], list[str]]
METHODS = ("default", "rap-svm", "more-like-this", "nns", "osvm", "svm", "tsvm", "scl", "rcm")
# Elasticsearch's own settings suit long texts, and find next to nothing for a listing.
_TUNED = {"min_term_freq": 1, "min_doc_freq": 1, "minimum_should_match": 1, "max_query_terms": 50}


def rankers(judged: Judged) -> dict[str, Ranker]:
    memory = cache(partial(InMemory, judged))
    return {
        **{method: partial(on_engine, judged.index, method) for method in ranking.METHODS},
        "more-like-this": partial(more_like_this, judged.index),
        "osvm": lambda search: memory().baseline(baselines.one_class_svm, search),
        "tsvm": lambda search: memory().baseline(baselines.transductive_svm, search),
        "scl": lambda search: memory().scl(search),
        "rcm": lambda search: memory().baseline(baselines.rcm, search),
    }


def on_engine(index: Restaurants, method: str, search: Search) -> list[str]:
    found = index.rank(search.examples, search.target, method=method, size=CUTOFF)
    return [hit.restaurant.id for hit in found.hits]


def more_like_this(index: Restaurants, search: Search) -> list[str]:
    like = [{"_id": id} for id in search.examples]
    similar = {
        "more_like_this": {
            "fields": ["name", "categories.text", "genre", "description"],
            "like": like,
            **_TUNED,
        }
    }
    query = {"bool": {"must": similar, "filter": {"term": {"area": search.target}}}}
    body = {"query": query, "size": CUTOFF, "_source": False}
    return [hit["_id"] for hit in index.engine.search(index.name, body)["hits"]["hits"]]


class InMemory:
    """The vectors that an index would hold if it had only these `kinds` of point."""

    def __init__(self, judged: Judged, kinds: Collection[str] = POINT_KINDS) -> None:
        self._space = space = build_space(judged.places, judged.lambda_, kinds)
        self._ids = np.array([place.id for place in space.places])
        self._weights = lru_cache(maxsize=1)(self._learn)  # searches with the same examples are adjacent
        self._scl_features = cache(self._find_scl_features)

    def x(self, area: str) -> Floats:
        return self._space.vectors[self._space.rows[area], self._space.model.layout.x]

    def rank(self, method: str, search: Search) -> list[str]:
        """By the learner of the method default or rap-svm."""
        weights = self._weights(method, search.source, search.examples)
        return self._best(search, self._space.vectors[self._space.rows[search.target]] @ weights)

    def baseline(self, score: Callable[[Floats, Mask, Floats], Floats], search: Search) -> list[str]:
        liked = self._liked(search.source, search.examples)
        return self._best(search, score(self.x(search.source), liked, self.x(search.target)))

    def scl(self, search: Search) -> list[str]:
        in_source, in_target = self._scl_features(search.source, search.target)
        source, target = (
            np.hstack([self.x(search.source), in_source]),
            np.hstack([self.x(search.target), in_target]),
        )
        return self._best(search, baselines.svm(source, self._liked(search.source, search.examples), target))

    def _find_scl_features(self, source: str, target: str) -> tuple[Floats, Floats]:
        first, second = (self._space.places[self._space.rows[area]] for area in (source, target))
        terms, _ = count_terms([[*p.words, *(f"category {c}" for c in p.categories)] for p in first + second])
        return baselines.scl_features(terms[: len(first)], terms[len(first) :])

    def _learn(self, method: str, area: str, examples: tuple[str, ...]) -> Floats:
        model, vectors = self._space.model, self._space.vectors[self._space.rows[area]]
        liked = self._liked(area, examples)
        if method == "rap-svm":
            return learners.svm(vectors[liked], vectors[~liked], None, model.layout.x_and_phi)
        means = np.tile(model.means[area], (len(examples), 1))
        return learners.rap_lda(learners.Examples(vectors[liked], means), None, model.layout, model.spread)

    def _liked(self, area: str, examples: tuple[str, ...]) -> Mask:
        return np.isin(self._ids[self._space.rows[area]], examples)

    def _best(self, search: Search, scores: Floats) -> list[str]:
        best = np.argsort(-scores, kind="stable")[:CUTOFF]
        return list(self._ids[self._space.rows[search.target]][best].tolist())
