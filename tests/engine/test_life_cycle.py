import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from cluster_label.engine import (
    ManifestCache,
    NotOursError,
    builders,
    check_generation,
    delete_index,
    generation,
    list_indices,
    read_manifest,
)
from cluster_label.engine.manifest import MANIFEST_ID
from cluster_label.errors import ConflictError, InputError, NotFoundError, UnavailableError


def test_an_index_is_built_listed_replaced_and_deleted(workshop, monkeypatch):
    monkeypatch.setattr(generation, "MERGE_WAIT_SECONDS", None)
    engine, name = workshop.engine, workshop.name
    many = sorted(f"id {n}" for n in range(4500))
    data = {"z": [1.5, None], "": {"a.b": "京都"}}
    assert workshop.build(many, data, overwrite=False) == 4500
    assert workshop.ids() == many
    assert engine.request("GET", name, "_count")["count"] == 4500
    assert engine.request("GET", name, "_stats")["_all"]["primaries"]["segments"]["count"] == 1
    manifest = read_manifest(engine, name, "documents")
    assert (manifest.data, manifest.dictionary, manifest.format) == (data, "test", 2)
    assert [(i.kind, i.count) for i in list_indices(engine) if i.name == name] == [("documents", 4500)]
    with pytest.raises(InputError, match="holds documents, not restaurants"):
        read_manifest(engine, name, "restaurants")

    with pytest.raises(ConflictError, match="option `replace`"):
        workshop.build(["new"], overwrite=False)
    with pytest.raises(InputError, match="no records"):
        workshop.build([])
    assert workshop.indices() == [manifest.generation]

    assert workshop.build(["new"]) == 1
    assert (workshop.ids(), len(workshop.indices())) == (["new"], 1)
    delete_index(engine, name)
    assert workshop.indices() == []
    with pytest.raises(NotFoundError):
        delete_index(engine, name)


def test_a_newer_format_is_refused(workshop, monkeypatch):
    monkeypatch.setattr(generation, "FORMAT", 99)
    workshop.build(["a"])
    with pytest.raises(InputError, match="Upgrade"):
        read_manifest(workshop.engine, workshop.name)


@pytest.mark.parametrize("name", ["", "Docs", "a b", "a*", "a,b", "_all", "-a", ".a", "a:b", "あ" * 70])
def test_writes_take_one_plain_name(proxy, workshop, name):
    workshop = workshop.through(proxy)
    workshop.name = name
    for write in (lambda: workshop.build(["a"]), lambda: delete_index(workshop.engine, name)):
        with pytest.raises(InputError, match="cannot name an index"):
            write()
    assert proxy.paths == []


@pytest.mark.parametrize("id", [MANIFEST_ID, "", "あ" * 171, "\ud800"])
def test_unusable_ids_are_refused(workshop, id):
    with pytest.raises(InputError, match="The id"):
        workshop.build([id])
    assert workshop.indices() == []


def test_foreign_indices_and_aliases_are_never_replaced_or_deleted(workshop):
    engine, name = workshop.engine, workshop.name
    look_alike = f"{name}-20200101t000000-0123abcd"
    engine.request("PUT", f"{name}-plain", body={"aliases": {f"{name}-one": {}, f"{name}-two": {}}})
    engine.request("PUT", look_alike, body={"aliases": {f"{name}-two": {}}})
    engine.request("PUT", f"{name}-20200101t000000-4567abcd")
    before = workshop.indices()
    for foreign in ("plain", "one", "two"):
        workshop.name = f"{name}-{foreign}"
        with pytest.raises(NotOursError):
            read_manifest(engine, workshop.name)
        for write in (lambda: workshop.build(["a"]), lambda: delete_index(engine, workshop.name)):
            with pytest.raises(ConflictError, match="not built by cluster-label"):
                write()
    workshop.name = name
    assert not [info for info in list_indices(engine) if info.name.startswith(name)]
    workshop.build(["a"])
    delete_index(engine, name)
    assert workshop.indices() == before


def test_a_foreign_index_made_during_a_run_is_left_alone(workshop):
    with pytest.raises(ConflictError), workshop.start() as run:
        run.write([("ours", {})])
        workshop.engine.request("PUT", workshop.name, "_doc", "theirs", params={"refresh": True}, body={})
        run.publish({})
    assert (workshop.indices(), workshop.ids()) == ([workshop.name], ["theirs"])


