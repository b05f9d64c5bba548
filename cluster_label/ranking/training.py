"""From examples in the engine to a method's weights."""

from collections.abc import Sequence

import numpy as np

from cluster_label.ranking import limits, linear_models, stored
from cluster_label.ranking.dimensions import Floats
from cluster_label.ranking.filters import area_filter, ids_filter
from cluster_label.ranking.linear_models import Examples
from cluster_label.ranking.lookup import Lookup
from cluster_label.ranking.stored import EngineHit


def learn(
    index: Lookup, method: str, liked: Sequence[EngineHit], disliked: Sequence[EngineHit]
) -> tuple[Floats, Examples]:
    """The weights, and the liked examples' vectors. Only the SVMs ask the engine for anything more."""
    model, dimensions = index.model, index.model.dimensions
    positives, negatives = _examples_of(index, liked), _examples_of(index, disliked)
    if method == "default":
        weights = linear_models.default(
            positives, negatives, dimensions, model.spread, has_places=model.has_places
        )
    elif method == "nns":
        weights = linear_models.nns(positives.vectors, negatives.vectors, dimensions)
    else:
        areas = sorted({hit["_source"]["area"] for hit in liked})
        rest = _rest_of(index, areas, [hit["_id"] for hit in (*liked, *disliked)])
        used = dimensions.x if method == "svm" else dimensions.x_and_phi
        weights = linear_models.svm(positives.vectors, rest, negatives.vectors, used)
    return weights, positives


def _examples_of(index: Lookup, hits: Sequence[EngineHit]) -> Examples:
    hits = sorted(hits, key=lambda hit: hit["_id"])
    vectors = stored.vector_field(index.engine).read(hits, index.model.dimensions.count)
    return Examples(vectors, np.array([index.model.mean(hit["_source"]["area"]) for hit in hits]))


def _rest_of(index: Lookup, areas: list[str], examples: list[str]) -> Floats:
    field = stored.vector_field(index.engine)
    body = {
        "size": limits.MAX_NEGATIVES,
        "query": {"bool": {"filter": area_filter(areas), "must_not": ids_filter(examples)}},
        "sort": [stored.DRAW_FIELD, stored.ID_FIELD],
        "_source": False,
        "docvalue_fields": [field.name],
    }
    return field.read(index.search(body)[0], index.model.dimensions.count)
