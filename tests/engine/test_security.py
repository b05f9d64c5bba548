"""Real Elasticsearch and OpenSearch with passwords, roles and TLS."""

import json
import uuid

import pytest

from cluster_label import Documents, connect, delete_index, list_indices
from cluster_label.engine import EngineError, ManifestCache
from cluster_label.errors import UnavailableError

ROWS = [{"id": f"d{n}", "title": "ダムの放流", "body": "ダムの放流と水力発電。"} for n in range(3)]


@pytest.fixture
def name(secure_engine):
    name = f"test-{uuid.uuid4().hex[:12]}"
    Documents(secure_engine.admin, name).index(ROWS)
    return name


@pytest.fixture
def cluster(secure_engine):
    return {"url": secure_engine.url, "ca_file": secure_engine.ca_file}


def test_read_on_the_name_alone_is_enough_to_search(
    secure_engine, cluster, name, run_cli, documents_file, assert_plain_failure
):
    Documents(secure_engine.admin, f"{name}-private").index(ROWS)
    user, password = secure_engine.create_user([name])
    reader = connect(**cluster, user=user, password=password)
    product = "OpenSearch" if secure_engine.admin.is_opensearch else "Elasticsearch"
    assert reader.describe() == f"{product} at {secure_engine.url}"
    assert [(info.name, info.count) for info in list_indices(reader)] == [(name, 3)]
    assert Documents(reader, name).search("ダム").total == 3
    Documents(secure_engine.admin, name).delete(["d0"])
    assert Documents(reader, name).search("ダム").total == 2
    assert Documents(reader, name).search("寺院").total == 0

    as_reader = cluster | secure_engine.create_credentials([name])
    result = run_cli("search", "ダム", "--index", name, "--json", **as_reader)
    assert len(json.loads(result.stdout)["hits"]["hits"]) == 2
    result = run_cli("index", documents_file("new", 1), "--index", name, "--replace", **as_reader)
    assert_plain_failure(result, "denied this account", "writing needs")


def test_writing_needs_no_cluster_privilege(secure_engine, cluster, name):
    writer = connect(**cluster, **secure_engine.create_credentials([f"{name}*"], "all"))
    documents = Documents(writer, name)
    assert documents.index(ROWS[:2], replace=True) == 2
    assert documents.index(ROWS[2:], append=True) == 3
    assert documents.reindex() == 3
    delete_index(writer, name)
    assert list_indices(writer) == []
    assert documents.index(ROWS) == 3


def test_a_cached_manifest_does_not_reach_a_caller_who_may_not_read_it(secure_engine, name):
    cache = ManifestCache("documents", lambda manifest: manifest.count)
    assert cache.run(secure_engine.admin, name, lambda manifest, count: count) == 3
    outsider = secure_engine.basic(*secure_engine.create_user(["something-else"]))
    for header, status in ((outsider, 403), (None, 401)):
        with pytest.raises(EngineError) as caught:
            cache.run(secure_engine.admin.with_authorization(header), name, lambda manifest, count: count)
        assert caught.value.status == status


def test_a_wrong_password_is_two_lines_without_the_password(cluster, run_cli, assert_plain_failure):
    result = run_cli("indices", **cluster, password="not-the-one")
    assert_plain_failure(result, "did not accept the credentials", "CLUSTER_LABEL_PASSWORD")
    assert "not-the-one" not in result.stderr


def test_a_bad_certificate_is_refused(secure_engine, run_cli, assert_plain_failure):
    result = run_cli("indices", url=secure_engine.url, password=secure_engine.password)
    assert_plain_failure(result, "not trusted", "CLUSTER_LABEL_CA_FILE")
    other_name = secure_engine.url.replace("127.0.0.1", "localhost")
    with pytest.raises(UnavailableError, match="not trusted"):
        connect(other_name, ca_file=secure_engine.ca_file).describe()
    with pytest.raises(UnavailableError, match="http or https"):
        connect(secure_engine.url.replace("https:", "http:")).describe()
