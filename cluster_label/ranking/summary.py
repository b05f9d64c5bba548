"""From an area's points to the figures that describe it."""

import numpy as np
from scipy import sparse

from cluster_label.ranking import points
from cluster_label.ranking.layout import Floats

_SPECIALITIES, _SPECIALITY_LIFT = 8, 1.25
_HISTOGRAM_BINS = 16


def expected_budget(weights: Floats, budgets: Floats) -> float | None:
    known = np.isfinite(budgets)
    if not known.any():
        return None
    return _rounded(np.exp(np.average(np.log(budgets[known]), weights=weights[known])))


def specialities(has_category: sparse.csr_array, frequency_overall: Floats) -> list[int]:
    """The columns that are clearly more frequent here, by their share of the divergence from overall."""
    here = points.category_frequency(has_category)
    lift = here / frequency_overall
    columns = np.flatnonzero((lift >= _SPECIALITY_LIFT) & (has_category.sum(axis=0) >= 2))
    order = np.argsort(-here[columns] * np.log(lift[columns]), kind="stable")
    return list(columns[order[:_SPECIALITIES]])


def histogram_edges(budgets: Floats) -> list[float]:
    if np.isnan(budgets).all():
        return []
    edges = np.geomspace(np.nanmin(budgets) * 0.95, np.nanmax(budgets) * 1.05, _HISTOGRAM_BINS + 1)
    return sorted(set(map(_rounded, edges)))


def histogram(budgets: Floats, edges: list[float]) -> list[dict[str, float]]:
    if np.isnan(budgets).all():
        return []
    counts, _ = np.histogram(budgets[np.isfinite(budgets)], edges)
    bins = zip(edges, edges[1:], counts.tolist(), strict=False)
    return [{"from": low, "to": high, "count": count} for low, high, count in bins]


def _rounded(amount: float) -> float:
    return float(f"{amount:.3g}")
