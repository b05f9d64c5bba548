"""Writes in place, and what a rebuild does with those that come while it runs."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cluster_label import Documents, Restaurants, connect, delete_index, list_indices
from cluster_label.engine import Generation, builders, bulk, fence, follower, index_info, read_manifest, scan
from cluster_label.engine.operations import Write
from cluster_label.errors import ClusterLabelError, ConflictError, InputError, NotFoundError


def rows(prefix, count):
    return [{"id": f"{prefix}{n}", "body": f"ダムの放流 {n}", "n": n} for n in range(count)]


def stored(documents):
    documents.engine.request("POST", documents.name, "_refresh")
    return {hit["_id"]: hit["_source"]["body"] for hit in scan(documents.engine, documents.name)}


def put(documents, id, body, **fields):
    (outcome,) = documents.live.write([Write("index", id, {"body": body, **fields})])
    assert isinstance(outcome, dict), outcome


@pytest.fixture
def documents(engine, index_name):
    documents = Documents(engine, index_name)
    documents.index(rows("old", 20))
    return documents


@pytest.fixture
def before(monkeypatch):
    """Run `action` once, just before the next call of a function."""

    def patch(owner, name, action):
        real, actions = getattr(owner, name), [action]

        def patched(*arguments, **options):
            while actions:
                actions.pop()()
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, patched)

    return patch


def test_a_write_is_one_request(documents, proxy, monkeypatch):
    monkeypatch.setattr("cluster_label.engine.cache.RECHECK_SECONDS", 3600)
    through = Documents(connect(proxy.url), documents.name)
    put(through, "a", "一", n=1)
    proxy.paths.clear()
    put(through, "b", "二", n=2)
    assert len(proxy.paths) == 1
    through.delete("old0")
    info = index_info(documents.engine, documents.name)
    assert (info.count, info.changed) == (21, 3)


def test_appends_at_once_all_succeed_even_on_a_new_name(engine, workshop):
    documents = Documents(engine, workshop.name)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda prefix: documents.index(rows(prefix, 5), append=True), "abcd"))
    assert (len(stored(documents)), len(workshop.indices())) == (20, 1)


@pytest.mark.parametrize("shards", [1, 3])
def test_a_rebuild_carries_over_additions_changes_and_deletions(
    engine, index_name, before, monkeypatch, shards
):
    monkeypatch.setattr(follower, "ALWAYS_READ", 0)
    documents = Documents(engine, index_name)
    documents.index(rows("old", 200), shards=shards)
    expected = stored(documents)

    def change(early):
        def action():
            new, changed, gone = f"new{early}", f"old{early}", f"old{early + 40}"
            put(documents, new, "水力発電", **{f"n.{early}": early})
            put(documents, changed, "水力発電")
            documents.live.write([Write("delete", gone)])
            expected.update({new: "水力発電", changed: "水力発電"})
            del expected[gone]

        return action

    before(Generation, "finish", change(1))
    before(fence, "closed", change(2))
    assert documents.reindex() == 200
    assert stored(documents) == expected
    assert documents.search("発電").total == 4 and documents.search("", filters={"n.2": 2}).total == 1
    assert engine.search(index_name, {})["_shards"]["total"] == shards


def test_no_acknowledged_write_is_lost_while_rebuilds_run(documents):
    finished, expected = threading.Event(), stored(documents)

    def write(writer):
        for turn in itertools.takewhile(lambda _: not finished.wait(0.01), itertools.count()):
            id = f"{writer}{turn % 7}"
            if turn % 3 == 2 and id in expected:
                assert documents.live.write([Write("delete", id)])[0]["result"] == "deleted"
                del expected[id]
            else:
                assert (documents.live.get(id) or {}).get("_source", {}).get("body") == expected.get(id)
                put(documents, id, body := f"ダムの点検 {turn}")
                expected[id] = body
            if writer == "a":
                assert documents.search("放流").total == 20

    with ThreadPoolExecutor(3) as pool:
        writers = [pool.submit(write, name) for name in "abc"]
        try:
            for _ in range(3):
                documents.reindex()
        finally:
            finished.set()
    assert [writer.exception() for writer in writers] == [None] * 3
    assert stored(documents) == expected


def test_a_writer_reopens_an_index_that_a_killed_rebuild_had_closed(documents, workshop, proxy, run_cli):
    blocked, killed = threading.Event(), threading.Event()

    def stall(path, answer):
        if "_block" in path:
            blocked.set()
            killed.wait()
        return answer

    proxy.on_other = stall
    with run_cli("reindex", "--index", documents.name, url=proxy.url, wait=False) as process:
        assert blocked.wait(120)
        process.kill()
    killed.set()
    put(documents, "after", "水力発電")
    assert (len(stored(documents)), len(workshop.indices())) == (21, 1)


def test_a_stalled_rebuild_cannot_publish_over_writes_that_gave_up_on_it(documents, before, monkeypatch):
    def give_up_on_it():
        monkeypatch.setattr(builders, "STALLED_AFTER_SECONDS", 0)
        monkeypatch.setattr(builders, "drop_unfinished", lambda *_: None)  # the lock alone must stop it
        put(documents, "late", "水力発電")

    base = read_manifest(documents.engine, documents.name)
    before(Generation, "swap", give_up_on_it)
    with pytest.raises(ClusterLabelError):
        documents.live.rebuild(base)
    put(documents, "later", "水力発電")
    assert {"late", "later"} < stored(documents).keys()


def test_a_users_own_write_block_is_respected(documents):
    documents.engine.request("PUT", documents.name, "_settings", body={"index.blocks.write": True})
    with pytest.raises(ClusterLabelError, match="blocked"):
        put(documents, "a", "一")


@pytest.mark.parametrize("is_deletion", [False, True])
def test_a_run_that_dies_says_so_and_a_second_completes_it(documents, proxy, monkeypatch, is_deletion):
    monkeypatch.setattr(bulk, "BATCH_ACTIONS", 4)
    monkeypatch.setattr(bulk, "CONCURRENT_BATCHES", 1)
    monkeypatch.setattr(bulk, "UNREACHABLE_ATTEMPTS", 0)
    calls = itertools.count()
    proxy.on_bulk = lambda body, forward: forward(body) if next(calls) < 2 else None

    def run(on):
        ids = [row["id"] for row in rows("old", 10)]
        return on.delete(ids) if is_deletion else on.index(rows("new", 10), append=True)

    with pytest.raises(
        ClusterLabelError, match=r"at least 8 of 10 records done\. Running it again completes"
    ):
        run(Documents(connect(proxy.url), documents.name))
    assert index_info(documents.engine, documents.name).unfinished_runs == 1
    assert run(documents) == (10 if is_deletion else 30)
    assert index_info(documents.engine, documents.name).unfinished_runs == 0


def test_an_append_goes_on_in_the_generation_that_replaces_its_own(documents, proxy, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH_ACTIONS", 4)
    monkeypatch.setattr(bulk, "CONCURRENT_BATCHES", 1)
    calls = itertools.count()

    def rebuild_midway(body, forward):
        if next(calls) == 1:
            documents.reindex()
        return forward(body)

    proxy.on_bulk = rebuild_midway
    assert Documents(connect(proxy.url), documents.name).index(rows("new", 10), append=True) == 30


def test_acknowledged_writes_outlive_a_kill_of_the_engine(engine_process, documents):
    put(documents, "acknowledged", "水力発電")
    engine_process.kill()
    engine_process.start()
    put(documents, "after", "水力発電")
    assert len(stored(documents)) == 22


def test_what_was_written_straight_to_the_engine_is_reported_and_taken_in(documents, run_cli):
    engine, name = documents.engine, documents.name
    strays = {
        "a": {"title": 7, "body": "ダムの水力発電", "kw": 5},
        "b": {"本文": "水力発電の仕組み"},
        "c": {},
    }
    for id, source in strays.items():
        engine.request("PUT", name, "_doc", id, body=source)
    engine.request("POST", name, "_update", "old0", params={"refresh": True}, body={"doc": {"n": 99}})
    assert documents.search("").total == 23
    assert [(info.count, info.unanalysed) for info in list_indices(engine) if info.name == name] == [(23, 4)]
    assert "4 written straight to the engine" in run_cli("indices", url=engine.url).stdout
    assert documents.reindex() == 23
    assert index_info(engine, name).unanalysed == 0
    assert {hit.id for hit in documents.search("発電").hits} == {"a", "b"}
    assert (
        documents.search("", filters={"kw": 5}).total
        == documents.search("放流", filters={"n": 99}).total
        == 1
    )


def test_kinds_are_never_crossed(documents):
    restaurants = Restaurants(documents.engine, f"{documents.name}-r")
    places = [{"id": n, "name": f"店{n}", "area": "京都", "genre": "寿司"} for n in range(3)]
    restaurants.index(places)
    for mode in ("replace", "append"):
        with pytest.raises((ConflictError, InputError), match="holds restaurants, not documents"):
            Documents(documents.engine, restaurants.name).index(rows("a", 1), **{mode: True})
        with pytest.raises((ConflictError, InputError), match="holds documents, not"):
            Restaurants(documents.engine, documents.name).index(places, **{mode: True})


def test_a_users_own_alias_on_our_index_is_ours(documents):
    engine, alias = documents.engine, Documents(documents.engine, f"{documents.name}-view")
    low = Documents(engine, f"{documents.name}-low")
    generation = read_manifest(engine, documents.name).generation
    engine.request("PUT", generation, "_alias", alias.name)
    engine.request("PUT", generation, "_alias", low.name, body={"filter": {"range": {"n": {"lt": 5}}}})
    assert (alias.search("").total, low.search("ダム").total) == (20, 5)
    alias.index(rows("new", 1), append=True)
    assert low.reindex() == alias.search("ダム").total == 21
    for write in (lambda: alias.index(rows("a", 1), replace=True), lambda: delete_index(engine, alias.name)):
        with pytest.raises(ConflictError, match="another name"):
            write()


def test_a_write_to_a_deleted_index_creates_nothing_and_touches_no_successor(documents, workshop):
    put(documents, "a", "一")
    documents.engine.request("DELETE", workshop.indices()[0])
    with pytest.raises(NotFoundError):
        put(documents, "b", "二")
    documents.engine.request("PUT", f"{documents.name}-theirs", body={"aliases": {documents.name: {}}})
    with pytest.raises(InputError, match="not built by"):
        put(documents, "b", "二")
    assert stored(documents) == {} and len(workshop.indices()) == 1


def test_facets_stay_consistent_when_hits_change_between_the_two_calls(engine, index_name, proxy):
    documents, topics = Documents(engine, index_name), ["水力発電", "洪水調節", "観光放流"]
    documents.index([{"id": f"{t}{n}", "body": f"ダムの{t}について"} for t in topics for n in range(4)])
    changes = [
        [Write("delete", f"水力発電{n}") for n in range(4)]
        + [Write("index", f"new{n}", {"body": "ダムの洪水調節について"}) for n in range(30)]
    ]

    def change_after_the_hits(path, answer):
        if changes and answer.get("hits", {}).get("hits"):
            documents.live.write(changes.pop(), refresh="true")
        return answer

    proxy.on_other = change_after_the_hits
    facets = Documents(connect(proxy.url), index_name).search("ダム")
    assert not changes and facets.to_json()["clusters"] == documents.search("ダム").to_json()["clusters"]
