"""Search with labelled facets, the topics of a file, and ranking by example. docs/python.md has examples."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cluster_label.engine import Engine, connect, delete_index, list_indices
    from cluster_label.errors import ClusterLabelError
    from cluster_label.facets import (
        Cluster,
        Documents,
        FacetOptions,
        Facets,
        FieldMapping,
        Notice,
        Range,
        Suggestion,
        cluster_texts,
        search_with_clusters,
    )
    from cluster_label.files import ReadOptions, read_documents
    from cluster_label.ranking import Items, Restaurants
    from cluster_label.topics import SavedTopics, Topics, apply_topics, find_topics, load_topics

__all__ = [
    "Cluster",
    "ClusterLabelError",
    "Documents",
    "Engine",
    "FacetOptions",
    "Facets",
    "FieldMapping",
    "Items",
    "Notice",
    "Range",
    "ReadOptions",
    "Restaurants",
    "SavedTopics",
    "Suggestion",
    "Topics",
    "apply_topics",
    "cluster_texts",
    "connect",
    "delete_index",
    "find_topics",
    "list_indices",
    "load_topics",
    "read_documents",
    "search_with_clusters",
]


def __getattr__(name: str) -> Any:
    """Import on first use, lightest package first, so that `--help` does not wait for NumPy and Sudachi."""
    if name in __all__:
        for package in ("errors", "engine", "files", "facets", "ranking", "topics"):
            if hasattr(module := import_module(f"{__name__}.{package}"), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
