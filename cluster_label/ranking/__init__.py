"""Ranking restaurants by example across areas, with relative aggregation points.

Indexing: places -> features -> points -> space -> indexing.
Ranking: lookup -> learning -> queries -> reasons.
"""

from cluster_label.ranking.areas import Area
from cluster_label.ranking.limits import DEFAULT_METHOD, METHODS, Method
from cluster_label.ranking.reasons import Reason
from cluster_label.ranking.restaurants import Restaurants
from cluster_label.ranking.results import Hit, IndexResult, Listing, Ranking
from cluster_label.ranking.stored import Restaurant

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "Area",
    "Hit",
    "IndexResult",
    "Listing",
    "Method",
    "Ranking",
    "Reason",
    "Restaurant",
    "Restaurants",
]
