"""Clusters as people run them: with templates, with limits on settings, and with backups."""

import json

import pytest

from cluster_label import Documents, connect, delete_index, list_indices
from cluster_label.engine import EngineError, Generation, read_manifest
from cluster_label.errors import ConflictError, InputError

ROWS = [{"id": str(n), "body": "ダムの放流", "n": n} for n in range(3)]
MORE = [{"id": "more", "body": "ダムの水力発電", "kw": 5}]


def live_through_everything(documents):
    assert documents.index(ROWS) == 3
    assert documents.index(MORE, append=True) == documents.reindex() == documents.search("ダム").total == 4
    assert documents.name in [info.name for info in list_indices(documents.engine)]


@pytest.fixture
def template(engine, index_name):
    def put(pattern, **body):
        body = {"index_patterns": [pattern], "priority": 900, **body}
        engine.request("PUT", "_index_template", index_name, body=body)

    yield put
    engine.request("DELETE", "_index_template", index_name)


@pytest.mark.parametrize("suffix", ["", "-app-prod"])
def test_a_name_like_logs_works_beside_a_template_for_data_streams(engine, index_name, template, suffix):
    template(f"{index_name}-*-*", data_stream={})  # as Elasticsearch has for logs-*-*
    documents = Documents(engine, index_name + suffix)
    try:
        live_through_everything(documents)
    finally:
        delete_index(engine, documents.name)
    assert engine.request("GET", f"*{index_name}*", params={"expand_wildcards": "all"}) == {}


def test_a_templates_shards_replicas_and_alias_are_left_to_it(workshop, template):
    settings = {"number_of_shards": 2, "number_of_replicas": 0}
    template(f"{workshop.name}*", template={"settings": settings, "aliases": {f"{workshop.name}-all": {}}})
    live_through_everything(Documents(workshop.engine, workshop.name))
    (generation,) = workshop.indices()
    found = workshop.engine.request("GET", generation, "_settings")[generation]["settings"]["index"]
    assert {name: int(found[name]) for name in settings} == settings


def like_serverless(path, body):
    settings = ("number_of_shards", "replicas", "index.merge", '"500ms"', '"-1"')
    if any(api in path for api in ("_clone", "_forcemerge", "_cluster/health", "_stats")):
        return 410, "api_not_available_exception"
    return (400, "illegal_argument_exception") if any(name in body for name in settings) else None


def like_standby(path, body):
    request = json.loads(body) if body.startswith("{") and "replicas" in body else {}
    settings = request.get("settings", request)
    is_wrong = (
        "index.auto_expand_replicas" in settings or int(settings.get("index.number_of_replicas", 2)) != 2
    )
    return (400, "invalid_index_template_exception") if is_wrong else None


@pytest.mark.parametrize("rule", [like_serverless, like_standby])
def test_a_hosted_cluster_may_refuse_whatever_the_user_did_not_ask_for(index_name, proxy, rule):
    proxy.refuses = rule
    documents = Documents(connect(proxy.url), index_name)
    live_through_everything(documents)
    with pytest.raises(EngineError, match="refused by the proxy"):
        documents.reindex(replicas=1)
    assert documents.search("ダム").total == 4


@pytest.fixture
def backup(engine, index_name):
    """Snapshot the index, and return the function that restores it."""
    (node, *_) = engine.request("GET", "_nodes", "settings")["nodes"].values()
    if not (folders := node["settings"]["path"].get("repo")):
        pytest.skip("The engine has no path.repo.")
    location = f"{folders if isinstance(folders, str) else folders[0]}/{index_name}"
    snapshot, wait = ("_snapshot", index_name, "backup"), {"wait_for_completion": True}
    engine.request("PUT", *snapshot[:2], body={"type": "fs", "settings": {"location": location}})

    def take():
        engine.request(
            "PUT", *snapshot, params=wait, body={"indices": index_name, "include_global_state": False}
        )
        return lambda **body: engine.request("POST", *snapshot, "_restore", params=wait, body=body)

    yield take
    engine.request("DELETE", *snapshot[:2])


def test_a_backup_is_restored_in_place_beside_the_index_and_under_another_name(workshop, backup, run_cli):
    engine, name = workshop.engine, workshop.name
    documents = Documents(engine, name)
    documents.index(ROWS)
    saved, restore = read_manifest(engine, name).generation, backup()

    delete_index(engine, name)
    restore()
    assert documents.index(MORE, append=True) == documents.reindex() == 4

    restore(include_aliases=False)
    assert documents.index(ROWS[:1], replace=True) == documents.reindex() == 1
    with pytest.raises(InputError, match="--from"):
        Documents(engine, saved).index(MORE, append=True)
    with pytest.raises(ConflictError, match="replace"):
        documents.live.restore(saved)
    assert documents.live.restore(saved, replace=True) == 3
    delete_index(engine, name)
    assert workshop.indices() == [saved]

    restore(include_aliases=False, rename_pattern=".+", rename_replacement=f"{name}-restored")
    assert (
        "3 documents"
        in run_cli("reindex", "--index", f"{name}-copy", "--from", f"{name}-restored", url=engine.url).stdout
    )
    assert Documents(engine, f"{name}-copy").index(MORE, append=True) == 4

    engine.request("PUT", saved, "_alias", name)  # by hand, without our filter and our other aliases
    assert documents.index(MORE, append=True) == documents.search("").total == 4


def test_a_finished_generation_is_cleared_only_if_a_run_replaced_it(workshop, monkeypatch):
    engine, name = workshop.engine, workshop.name
    workshop.build(["restored"])
    (restored,) = workshop.indices()
    engine.request("DELETE", restored, "_alias", "*")
    workshop.build(["replaced"])
    with monkeypatch.context() as patch:  # as if it were killed just after publishing
        patch.setattr(Generation, "clean_up", lambda self: None)
        workshop.build(["current"])
    assert len(workshop.indices()) == 3
    delete_index(engine, name)
    assert workshop.indices() == [restored]
