"""Items to vectors. `fit` learns from a whole collection; `Fit.transform` applies that to any item.

Nothing here knows of an engine.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import orjson
from threadpoolctl import threadpool_limits

from cluster_label.ranking import points
from cluster_label.ranking.areas import Area
from cluster_label.ranking.attributes.base import Features
from cluster_label.ranking.dimensions import RELATIVE_PARTS, Dimensions, Floats, unit
from cluster_label.ranking.linear_models import Spread
from cluster_label.ranking.model import Model
from cluster_label.ranking.packing import HALF, pack, unpack
from cluster_label.ranking.profiles import Profile
from cluster_label.ranking.schema import Schema

Facts = dict[str, Any]  # by attribute, what the fit saw in one item


@dataclass(frozen=True)
class AreaPoints:
    """The points that an area has members of. For the others, those of all areas together stand in."""

    numbers: list[int]  # which of the points these are
    positions: list[Floats]  # for each attribute, a row for each of them


@dataclass(frozen=True)
class Fit:
    """All that a write needs. It is stored beside the manifest, since searches do without it."""

    schema: Schema
    lambda_: float
    states: list[Any]  # of each attribute
    overall: list[Floats]  # for each attribute, a row for each point
    by_area: dict[str, AreaPoints]

    def transform(self, profiles: Sequence[Profile]) -> list[tuple[Floats, Facts]]:
        by_area = defaultdict(list)
        for row, profile in enumerate(profiles):
            by_area[profile.area_key].append(row)
        found: dict[int, tuple[Floats, Facts]] = {}
        for area, rows in by_area.items():
            features = _features(self.schema, self.states, [profiles[row] for row in rows], area)
            embedded = zip(self.vectors(features, area), self.facts(features), strict=True)
            found |= dict(zip(rows, embedded, strict=True))
        return [found[row] for row in range(len(profiles))]

    def vectors(self, features: Sequence[Features], area: str) -> Floats:
        """The rows that dimensions.py describes, for items of one area."""
        attributes = self.schema.attributes
        x = np.hstack([attribute.length * f.x for attribute, f in zip(attributes, features, strict=True)])
        x /= math.hypot(*(attribute.length for attribute in attributes))
        remainder = np.sqrt(np.maximum(1 - np.square(x).sum(axis=1, keepdims=True), 0))
        parts = zip(attributes, self.states, features, self._points(area), strict=True)
        similarities = [attribute.similarity(state, area, f.positions, a) for attribute, state, f, a in parts]
        # (h_1(x, a_i), ..., h_m(x, a_i)) for each point a_i in turn.
        phi = np.stack(similarities, axis=2, dtype=np.float32).reshape(len(x), -1)
        places = [f.places for f in features if f.places is not None]
        return np.hstack([remainder, x, self.lambda_ * unit(phi), *places], dtype=np.float32)

    def facts(self, features: Sequence[Features]) -> list[Facts]:
        names = [attribute.name for attribute in self.schema.attributes]
        return [dict(zip(names, row, strict=True)) for row in zip(*(f.facts for f in features), strict=True)]

    def _points(self, area: str) -> list[Floats]:
        merged = [positions.astype(np.float32) for positions in self.overall]
        if own := self.by_area.get(area):
            for positions, local in zip(merged, own.positions, strict=True):
                positions[own.numbers] = local
        return merged

    def to_bytes(self) -> bytes:
        return orjson.dumps(pack({"states": self.states, "overall": self.overall, "by_area": self.by_area}))

    @classmethod
    def from_bytes(cls, stored: bytes, model: Model) -> "Fit":
        data = unpack(orjson.loads(stored))
        states = [a.state_type(**s) for a, s in zip(model.schema.attributes, data["states"], strict=True)]
        by_area = {area: AreaPoints(**own) for area, own in data["by_area"].items()}
        return cls(model.schema, model.lambda_, states, data["overall"], by_area)


@dataclass(frozen=True)
class Space:
    """A fitted collection. Rows are in order of area and id, so nothing depends on the order of the input."""

    profiles: list[Profile]
    vectors: Floats
    facts: list[Facts]
    rows: dict[str, slice]  # by the key of each area
    fit: Fit
    model: Model


def fit(
    profiles: Sequence[Profile], schema: Schema, lambda_: float = 1.0, parts: Collection[str] = RELATIVE_PARTS
) -> Space:
    """`parts` chooses among the five kinds of point and the numbers' places in their areas."""
    # One thread sums in the same order on every machine, and is far faster than several on a busy one.
    with threadpool_limits(1):
        return _fit(sorted(profiles, key=lambda item: (item.area_key, item.id)), schema, lambda_, parts)


