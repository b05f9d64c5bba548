"""Ranking items by example across areas, with relative aggregation points.

Indexing: schema -> profiles -> attributes -> points -> fit -> indexing.
Ranking: lookup -> training -> queries -> tastes -> explaining.
"""

from cluster_label.ranking.areas import Area
from cluster_label.ranking.items import Items, Restaurants
from cluster_label.ranking.limits import DEFAULT_METHOD, METHODS, Method
from cluster_label.ranking.reasons import Reason
from cluster_label.ranking.results import Hit, IndexResult, Listing, Ranking
from cluster_label.ranking.schema import Schema
from cluster_label.ranking.stored import Item

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "Area",
    "Hit",
    "IndexResult",
    "Item",
    "Items",
    "Listing",
    "Method",
    "Ranking",
    "Reason",
    "Restaurants",
    "Schema",
]
