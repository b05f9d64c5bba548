"""Labelled facets and ranking by example on Elasticsearch and OpenSearch."""
