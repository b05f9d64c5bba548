"""Retries, failover, client certificates and users' own clients, against servers that fail on demand."""

import base64
import json
import socket
import ssl
import struct
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import trustme
from botocore.credentials import Credentials
from elasticsearch import AsyncElasticsearch, Elasticsearch
from fastapi.testclient import TestClient
from opensearchpy import OpenSearch, RequestsAWSV4SignerAuth, RequestsHttpConnection

from cluster_label import Documents, connect, delete_index, samples
from cluster_label.engine import EngineError, links
from cluster_label.engine.errors import engine_error
from cluster_label.errors import InputError, NotFoundError, UnavailableError
from cluster_label.service.app import create_app
from cluster_label.service.settings import Settings


class Handler(BaseHTTPRequestHandler):
    """Gives the server's `script` of statuses and "reset", and then what its `status` function says."""

    protocol_version = "HTTP/1.1"

    def answer(self):
        self.rfile.read(int(self.headers.get("content-length", 0)))
        self.certified = bool(getattr(self.connection, "getpeercert", dict)())
        self.server.seen.append(
            SimpleNamespace(
                path=self.path, headers=self.headers, certified=self.certified, port=self.client_address[1]
            )
        )
        status = self.server.script.pop(0) if self.server.script else self.server.status(self)
        if status == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.close_connection = True
            return
        body = json.dumps({"fields": {}, "indices": []}).encode()
        head = "Content-Type: application/json\r\nX-Elastic-Product: Elasticsearch\r\n"
        head += f"Content-Length: {len(body)}"
        self.wfile.write(f"HTTP/1.1 {status} -\r\n{head}\r\n\r\n".encode() + body)

    do_GET = do_POST = do_PUT = do_DELETE = answer


@pytest.fixture
def new_server():
    with ExitStack() as stack:

        def start(*script, tls=None, status=lambda request: 200):
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
            server.script, server.status, server.seen = list(script), status, []
            server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
            if tls:
                server.socket = tls.wrap_socket(server.socket, server_side=True)
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start


@pytest.fixture(params=["urls", "elasticsearch", "opensearch", "opensearch with requests"])
def reach(request):
    """Connects in each way to nodes, which are tried in the order given."""
    return lambda *urls, **options: connect(
        {
            "urls": lambda: list(urls),
            "elasticsearch": lambda: Elasticsearch(list(urls), randomize_nodes_in_pool=False),
            "opensearch": lambda: OpenSearch(list(urls), randomize_hosts=False),
            "opensearch with requests": lambda: OpenSearch(
                list(urls), randomize_hosts=False, connection_class=RequestsHttpConnection
            ),
        }[request.param](),
        **options,
    )


def test_a_search_survives_a_reset_connection(new_server, reach):
    server = new_server(200, "reset")
    engine = reach(server.url)
    for _ in range(2):
        engine.search("a", {})
    assert len(server.seen) == 3


@pytest.mark.parametrize(
    "call",
    [
        ("POST", "a", "_doc"),
        ("POST", "a", "_update", "_search"),
        ("POST", "_bulk"),
        ("DELETE", "a"),
        ("POST", "_search", "scroll"),
    ],
)
@pytest.mark.parametrize("failure", ["reset", 504])
def test_what_may_have_been_done_is_not_done_again(new_server, reach, call, failure):
    first, second = new_server(failure), new_server(failure)
    with pytest.raises(UnavailableError):
        reach(first.url, second.url).request(*call, body=b"{}\n")
    assert len(first.seen + second.seen) == 1


def test_a_write_is_repeated_if_its_caller_allows(new_server):
    server = new_server("reset", "reset")
    with pytest.raises(UnavailableError, match="may or may not"):
        connect(server.url).request("PUT", "a", "_doc", "1", body={})
    connect(server.url).request("PUT", "a", "_doc", "1", body={}, repeatable=True)
    assert len(server.seen) == 3


def test_reads_and_writes_pass_over_a_node_that_is_down(new_server, reach, dead_port):
    alive = new_server()
    for call in (("GET", "a"), ("POST", "a", "_doc")):
        engine = reach(f"http://127.0.0.1:{dead_port}", alive.url)
        for _ in range(3):
            engine.request(*call)
    assert len(alive.seen) == 6


def test_reads_pass_over_a_node_that_is_silent_or_unwell(new_server, reach):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        urls = f"http://127.0.0.1:{silent.getsockname()[1]}", new_server(503).url, new_server().url
        engine = reach(*urls, timeout=0.5)
        for _ in range(3):
            assert engine.request("GET", "a")["indices"] == []


def test_retries_end(new_server, reach):
    server = new_server(status=lambda request: "reset")
    with pytest.raises(UnavailableError, match="Cannot reach"):
        reach(server.url).request("GET")
    assert len(server.seen) == 3


def test_a_connection_that_has_been_idle_is_not_trusted_with_a_write(new_server, monkeypatch):
    server = new_server()
    engine = connect(server.url)
    for idle_limit in (60, 60, 0):
        monkeypatch.setattr(links, "MAX_IDLE_SECONDS", idle_limit)
        engine.request("POST", "a", "_doc", body={})
    first, second, third = (request.port for request in server.seen)
    assert first == second != third


def test_several_urls_in_one_setting(monkeypatch):
    monkeypatch.setenv("CLUSTER_LABEL_URL", "http://u:a,b@one.test:9200/, http://two.test:9200")
    engine = connect()
    assert engine.url == "http://one.test:9200,http://two.test:9200"
    assert engine.caller == "Basic " + base64.b64encode(b"u:a,b").decode()
    for urls in (["http://u:a@one.test", "http://u:b@two.test"], "http://one.test:9200,two.test:9200", [1]):
        with pytest.raises(InputError):
            connect(urls)


