import socket

import pytest

from cluster_label.engine import EngineError, connect, read_manifest
from cluster_label.errors import InputError, NotFoundError, UnavailableError


def test_describe_names_the_product_and_the_address(engine):
    version = engine.request("GET")["version"]
    is_opensearch = version.get("distribution") == "opensearch"
    product = "OpenSearch" if is_opensearch else "Elasticsearch"
    assert engine.is_opensearch == is_opensearch
    assert engine.describe() == f"{product} {version['number']} at {engine.url}"


@pytest.mark.parametrize("index", ["", ".", "..", "_cluster", "a,_nodes", "a,", "a/_doc", "../_cat"])
def test_an_index_name_cannot_name_another_endpoint(proxy, index):
    with pytest.raises(InputError):
        connect(proxy.url).search(index, {})
    assert proxy.paths == []


def test_path_segments_are_data(proxy, index_name):
    with pytest.raises(NotFoundError):
        connect(proxy.url).request("GET", index_name, "_doc", "a/b?c#d 京%")
    assert proxy.paths == [f"/{index_name}/_doc/a%2Fb%3Fc%23d%20%E4%BA%AC%25"]


def test_lists_and_wildcards_find_only_published_records(workshop):
    workshop.build(["a", "b"])
    with workshop.start() as unfinished:
        unfinished.write([("c", {})])
        workshop.engine.request("POST", unfinished.index, "_refresh")
        for expression in (f"{workshop.name}*", f"{workshop.name},{workshop.name}-none*"):
            hits = workshop.engine.search(expression, {})["hits"]["hits"]
            assert sorted(hit["_id"] for hit in hits) == ["a", "b"]


def test_a_refusal_keeps_the_status_and_envelope(workshop):
    workshop.build(["a"])
    with pytest.raises(EngineError, match="no_such_query") as caught:
        workshop.engine.search(workshop.name, {"query": {"no_such_query": {}}})
    assert caught.value.status == caught.value.envelope["status"] == 400
    assert caught.value.type == caught.value.envelope["error"]["type"] == "parsing_exception"
    with pytest.raises(InputError):
        workshop.engine.search(workshop.name, {"query": {"term": {"a": "\ud800"}}})


def test_a_partial_answer_is_never_returned(workshop, proxy):
    workshop.build(["a"])
    engine = connect(proxy.url)
    proxy.on_other = lambda path, answer: {**answer, "timed_out": True}
    with pytest.raises(UnavailableError, match="timed out"):
        engine.search(workshop.name, {})
    proxy.on_other = lambda path, answer: {**answer, "_shards": {"total": 2, "successful": 1, "failed": 0}}
    with pytest.raises(UnavailableError, match="1 of 2 shards"):
        engine.search(workshop.name, {})


def test_a_silent_server_times_out():
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(UnavailableError, match="in time"):
        connect(f"http://127.0.0.1:{silent.getsockname()[1]}", timeout=0.1).search("a", {})


def test_a_web_page_is_not_taken_for_an_engine(proxy, index_name):
    proxy.on_other = lambda path, answer: b"<html>Hello</html>"
    with pytest.raises(UnavailableError, match="does not answer like"):
        read_manifest(connect(proxy.url), index_name)


@pytest.mark.parametrize(
    "url", ["localhost:9200", "ftp://a", "http://", "http://a:port", "http://u:s3/cret@a"]
)
def test_a_bad_url_is_refused_without_repeating_it(url):
    with pytest.raises(InputError, match="must look like") as caught:
        connect(url)
    assert url not in str(caught.value).replace("http://HOST", "")


def test_credentials_come_from_arguments_then_settings(monkeypatch, dead_port):
    address = f"127.0.0.1:{dead_port}"
    monkeypatch.setenv("CLUSTER_LABEL_URL", f"http://{address}/")
    assert connect().caller is None
    monkeypatch.setenv("CLUSTER_LABEL_PASSWORD", "changeme")
    assert connect().caller == "Basic ZWxhc3RpYzpjaGFuZ2VtZQ=="
    monkeypatch.setenv("CLUSTER_LABEL_API_KEY", "id:key")
    assert connect().caller == connect(api_key="aWQ6a2V5\n").caller == "ApiKey aWQ6a2V5"
    in_url = connect(f"http://Aladdin:open%20sesame@{address}")
    assert in_url.caller == "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ=="  # the example of RFC 7617
    assert in_url.url == f"http://{address}"
    assert in_url.with_authorization(None).caller is None
    with pytest.raises(InputError):
        in_url.with_authorization("Basic a\r\nX: y")


def test_a_bad_ca_file_is_named(tmp_path, dead_port):
    (tmp_path / "notes.txt").write_text("no certificate")
    for name in ("notes.txt", "missing.pem"):
        with pytest.raises(InputError, match=name):
            connect(f"https://127.0.0.1:{dead_port}", ca_file=tmp_path / name)


def test_https_to_a_plain_port_says_so(engine_url):
    with pytest.raises(UnavailableError, match="use http://"):
        connect(engine_url.replace("http:", "https:")).describe()


def test_a_cluster_that_is_down_is_an_error_and_no_local_node_starts(
    run_cli, dead_port, tmp_path, assert_plain_failure
):
    url = f"http://127.0.0.1:{dead_port}"
    assert_plain_failure(run_cli("indices", url=url, home=tmp_path / "node"), f"Cannot reach {url}")
    assert not (tmp_path / "node").exists()


def test_a_missing_index_is_named(run_cli, engine_url, index_name, assert_plain_failure):
    result = run_cli("search", "ダム", "--index", index_name, url=engine_url)
    assert_plain_failure(result, f"No index named '{index_name}'", "cluster-label indices")
