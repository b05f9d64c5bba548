"""Restaurants to the vectors (x, lambda phi(x)). Nothing here knows of an engine."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from cluster_label.ranking import features, points
from cluster_label.ranking.areas import Area
from cluster_label.ranking.layout import ASPECTS, POINT_KINDS, Floats, Layout, unit
from cluster_label.ranking.learners import Spread
from cluster_label.ranking.model import Model
from cluster_label.ranking.places import Place
from cluster_label.ranking.points import Instances
from cluster_label.ranking.summary import expected_budget, histogram, histogram_edges, specialities
from cluster_label.text import fold

TEXT_DIMENSIONS = 256
CATEGORY_DIMENSIONS = 96
# The lengths of the other blocks of x, beside a text of length 1.
CATEGORY_WEIGHT, BUDGET_WEIGHT = 0.7, 0.7

_KEYWORDS = 40


@dataclass(frozen=True)
class Space:
    """Rows are in order of area and id, so nothing depends on the order of the input."""

    places: list[Place]
    vectors: Floats
    percentiles: Floats  # of each budget in its area; NaN if unknown
    keywords: list[list[str]]  # the words that weigh most in each vector
    rows: dict[str, slice]  # of each area
    model: Model


def build_space(places: Sequence[Place], lambda_: float = 1.0, kinds: Collection[str] = POINT_KINDS) -> Space:
    """`kinds` chooses among the five kinds of point."""
    # One thread sums in the same order on every machine, and is far faster than several on a busy one.
    with threadpool_limits(1):
        return _build(sorted(places, key=lambda place: (place.area, place.id)), lambda_, kinds)


def _build(places: list[Place], lambda_: float, kinds: Collection[str]) -> Space:
    rows = _area_rows(places)
    text, keywords = _text(places)
    has_category, category_names = _categories(places)
    listed = np.array([place.budget or np.nan for place in places])
    budgets = np.concatenate([features.without_typos(listed[area], listed) for area in rows.values()])
    clipped = np.concatenate([features.clipped(budgets[area]) for area in rows.values()])
    directions = features.budget_directions(clipped, rows.values()).astype(np.float32)
    everywhere = Instances(
        text,
        features.reduce(features.tf_idf(has_category), CATEGORY_DIMENSIONS)[0],
        np.concatenate([features.percentiles(budgets[area]) for area in rows.values()]),
    )

    clusters = points.cluster(everywhere)
    cluster_count = int(clusters.max()) + 1
    whole_clusters = points.expectation(points.p_cls(clusters, cluster_count), everywhere)
    all_kinds = np.array([*POINT_KINDS[:-1], *["CLS"] * cluster_count])
    chosen = np.isin(all_kinds, list(kinds))
    layout = Layout(text.shape[1], everywhere.categories.shape[1], tuple(all_kinds[chosen].tolist()))
    frequency, edges = points.category_frequency(has_category), histogram_edges(clipped)

    vectors = np.empty((len(places), layout.dimensions), np.float32)
    areas = {}
    for name, area in rows.items():
        here, count = everywhere[area], area.stop - area.start
        avg, dearest, cheapest = points.p_avg(count), points.p_max(budgets[area]), points.p_min(budgets[area])
        freq, cls = points.p_freq(has_category[area], frequency), points.p_cls(clusters[area], cluster_count)
        local = points.expectation(np.vstack([avg, dearest, cheapest, freq, cls]), here)
        _borrow(local, whole_clusters, missing=np.flatnonzero(~cls.any(axis=1)))
        vectors[area, : layout.x.stop] = _x(here, directions[area])
        vectors[area, layout.phi] = lambda_ * unit(points.phi(here, local)[:, chosen.repeat(len(ASPECTS))])
        areas[name] = Area(
            name,
            count,
            expected_budget(avg, clipped[area]),
            expected_budget(cheapest, clipped[area]),
            expected_budget(dearest, clipped[area]),
            [category_names[column] for column in specialities(has_category[area], frequency)],
            histogram(clipped[area], edges),
        )

    means = {name: vectors[area].mean(axis=0, dtype=np.float64) for name, area in rows.items()}
    spread = Spread.fit([vectors[area] for area in rows.values()], layout)
    model = Model(layout, lambda_, areas, means, spread)
    return Space(places, vectors, everywhere.percentile, keywords, rows, model)


def _text(places: Sequence[Place]) -> tuple[Floats, list[list[str]]]:
    counts, vocabulary = features.count_terms([place.words for place in places])
    weights = features.tf_idf(counts)
    reduced, kept = features.reduce(weights, TEXT_DIMENSIONS)
    return reduced, features.heaviest_terms(sparse.csr_array(weights * kept), vocabulary, _KEYWORDS)


def _categories(places: Sequence[Place]) -> tuple[sparse.csr_array, list[str]]:
    """Which place has which category, and the categories' names. Width and case make no difference."""
    names = sorted({name for place in places for name in place.categories}, reverse=True)
    spelling = {fold(name): name for name in names}
    merged = {name: spelling[fold(name)] for name in names}
    return features.count_terms([list({merged[name] for name in place.categories}) for place in places])


def _area_rows(places: Sequence[Place]) -> dict[str, slice]:
    rows, start = {}, 0
    for name, members in groupby(place.area for place in places):
        rows[name] = slice(start, start + sum(1 for _ in members))
        start = rows[name].stop
    return rows


def _x(places: Instances, budget_directions: Floats) -> Floats:
    blocks = [places.text, CATEGORY_WEIGHT * places.categories, BUDGET_WEIGHT * budget_directions]
    x = np.hstack(blocks) / math.hypot(1, CATEGORY_WEIGHT, BUDGET_WEIGHT)
    return np.column_stack([np.sqrt(np.maximum(1 - np.einsum("ij,ij->i", x, x), 0)), x])


def _borrow(local: Instances, whole_clusters: Instances, missing: np.ndarray) -> None:
    """Where an area has no member of a cluster, the cluster's centre over all areas stands in."""
    rows = missing - len(whole_clusters.text)  # the clusters are the last points
    local.text[rows] = whole_clusters.text[missing]
    local.categories[rows] = whole_clusters.categories[missing]
    local.percentile[rows] = whole_clusters.percentile[missing]
