"""Vectors come back as they were stored, and score by their dot product, on either engine."""

import numpy as np
from pytest import approx

from cluster_label.engine.vectors import VectorField


def test_vectors_of_any_length_are_read_back_and_scored(engine, index_name):
    field = VectorField("vector", is_packed=engine.is_opensearch)
    vectors = np.array([[1, -0.5, 0.001], [0, 0, 0], [-100, 100, 3], [0.002, 0, -0.001]], np.float32)
    mapping = field.mapping({"type": "dense_vector", "index": False}, dimensions=3)
    engine.request("PUT", index_name, body={"mappings": {"properties": {"vector": mapping}}})
    try:
        for id, vector in enumerate(vectors):
            stored = np.asarray(field.encode(vector)).tolist()
            engine.request("PUT", index_name, "_doc", str(id), body={"vector": stored})
        engine.request("POST", index_name, "_refresh")
        query = field.dot_product({"match_all": {}}, [1, -1, 0.1234], offset=200)
        hits = engine.search(index_name, {"query": query, "docvalue_fields": ["vector"]})["hits"]["hits"]
    finally:
        engine.request("DELETE", index_name)
    assert [hit["_id"] for hit in hits] == ["0", "3", "1", "2"]
    assert [hit["_score"] for hit in hits] == approx([201.5001, 200.0019, 200, 0.3702], abs=2e-4)
    for read, given in zip(field.read(hits, 3), vectors[[0, 3, 1, 2]], strict=True):
        assert read == approx(given, abs=float(np.abs(given).max()) / 60_000)
