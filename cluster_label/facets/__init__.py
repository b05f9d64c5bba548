"""Facets: a search's hits in clusters, each labelled by the phrase that finds it again."""

from cluster_label.documents.filters import Range
from cluster_label.facets.corpus.capabilities import text_fields
from cluster_label.facets.corpus.mapping import FieldMapping
from cluster_label.facets.documents import Documents
from cluster_label.facets.options import FacetOptions
from cluster_label.facets.results import Cluster, Facets, Hit, Label, Notice
from cluster_label.facets.search import search_with_clusters
from cluster_label.facets.suggesting import Suggestion
from cluster_label.facets.texts import cluster_texts

__all__ = [
    "Cluster",
    "Documents",
    "FacetOptions",
    "Facets",
    "FieldMapping",
    "Hit",
    "Label",
    "Notice",
    "Range",
    "Suggestion",
    "cluster_texts",
    "search_with_clusters",
    "text_fields",
]
