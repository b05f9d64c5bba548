"""From examples in the engine to a method's weights."""

from collections.abc import Sequence

import numpy as np

from cluster_label.engine import Engine, Manifest
from cluster_label.ranking import learners, limits, stored
from cluster_label.ranking.layout import Floats
from cluster_label.ranking.lookup import EngineHit, search
from cluster_label.ranking.model import Model
from cluster_label.ranking.queries import ids_filter


def learn(
    engine: Engine,
    manifest: Manifest,
    model: Model,
    method: str,
    liked: Sequence[EngineHit],
    disliked: Sequence[EngineHit],
) -> Floats:
    """Only the SVMs ask the engine for anything more."""
    layout = model.layout
    positives, negatives = (_examples(engine, model, hits) for hits in (liked, disliked))
    if method == "default":
        return learners.rap_lda(positives, negatives, layout, model.spread)
    if method == "nns":
        return learners.nns(positives.vectors, negatives.vectors, layout)
    areas = sorted({hit["_source"]["area"] for hit in liked})
    rest = _rest_of(engine, manifest, model, areas, [hit["_id"] for hit in (*liked, *disliked)])
    return learners.svm(
        positives.vectors, rest, negatives.vectors, layout.x if method == "svm" else layout.x_and_phi
    )


def _examples(engine: Engine, model: Model, hits: Sequence[EngineHit]) -> learners.Examples:
    hits = sorted(hits, key=lambda hit: hit["_id"])
    vectors = stored.vector_field(engine).read(hits, model.layout.dimensions)
    return learners.Examples(vectors, np.array([model.means[hit["_source"]["area"]] for hit in hits]))


def _rest_of(
    engine: Engine, manifest: Manifest, model: Model, areas: list[str], examples: list[str]
) -> Floats:
    field = stored.vector_field(engine)
    filters: list[dict[str, object]] = [{"terms": {"area": areas}}]
    if sum(model.areas[area].count for area in areas) > limits.MAX_NEGATIVES:
        filters.append({"range": {stored.DRAW_FIELD: {"lt": limits.MAX_NEGATIVES // len(areas)}}})
    body = {
        "size": limits.MAX_NEGATIVES,
        "query": {"bool": {"filter": filters, "must_not": ids_filter(examples)}},
        "sort": [stored.ORDER_FIELD],
        "_source": False,
        "docvalue_fields": [field.name],
    }
    hits, _ = search(engine, manifest, body)
    return field.read(hits, model.layout.dimensions)
