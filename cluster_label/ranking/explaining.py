"""Why an item ranks where it does, from what each attribute adds to its score."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cluster_label.ranking.attributes.base import Comparison
from cluster_label.ranking.dimensions import Floats
from cluster_label.ranking.model import Model
from cluster_label.ranking.reasons import Reason
from cluster_label.ranking.stored import Item

SPECIALITY, VARIETY = "speciality", "variety"
SMALLEST_SHARE = 0.05  # of all that speaks for an item


def contributions(
    model: Model, items: Sequence[Item], vectors: Floats, weights: Floats
) -> list[dict[str, float]]:
    """For each item, what each attribute adds to its score beyond the mean score of its area.

    Likeness to the area's FREQ point, in words and categories, counts apart as SPECIALITY.
    """
    dimensions, names = (
        model.dimensions,
        [*(attribute.name for attribute in model.schema.attributes), SPECIALITY],
    )
    is_speciality = (dimensions.point == "FREQ") & (dimensions.kind != "number")
    part = np.where(is_speciality, len(names) - 1, dimensions.attribute)
    leads = vectors - np.array([model.mean(item.area) for item in items]).reshape(vectors.shape)
    sums = leads @ (weights[:, None] * (part[:, None] == np.arange(len(names))))
    return [dict(zip(names, row, strict=True)) for row in sums.round(6).tolist()]


def reasons(item: Item, parts: dict[str, float], comparison: Comparison, lang: str) -> list[Reason]:
    """Strongest first. One is given only if it is true and its attribute really raised the score."""
    schema = item.schema
    least = SMALLEST_SHARE * sum(value for value in parts.values() if value > 0)
    explainers = [(attribute.name, attribute.reason) for attribute in schema.attributes]
    explainers += [(SPECIALITY, attribute.speciality) for attribute in schema.category_attributes]
    tried = (explain(item, parts[part], comparison) for part, explain in explainers if parts[part] > 0)
    true = sorted(filter(None, tried), key=lambda reason: -reason.contribution)
    found = [reason for reason in true if reason.contribution >= least] or true[:1]
    if VARIETY in parts:  # it was lifted for sharing a category with an example
        taste = schema.category_attributes[0].reason(item, parts[VARIETY], comparison)
        if taste and not any((reason.kind, reason.field) == (taste.kind, taste.field) for reason in found):
            found.append(taste)
    return [replace(reason, lang=lang) for reason in found or [Reason("weak", round(sum(parts.values()), 6))]]