def _fit(profiles: list[Profile], schema: Schema, lambda_: float, parts: Collection[str]) -> Space:
    rows, attributes = _area_rows(profiles), schema.attributes
    states = [a.fit([item.values[at] for item in profiles], rows) for at, a in enumerate(attributes)]
    features = {area: _features(schema, states, profiles[rows[area]], area) for area in rows}
    kinds, overall, by_area = _fit_points(schema, states, profiles, rows, features, parts)
    fitted = Fit(schema, lambda_, states, overall, by_area)

    widths = [block.x.shape[1] for block in next(iter(features.values()))]
    dimensions = Dimensions([attribute.kind for attribute in attributes], widths, kinds)
    vectors, facts = np.empty((len(profiles), dimensions.count), np.float32), []
    for area in rows:
        here = features.pop(area)
        vectors[rows[area]] = fitted.vectors(here, area)
        facts += fitted.facts(here)

    areas = {area: _describe(schema, states, profiles[rows[area]], area) for area in rows}
    means = np.array([vectors[part].mean(axis=0, dtype=float) for part in (*rows.values(), slice(None))])
    spread = Spread.fit([vectors[part] for part in rows.values()], dimensions)
    has_places, is_names_only = (
        lambda_ > 0 and "PLACE" in parts,
        not any(item.has_values for item in profiles),
    )
    model = Model(schema, dimensions, lambda_, has_places, areas, means, spread, is_names_only)
    return Space(profiles, vectors, facts, rows, fitted, model)


def _features(schema: Schema, states: list[Any], profiles: Sequence[Profile], area: str) -> list[Features]:
    return [
        attribute.transform(state, [item.values[at] for item in profiles], area)
        for at, (attribute, state) in enumerate(zip(schema.attributes, states, strict=True))
    ]


def _fit_points(
    schema: Schema,
    states: list[Any],
    profiles: list[Profile],
    rows: dict[str, slice],
    features: dict[str, list[Features]],
    parts: Collection[str],
) -> tuple[list[str], list[Floats], dict[str, AreaPoints]]:
    """The kind of each point, the points of all areas together, and each area's own."""
    attributes = list(enumerate(schema.attributes))
    everywhere = [np.vstack([here[at].positions for here in features.values()]) for at, _ in attributes]
    # Numbers stay out of the clusters: they would split the areas, not join them.
    clusters = points.cluster([everywhere[at] for at, attribute in attributes if attribute.kind != "number"])
    cluster_count = int(clusters.max()) + 1

    kinds: list[str] = []
    by_area, all_weights = {}, []
    for area, part in rows.items():
        named = [("AVG", points.p_avg(part.stop - part.start))]
        for at, attribute in attributes:
            values = [item.values[at] for item in profiles[part]]
            named += attribute.point_weights(states[at], values, area).items()
        named += [("CLS", weights) for weights in points.p_cls(clusters[part], cluster_count)]
        kinds = [kind for kind, _ in named if kind in parts]
        weights = np.array([row for kind, row in named if kind in parts], np.float32)
        weights = weights.reshape(len(kinds), part.stop - part.start)
        # An area without specialities has no FREQ, and must not borrow the others'.
        own = np.flatnonzero(weights.any(axis=1) | (np.array(kinds) == "FREQ"))
        positions = [points.expectation(weights[own], block.positions) for block in features[area]]
        by_area[area] = AreaPoints(own.tolist(), [block.astype(HALF) for block in positions])
        all_weights.append(weights * np.count_nonzero(weights, axis=1)[:, None])
    pooled = np.hstack(all_weights)
    pooled /= np.maximum(pooled.sum(axis=1, keepdims=True), 1)
    return kinds, [points.expectation(pooled, block).astype(HALF) for block in everywhere], by_area


def _describe(schema: Schema, states: list[Any], profiles: Sequence[Profile], area: str) -> Area:
    at = {attribute.name: number for number, attribute in enumerate(schema.attributes)}
    numbers = {a.name: a.summary(states[at[a.name]], area) for a in schema.number_attributes}
    categories = {
        a.name: a.specialities(states[at[a.name]], [item.values[at[a.name]] for item in profiles])
        for a in schema.category_attributes
    }
    spellings = Counter(item.area for item in profiles)
    name = min(spellings, key=lambda spelling: (-spellings[spelling], spelling))
    return Area(name, len(profiles), {field: known for field, known in numbers.items() if known}, categories)


def _area_rows(profiles: Sequence[Profile]) -> dict[str, slice]:
    rows, start = {}, 0
    for area, members in groupby(item.area_key for item in profiles):
        rows[area] = slice(start, start + sum(1 for _ in members))
        start = rows[area].stop
    return rows
