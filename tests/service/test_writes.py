"""The routes of --allow-writes, through Elastic's own client where it can make the request."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import uvicorn
from elasticsearch import BadRequestError, ConflictError, Elasticsearch, NotFoundError, helpers

from cluster_label import Documents
from cluster_label.documents.stored import IndexData
from cluster_label.engine import fence, live, read_manifest
from cluster_label.service.app import create_app
from cluster_label.service.settings import Settings


@pytest.fixture(scope="module")
def official(engine):
    server = uvicorn.Server(
        uvicorn.Config(create_app(engine, Settings(allow_writes=True)), log_level="error")
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        with Elasticsearch(f"http://127.0.0.1:{listener.getsockname()[1]}", request_timeout=120) as client:
            yield client
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def writing(engine, client_for):
    return client_for(engine, allow_writes=True)


@pytest.fixture
def documents(engine, index_name):
    documents = Documents(engine, index_name)
    documents.index([{"id": "first", "title": "ダム", "body": "ダムの放流", "price": 900}])
    return documents


def found(documents, query, **options):
    return {hit.id for hit in documents.search(query, **options).hits}


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_official_client_writes_reads_updates_and_deletes(official, documents):
    it = {"index": documents.name, "id": "寺/1 ?"}
    record = {"title": "清水寺", "body": "京都の寺院", "id": 7, "shop": {"city": "京都", "open": 9}}
    assert official.index(**it, document=record, refresh=True)["result"] == "created"
    assert found(documents, "寺院") == {it["id"]}
    assert official.get(**it)["_source"] == record and official.exists(**it)

    change = {"body": "奈良の大仏", "shop": {"city": "奈良"}}
    assert official.update(**it, doc=change, refresh="wait_for")["result"] == "updated"
    assert official.update(**it, doc=change)["result"] == "noop"
    assert official.get(**it)["_source"] == {**record, **change, "shop": {"city": "奈良", "open": 9}}
    assert (found(documents, "寺院"), found(documents, "大仏 清水寺")) == (set(), {it["id"]})
    with pytest.raises(ConflictError):
        official.create(**it, document=record)

    assert official.delete(**it, refresh=True)["result"] == "deleted"
    assert found(documents, "大仏") == set() and not official.exists(**it)
    for call in (official.get, official.delete, lambda **it: official.update(**it, doc=change)):
        with pytest.raises(NotFoundError):
            call(**it)
    new_id = official.index(index=documents.name, document={"本文": "琵琶湖の水質"})["_id"]
    eventually(lambda: found(documents, "琵琶湖") == {new_id})


def test_a_version_matches_only_the_state_that_was_read(official, documents):
    it = {"index": documents.name, "id": "first"}

    def version(answer):
        return {"if_seq_no": answer["_seq_no"], "if_primary_term": answer["_primary_term"]}

    built = version(official.get(**it))
    written = version(official.index(**it, document={"body": "二版"}, **built))
    with pytest.raises(ConflictError):
        official.update(**it, doc={"body": "古い"}, **built)
    documents.reindex()  # it is once more the first write of its generation
    assert official.get(**it)["_seq_no"] == built["if_seq_no"]
    for stale in (built, written):
        with pytest.raises(ConflictError):
            official.delete(**it, **stale)
    assert official.delete(**it, **version(official.get(**it)))["result"] == "deleted"


def test_bulk_keeps_the_order_and_fails_item_by_item(official, documents, foreign, engine):
    def action(verb, id, index=documents.name, **rest):
        return {"_op_type": verb, "_index": index, "_id": id, **rest}

    actions = [
        action("index", 1, _source={"body": "一", "price": "1,200"}),
        action("update", 1, doc={"title": "改題"}),
        action("index", "dear", _source={"body": "二", "price": "時価"}),
        action("update", "new", doc={"body": "三"}, doc_as_upsert=True),
        action("update", "absent", doc={"body": "四"}),
        action("delete", "first"),
        action("create", "first", _source={"body": "五"}),
        action("update", 1, script={"source": "ctx._source.price++"}),
        action("delete", "_cluster_label_manifest"),
        action("delete", "f0", foreign),
        action("index", "x", f"{documents.name}-absent", _source={"body": "六"}),
    ]
    results = helpers.streaming_bulk(official, actions, raise_on_error=False, refresh=True)
    items = [next(iter(item.values())) for _, item in results]
    assert [item["status"] for item in items] == [201, 200, 400, 201, 404, 200, 201, 400, 400, 400, 404]
    assert "'price'" in items[2]["error"]["reason"] and "時価" in items[2]["error"]["reason"]
    assert documents.live.get_many(["1"]) == {"1": {"title": "改題", "body": "一", "price": 1200}}
    assert found(documents, "") == {"1", "new", "first"}
    assert engine.request("GET", foreign, "_doc", "f0")["found"]


def test_statistics_follow_an_index_that_grows_by_live_writes(official, documents, engine):
    actions = ({"_id": n, "body": f"第{n}号の水力発電"} for n in range(300))
    assert helpers.bulk(official, actions, index=documents.name, chunk_size=100) == (300, [])
    eventually(lambda: IndexData.of(read_manifest(engine, documents.name)).statistics.documents >= 301 / 1.2)


def test_updates_at_once_all_take_effect(official, documents):
    def update(number):
        return official.update(index=documents.name, id="first", doc={f"field{number}": number})["result"]

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(update, range(6))) == ["updated"] * 6
    documents.reindex()
    assert found(documents, "", filters={f"field{n}": n for n in range(6)}) == {"first"}


def test_a_write_that_a_rebuild_holds_up_too_long_gets_a_status_to_retry(writing, documents, monkeypatch):
    monkeypatch.setattr(live, "WRITE_PATIENCE", 0)
    closed, statuses = fence.closed, []

    @contextmanager
    def write_while_closed(*arguments):
        with closed(*arguments):
            statuses.append(writing.put(f"/{documents.name}/_doc/late", json={"body": "遅い"}).status_code)
            yield

    monkeypatch.setattr(fence, "closed", write_while_closed)
    assert documents.reindex() == 1 and statuses == [503]


def test_bad_requests_are_named_and_change_nothing(writing, official, documents, client):
    name, record = documents.name, b'{"body": "x"}'
    for path, body, cause in (
        ("_doc/1", b"[1]", "JSON object"),
        ("_doc/1", b'{"body": ', "not JSON"),
        ("_doc/1", b'{"body": {"a": 1}}', "'body'"),
        ("_doc/1", b'{"body": "x", "deep": %b}' % (b"[" * 300 + b"]" * 300), "cannot be stored"),
        ("_doc/1", '{"a": "一つ目の文章です", "b": "二つ目の文章です"}'.encode(), "Name it `body`"),
        ("_doc/1?routing=a", record, "routing"),
        ("_doc/1?if_seq_no=0", record, "if_primary_term"),
        ("_doc/1?refresh=soon", record, "refresh"),
        ("_doc/" + "x" * 513, record, "512 bytes"),
        ("_update/first", record, "doc"),
        ("_bulk", b"", "no actions"),
        ("_bulk", b'{"index": {}}\n%b\n{"index": {"pipeline": "p"}}\n%b\n' % (record, record), "Line 3"),
        ("_bulk", b'{"delete": {"_id": "first"}}\n{"index": {}}\n', "no record"),
    ):
        response = writing.post(f"/{name}/{path}", content=body)
        assert response.status_code == 400 and cause in response.json()["error"]["reason"], path
    with pytest.raises(BadRequestError, match="not built by"):
        official.index(index=f"{name}*", id="1", document={"body": "x"})
    assert writing.get(f"/{name}/_doc/_cluster_label_manifest").status_code == 404
    assert client.delete(f"/{name}/_doc/first").status_code == 405
    assert documents.reindex() == 1
