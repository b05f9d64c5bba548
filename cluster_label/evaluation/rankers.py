"""Every method of ranking, as a function from a search to the ids of its best hits."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial

import numpy as np

from cluster_label import ranking
from cluster_label.engine import new_generation
from cluster_label.evaluation import baselines
from cluster_label.evaluation.baselines import Mask
from cluster_label.evaluation.judgements import Judged, Search
from cluster_label.evaluation.measures import CUTOFF
from cluster_label.evaluation.running import temporary_index
from cluster_label.ranking import Items, linear_models
from cluster_label.ranking.attributes.terms import count_terms
from cluster_label.ranking.dimensions import RELATIVE_PARTS, Floats
from cluster_label.ranking.fit import fit
from cluster_label.ranking.indexing import mapping

Ranker = Callable[[Search], list[str]]
METHODS = ("default", "rap-svm", "more-like-this", "nns", "osvm", "svm", "tsvm", "scl", "rcm")
# Elasticsearch's own settings suit long texts, and find next to nothing for a listing.
_MORE_LIKE_THIS = {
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


def on_engine(index: Items, method: str) -> Ranker:
    def rank(search: Search) -> list[str]:
        return [
            hit.item.id for hit in index.rank(search.examples, search.target, method=method, size=CUTOFF).hits
        ]

    return rank


def more_like_this(judged: Judged, name: str) -> Ranker:
    """It cannot read numbers, so it gets the index `name`: a copy of the listings with numbers as terms."""
    engine, schema, body = judged.index.engine, judged.schema, mapping(judged.schema)
    del body["mappings"]["properties"]["cluster_label"]
    body["mappings"]["properties"] |= {field: {"type": "keyword"} for field in schema.numbers}
    with new_generation(engine, name, "listings", body, dictionary="", overwrite=False, replicas=0) as copy:
        copy.write(
            (
                id,
                record.fields
                | {a.name: a.parse(record.fields.get(a.name)) for a in schema.number_attributes},
            )
            for id, record in judged.records.items()
        )
        copy.publish({})

    def rank(search: Search) -> list[str]:
        like = {"like": [{"_id": id} for id in search.examples], "fields": ["name", *schema.fields]}
        query = {
            "must": {"more_like_this": like | _MORE_LIKE_THIS},
            "filter": {"term": {"area": search.target}},
        }
        answer = engine.search(name, {"query": {"bool": query}, "size": CUTOFF, "_source": False})
        return [hit["_id"] for hit in answer["hits"]["hits"]]

    return rank


class InMemory:
    """The vectors that an index would hold if it had only these `kinds` of point."""

    def __init__(self, judged: Judged, kinds: Collection[str] = RELATIVE_PARTS) -> None:
        self._space = space = fit(judged.profiles, judged.schema, judged.lambda_, kinds)
        self._ids = np.array([place.id for place in space.profiles])
        self._rows = {area.name: space.rows[key] for key, area in space.model.areas.items()}
        self._weights = lru_cache(maxsize=1)(self._learn)  # searches with the same examples are adjacent
        self._scl_features = cache(self._find_scl_features)

    def x(self, area: str) -> Floats:
        return self._space.vectors[self._rows[area], self._space.model.dimensions.x]

    def rank(self, method: str, search: Search) -> list[str]:
        """By the learner of the method default or rap-svm."""
        weights = self._weights(method, search.source, search.examples)
        return self._best(search, self._space.vectors[self._rows[search.target]] @ weights)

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
        first, second = (self._space.profiles[self._rows[area]] for area in (source, target))
        documents = [
            [
                *(key for key, _ in (*words.of_texts, *words.of_name)),
                *(f"category {c}" for cs in labels for c in cs),
            ]
            for words, *labels in (
                p.values[: 1 + len(self._space.fit.schema.categories)] for p in first + second
            )
        ]
        vocabulary = sorted({term for document in documents for term in document})
        terms = count_terms(documents, {term: column for column, term in enumerate(vocabulary)})
        return baselines.scl_features(terms[: len(first)], terms[len(first) :])

    def _learn(self, method: str, area: str, examples: tuple[str, ...]) -> Floats:
        model, vectors = self._space.model, self._space.vectors[self._rows[area]]
        liked = self._liked(area, examples)
        if method == "rap-svm":
            return linear_models.svm(vectors[liked], vectors[~liked], None, model.dimensions.x_and_phi)
        chosen = linear_models.Examples(vectors[liked], np.tile(model.mean(area), (len(examples), 1)))
        return linear_models.default(
            chosen, chosen[[]], model.dimensions, model.spread, has_places=model.has_places
        )

    def _liked(self, area: str, examples: tuple[str, ...]) -> Mask:
        return np.isin(self._ids[self._rows[area]], examples)

    def _best(self, search: Search, scores: Floats) -> list[str]:
        best = np.argsort(-scores, kind="stable")[:CUTOFF]
        return list(self._ids[self._rows[search.target]][best].tolist())
