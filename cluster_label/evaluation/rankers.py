"""Every method of ranking, as a function from a search to the ids of its best hits."""

import json
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from cluster_label import ranking
from cluster_label.engine import Engine, load_mapping, new_generation
from cluster_label.evaluation import baselines
from cluster_label.evaluation.baselines import Mask
from cluster_label.evaluation.judgements import CUTOFF, Judged, Search
from cluster_label.evaluation.running import temporary_index
from cluster_label.ranking import Restaurants, learners
from cluster_label.ranking.features import count_terms
from cluster_label.ranking.layout import POINT_KINDS, Floats
from cluster_label.ranking.queries import area_filter
from cluster_label.ranking.space import build_space
from cluster_label.ranking.stored import KIND

Ranker = Callable[[Search], list[str]]
METHODS = ("default", "rap-svm", "more-like-this", "nns", "osvm", "svm", "tsvm", "scl", "rcm")
# Elasticsearch's own settings suit long texts, and find next to nothing for a listing.
_MORE_LIKE_THIS = {
    "fields": ["name", "categories", "genre", "description", "budget"],
    "min_term_freq": 1,
    "min_doc_freq": 1,
    "minimum_should_match": 1,
    "max_query_terms": 50,
}
_BASELINES = {"osvm": baselines.one_class_svm, "tsvm": baselines.transductive_svm, "rcm": baselines.rcm}


@contextmanager
def open_ranker(judged: Judged, method: str) -> Iterator[Ranker]:
    if method in ranking.METHODS:
        yield on_engine(judged.index, method)
    elif method == "more-like-this":
        with temporary_index(judged.index.engine) as name:
            yield more_like_this(judged, name)
    elif method == "scl":
        yield InMemory(judged).scl
    else:
        yield partial(InMemory(judged).baseline, _BASELINES[method])


def on_engine(index: Restaurants, method: str) -> Ranker:
    """What `rank` learns is the same for every target, so its search is sent again with another area."""

    @lru_cache(maxsize=1)  # searches with the same examples are adjacent
    def learnt(source: str, examples: tuple[str, ...]) -> str:
        return json.dumps(index.rank(examples, source, method=method, size=CUTOFF).query)

    def rank(search: Search) -> list[str]:
        source, target = (json.dumps(area_filter(area)) for area in (search.source, search.target))
        body = json.loads(learnt(search.source, search.examples).replace(source, target))
        return _ids(index.engine, index.name, body)

    return rank


def more_like_this(judged: Judged, name: str) -> Ranker:
    """It cannot read numbers, so it gets the index `name`: a copy of the listings with budgets as terms."""
    engine, body = judged.index.engine, load_mapping(KIND)
    del body["mappings"]["properties"]["cluster_label"]
    body["mappings"]["properties"]["budget"] = {"type": "keyword"}
    with new_generation(engine, name, "listings", body, dictionary="", overwrite=False, replicas=0) as copy:
        copy.write(
            (place.id, judged.records[place.id].fields | {"budget": place.budget}) for place in judged.places
        )
        copy.publish({})

    def rank(search: Search) -> list[str]:
        similar = {"more_like_this": {"like": [{"_id": id} for id in search.examples], **_MORE_LIKE_THIS}}
        query = {"bool": {"must": similar, "filter": area_filter(search.target)}}
        return _ids(engine, name, {"query": query, "size": CUTOFF})

    return rank


def _ids(engine: Engine, index: str, body: dict[str, Any]) -> list[str]:
    return [hit["_id"] for hit in engine.search(index, body | {"_source": False})["hits"]["hits"]]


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
