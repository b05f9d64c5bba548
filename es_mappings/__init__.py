"""Index settings and mappings, shipped as `cluster_label.es_mappings`."""
