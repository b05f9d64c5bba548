"""The first write to a document index of format 1."""

from concurrent.futures import ThreadPoolExecutor

from cluster_label import Documents
from cluster_label.engine import index_info, scan
from cluster_label.engine.operations import Write


def stored(engine, name):
    return {hit["_id"]: hit["_source"] for hit in scan(engine, name)}


def test_the_first_writes_migrate_it_and_lose_nothing(engine, index_name, format_1):
    format_1("documents")
    documents, before = Documents(engine, index_name), stored(engine, index_name)
    gone = next(iter(before))
    assert documents.live.get(gone)["_source"] == before[gone] and index_info(engine, index_name).format == 1
    writes = [
        lambda: documents.index([{"id": "appended", "body": "満濃池"}], append=True),
        lambda: documents.live.write([Write("index", "put", {"body": "満濃池"})], refresh="true"),
        lambda: documents.delete(gone),
    ]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda write: write(), writes))
    del before[gone]
    new = {"title": "", "body": "満濃池"}
    assert stored(engine, index_name) == {**before, "appended": new, "put": new}
    info = index_info(engine, index_name)
    assert (info.format, info.unanalysed) == (2, 0)


def test_rows_without_ids_do_not_double_and_types_stay(engine, index_name, format_1):
    format_1("documents")
    documents, count = Documents(engine, index_name), index_info(engine, index_name).count
    rows = [
        {"title": "一月の投書", "body": "駐車場が少ない。", "section": "投書"},
        {"title": "二月の投書", "body": "バスを増やしてほしい。"},
    ]
    assert documents.index(rows, append=True) == documents.reindex() == count
    assert documents.index([*rows, {"body": "新しい投書", "price": "800"}], append=True) == count + 1
    assert documents.search("", filters={"price": "800"}).hits[0].source["price"] == "800"
