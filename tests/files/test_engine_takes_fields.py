import pytest

from cluster_label.engine import load_mapping
from cluster_label.files import read_documents

ODD_NAMES = [
    "",
    " ",
    ".",
    ".a",
    "a..b",
    "a. .b",
    "No.",
    "_id",
    "_source",
    "_routing",
    "title.en",
    "x" * 60_000,
]


@pytest.mark.parametrize("value", [1, {"": [float("nan"), 10**30, "\ud800"]}], ids=["number", "object"])
def test_odd_names_and_values_cost_no_document(engine, index_name, value):
    engine.request("PUT", index_name, body=load_mapping("documents"))
    extras = dict.fromkeys([*ODD_NAMES, "cluster_label", "cluster_label.words"], value)
    [record] = read_documents([{"id": "1", "body": "本文", **extras}])
    engine.request("PUT", index_name, "_doc", record.id, body=record.fields)
    assert len(engine.request("GET", index_name, "_doc", "1")["_source"]) == len(extras) + 2
