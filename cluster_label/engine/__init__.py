"""The search engine: the connection, and the life cycle of an index. Writers start at live.py."""

from cluster_label.engine.cache import ManifestCache
from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import EngineError, NotOursError
from cluster_label.engine.fields import field_filter, field_terms
from cluster_label.engine.generation import Generation, new_generation
from cluster_label.engine.indices import IndexInfo, delete_index, index_info, list_indices
from cluster_label.engine.manifest import (
    GenerationChanged,
    Manifest,
    check_generation,
    load_mapping,
    read_manifest,
)
from cluster_label.engine.names import check_expression
from cluster_label.engine.scan import scan
from cluster_label.engine.settings import connect

__all__ = [
    "Engine",
    "EngineError",
    "Generation",
    "GenerationChanged",
    "IndexInfo",
    "Manifest",
    "ManifestCache",
    "NotOursError",
    "check_expression",
    "check_generation",
    "connect",
    "delete_index",
    "field_filter",
    "field_terms",
    "index_info",
    "list_indices",
    "load_mapping",
    "new_generation",
    "read_manifest",
    "scan",
]