def test_a_users_own_alias_follows_a_replacement(workshop):
    workshop.build(["a"])
    theirs = {"alias": f"{workshop.name}-view", "filter": {"term": {"number": 1}}}
    add = {"add": {"index": workshop.indices()[0], **theirs}}
    workshop.engine.request("POST", "_aliases", body={"actions": [add]})
    workshop.build(["b", "c"])
    assert [hit["_id"] for hit in workshop.engine.search(theirs["alias"], {})["hits"]["hits"]] == ["c"]
    assert len(workshop.indices()) == 1


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("is_replacing", [False, True])
def test_of_two_runs_that_publish_at_once_one_whole_result_wins(workshop, monkeypatch, exists, is_replacing):
    if exists:
        workshop.build(["old"])
    base = read_manifest(workshop.engine, workshop.name) if exists and not is_replacing else None
    both_have_looked, waited = threading.Barrier(2, timeout=60), set()
    request = workshop.engine.request

    def swap_together(method, *path, **options):
        if path == ("_aliases",) and threading.get_ident() not in waited:
            waited.add(threading.get_ident())
            both_have_looked.wait()
        return request(method, *path, **options)

    monkeypatch.setattr(workshop.engine, "request", swap_together)
    inputs = [["a1", "a2"], ["b1", "b2", "b3"]]
    with ThreadPoolExecutor(2) as pool:
        attempts = [pool.submit(workshop.build, ids, overwrite=is_replacing, base=base) for ids in inputs]
    winners = [ids for ids, attempt in zip(inputs, attempts, strict=True) if attempt.exception() is None]
    assert all(isinstance(attempt.exception(), ConflictError | None) for attempt in attempts)
    assert len(winners) == (2 if is_replacing else 1)
    assert workshop.ids() in winners
    assert len(workshop.indices()) == 1


def test_a_rebuild_does_not_undo_a_replacement_or_a_deletion(workshop):
    workshop.build(["old"])
    for interfere, left in (
        (lambda: workshop.build(["newer"]), 1),
        (lambda: delete_index(workshop.engine, workshop.name), 0),
    ):
        base = read_manifest(workshop.engine, workshop.name)
        with (
            pytest.raises(ConflictError, match="Another run"),
            workshop.start(base=base) as rebuild,
        ):
            interfere()
            rebuild.write([("appended", {})])
            rebuild.publish({})
        assert len(workshop.indices()) == left


def test_a_run_on_another_machine_is_cleared_only_when_its_heartbeat_stops(workshop, monkeypatch):
    def signature(index):
        return workshop.engine.request("GET", index)[index]["mappings"]["_meta"]["cluster_label"]

    monkeypatch.setattr(builders, "HEARTBEAT_SECONDS", 0.05)
    with workshop.start() as run:
        first = signature(run.index)["heartbeat"]
        deadline = time.monotonic() + 30
        while signature(run.index)["heartbeat"] == first:
            assert time.monotonic() < deadline
    monkeypatch.undo()

    with pytest.raises(ConflictError, match="deleted meanwhile"), workshop.start() as run:
        for age, survives in ((60, True), (builders.DEAD_AFTER_SECONDS + 60, False)):
            elsewhere = {**signature(run.index), "machine": "another", "heartbeat": time.time() - age}
            workshop.engine.request(
                "PUT", run.index, "_mapping", body={"_meta": {"cluster_label": elsewhere}}
            )
            workshop.build(["a"])
            assert (run.index in workshop.indices()) == survives
        run.write([("late", {})])  # as from a laptop that has woken up
    assert (workshop.ids(), len(workshop.indices())) == (["a"], 1)


def test_the_cache_asks_only_when_stale(workshop, proxy, monkeypatch):
    monkeypatch.setattr("cluster_label.engine.cache.RECHECK_SECONDS", 3600)
    monkeypatch.setattr(generation, "expire", lambda name: None)  # as if another process were the builder
    engine, cache = workshop.through(proxy).engine, ManifestCache("documents", lambda m: m.data["word"])

    def search(manifest, word):
        check_generation(engine, manifest, engine.search(manifest.name, {})["hits"]["hits"])
        return word

    def demand_third(manifest, word):
        if word != "third":
            raise NotFoundError(word)
        return word

    workshop.build(["a"], {"word": "first"})
    assert cache.run(engine, workshop.name, search) == "first"
    proxy.paths.clear()
    assert cache.run(engine, workshop.name, search) == "first"
    assert proxy.paths == [f"/{workshop.name}/_search"]
    workshop.build(["a"], {"word": "second"})
    assert cache.run(engine, workshop.name, search) == "second"
    with pytest.raises(NotFoundError, match="second"):
        cache.run(engine, workshop.name, demand_third)
    workshop.build(["a"], {"word": "third"})
    assert cache.run(engine, workshop.name, demand_third) == "third"


def test_a_count_that_the_engine_did_not_acknowledge_is_not_published(workshop):
    workshop.build(["old"])
    with pytest.raises(UnavailableError, match="not published"), workshop.start() as run:
        run.write([("a", {}), ("b", {})])
        workshop.engine.request("DELETE", run.index, "_doc", "b")
        run.publish({})
    assert workshop.ids() == ["old"]


def test_a_swap_whose_answer_is_lost_is_reported_as_done(workshop, proxy):
    workshop.build(["old"])
    proxy.on_other = lambda path, answer: None if path == "/_aliases" else answer
    assert workshop.through(proxy).build(["new"], base=read_manifest(workshop.engine, workshop.name)) == 1
    assert (workshop.ids(), len(workshop.indices())) == (["new"], 1)