def test_a_users_own_client_does_the_whole_job(engine, engine_url, index_name):
    if engine.is_opensearch:
        client = OpenSearch(engine_url)
        with pytest.raises(InputError, match="not Elasticsearch"):
            connect(Elasticsearch(engine_url)).describe()
    elif " 8." in engine.describe():
        pytest.skip("the installed client is for Elasticsearch 9")
    else:
        client = Elasticsearch(engine_url)
    theirs = connect(client)
    assert theirs.describe() == engine.describe()
    documents = Documents(theirs, index_name)
    documents.index(samples.DOCUMENTS)
    found, expected = (each.search("ウイルス") for each in (documents, Documents(engine, index_name)))
    assert [c.label for c in found.clusters] == [c.label for c in expected.clusters] != []
    delete_index(theirs, index_name)
    with pytest.raises(NotFoundError):
        documents.search("ウイルス")
    theirs.close()
    assert client.ping()


def test_a_clients_credentials_go_with_each_call_and_to_no_caller_of_the_service(new_server):
    server = new_server()
    engine = connect(Elasticsearch(server.url, api_key="dummy"))
    service = TestClient(create_app(engine, Settings(public=["open"], allow_writes=True)), "http://localhost")
    assert service.get("/health").is_success
    assert server.seen.pop().headers["authorization"] == "ApiKey dummy"
    for headers in ({}, {"authorization": "ApiKey other"}):
        assert service.get("/closed/_text_fields", headers=headers).status_code == 403
    assert server.seen == []


def test_a_clients_signer_signs_each_call(new_server):
    server = new_server()
    signer = RequestsAWSV4SignerAuth(Credentials("dummy-id", "dummy-secret"), "ap-northeast-1")
    client = OpenSearch(server.url, http_auth=signer, connection_class=RequestsHttpConnection)
    connect(client).search("京都", {}, {"routing": "a b"})
    assert server.seen[0].path == "/%E4%BA%AC%E9%83%BD/_search?routing=a+b"
    assert server.seen[0].headers["authorization"].startswith("AWS4-HMAC-SHA256 Credential=dummy-id/")


def test_what_is_no_client(new_server):
    with pytest.raises(InputError, match="not object"):
        connect(object())
    with pytest.raises(InputError, match="not AsyncElasticsearch"):
        connect(AsyncElasticsearch.__new__(AsyncElasticsearch))
    with pytest.raises(InputError, match="Give them to the client"):
        connect(Elasticsearch(new_server().url), password="x")


@pytest.fixture
def certified(tmp_path, new_server):
    """Starts a server that knows our certificate, and returns it with the arguments that reach it."""
    authority = trustme.CA()
    ours = authority.issue_cert("localhost")
    files = {
        "ca_file": authority.cert_pem,
        "client_cert": ours.cert_chain_pems[0],
        "client_key": ours.private_key_pem,
    }
    for name, pem in files.items():
        pem.write_to_path(tmp_path / name)

    def start(mode, **options):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1", "localhost").configure_cert(tls)
        authority.configure_trust(tls)
        tls.verify_mode = mode
        return new_server(tls=tls, **options), {name: tmp_path / name for name in files}

    return start


def test_client_certificates(certified, monkeypatch):
    server, files = certified(ssl.CERT_REQUIRED)
    with pytest.raises(UnavailableError, match="client certificate"):
        connect(server.url, ca_file=files["ca_file"]).request("GET")
    with pytest.raises(InputError, match="must be a pair"):
        connect(server.url, **files | {"client_key": files["ca_file"]})
    connect(server.url, **files).request("GET")
    for name, file in files.items():
        monkeypatch.setenv(f"CLUSTER_LABEL_{name.upper()}", str(file))
    connect(server.url).request("GET")
    assert [request.certified for request in server.seen] == [True, True]


def test_a_cloud_id_names_the_cluster(certified):
    server, files = certified(ssl.CERT_NONE)
    # The host is the id's second part, a dot and its first.
    cloud_id = "test:" + base64.b64encode(f"0.0.1:{server.server_port}$127$kibana".encode()).decode()
    engine = connect(Elasticsearch(cloud_id=cloud_id, api_key="dummy", ca_certs=str(files["ca_file"])))
    engine.search("a", {})
    assert engine.url == server.url and server.seen[0].headers["authorization"] == "ApiKey dummy"


@pytest.mark.parametrize(
    ("mode", "logs_in", "stranger", "reader"),
    [
        (ssl.CERT_OPTIONAL, True, 401, 200),
        (ssl.CERT_REQUIRED, True, 403, 403),
        (ssl.CERT_REQUIRED, False, 401, 200),
    ],
)
def test_the_service_lends_no_certificate_that_logs_in(certified, mode, logs_in, stranger, reader):
    def status(request):
        return 200 if request.headers["authorization"] or (logs_in and request.certified) else 401

    server, files = certified(mode, status=status)
    engine = connect(server.url, **files)
    service = TestClient(create_app(engine), "http://localhost")
    assert service.get("/a/_text_fields").status_code == stranger
    assert service.get("/a/_text_fields", headers={"authorization": "ApiKey x"}).status_code == reader
    assert not any(logs_in and request.certified for request in server.seen if request.path != "/")
    assert engine.caller != engine.with_authorization(None).caller


def test_the_setting_that_forbids_a_query_is_named():
    cause = {
        "type": "exception",
        "reason": "x" * 400 + " when 'search.allow_expensive_queries' is set to false.",
    }
    error = engine_error("http://a", 400, {"error": {"root_cause": [cause], "reason": "all shards failed"}})
    assert isinstance(error, EngineError) and "search.allow_expensive_queries set to false" in str(error)
