"""One node's life, since each start takes seconds: found open, locked, served, killed and started again."""

import os
import re
import socket
import stat
import struct

import httpx
import pytest
from elasticsearch import Elasticsearch

from cluster_label import connect
from cluster_label.engine import EngineError
from cluster_label.errors import UnavailableError
from cluster_label.local.node import LocalNode

NOBODY = 65534


def test_a_node_that_runs_open_is_locked_and_still_serves_its_owner(unlocked_node, run_cli, monkeypatch):
    node, url = unlocked_node, unlocked_node.url()
    monkeypatch.setenv("CLUSTER_LABEL_HOME", str(node.home))
    assert httpx.put(f"{url}/kept/_doc/1?refresh", json={"text": "dam"}).is_success
    port = transport_port_of(httpx.get(f"{url}/_nodes").json())
    assert b"cluster-label" in handshake(port)
    assert "not locked" in run_cli("engine", "status", home=node.home).stdout

    engine = connect(url)  # as a program that was given the address does
    assert engine.search("kept", {})["hits"]["total"]["value"] == 1 and node.url() == url
    key = run_cli("engine", "key", home=node.home).stdout.strip()
    assert stat.S_IMODE((node.home / "node.key").stat().st_mode) == 0o600
    for method, path in (("GET", "/"), ("GET", "/kept/_search"), ("POST", "/kept/_rollover")):
        for header in ({}, {"authorization": f"ApiKey {key[:-1]}"}, {"authorization": "Basic !"}):
            assert httpx.request(method, url + path, headers=header).status_code == 401
    assert httpx.get(url, auth=("anyone", key)).is_success
    assert connect(url, api_key=key).request("GET", "kept", "_count")["count"] == 1
    with pytest.raises(EngineError, match="engine key"):
        connect(url, password="wrong").request("GET")
    refusal = handshake(transport_port_of(engine.request("GET", "_nodes")))
    assert b"is locked" in refusal

    service = run_cli("serve", "--port", 0, "--workers", 1, "--allow-writes", home=node.home, wait=False)
    try:
        address = re.search(r" at (http://[\d.:]+), with", service.stderr.readline())[1]
        fields = f"{address}/kept/_text_fields"
        assert httpx.get(fields).json()["fields"] == ["text"]
        assert httpx.get(fields, headers={"x-forwarded-for": "127.0.0.1"}).status_code == 401
        if os.geteuid() == 0:
            assert status_for_nobody(address, "GET /kept/_text_fields") == 401
            assert status_for_nobody(address, "GET /kept/_text_fields", f"ApiKey {key}") == 200
            assert status_for_nobody(address, "DELETE /kept/_doc/1") == 401

        node.process().kill()
        with pytest.raises(UnavailableError, match="engine start"):  # a named node is never started
            engine.request("GET")
        assert_no_key_goes_to_a_squatter(engine, node.port())
        assert httpx.get(f"{address}/health").status_code == 503
        assert httpx.get(fields, timeout=300).json()["fields"] == ["text"]
        assert httpx.get(f"{address}/health").is_success
        assert Elasticsearch(address).ping()
    finally:
        service.kill()
        service.communicate()


def transport_port_of(nodes):
    (info,) = nodes["nodes"].values()
    return int(info["transport"]["publish_address"].rpartition(":")[2])


def handshake(port):
    """What a node says to another that introduces itself on the transport port."""
    action, version = b"internal:transport/handshake", 3_050_099 ^ 0x08000000
    header = b"\0\0\0" + bytes([len(action)]) + action  # no headers or features
    message = struct.pack(">qBii", 1, 0, version, len(header)) + header + b"\0"
    with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
        connection.sendall(b"ES" + struct.pack(">i", len(message)) + message)
        answer = connection.makefile("rb")
        return answer.read(struct.unpack(">2xi", answer.read(6))[0])


def status_for_nobody(address, request, authorization=None):
    os.seteuid(NOBODY)
    try:
        connection = socket.socket()
    finally:
        os.seteuid(0)
    with connection:
        connection.connect(("127.0.0.1", int(address.rpartition(":")[2])))
        header = f"Authorization: {authorization}\r\n" if authorization else ""
        connection.sendall(f"{request} HTTP/1.1\r\nHost: localhost\r\n{header}\r\n".encode())
        return int(connection.recv(100).split()[1])


def assert_no_key_goes_to_a_squatter(engine, port):
    with socket.create_server(("127.0.0.1", port)) as squatter:
        with pytest.raises(UnavailableError):
            engine.request("GET", timeout=0.1)
        with squatter.accept()[0] as connection:
            assert b"authorization" not in connection.recv(10_000).lower()


def test_serve_starts_no_node_until_one_is_needed(run_cli, tmp_path):
    service = run_cli("serve", "--port", 0, "--workers", 1, home=tmp_path / "node", wait=False)
    try:
        address = re.search(r" at (http://[\d.:]+), with", service.stderr.readline())[1]
        assert httpx.get(f"{address}/_indices").json() == {"indices": []}
        assert httpx.get(address).is_success and httpx.get(f"{address}/health").is_success
        assert httpx.post(f"{address}/service/cluster", json={"documents": []}).is_success
    finally:
        service.kill()
        service.communicate()
    assert not LocalNode(tmp_path / "node").is_installed


def test_the_key_lasts_until_its_file_is_deleted(tmp_path):
    node = LocalNode(tmp_path / "node")
    key = node.key()
    assert len(key) == 64 and LocalNode(node.home).key() == key
    (node.home / "node.key").write_text("")
    with pytest.raises(UnavailableError, match="holds no key"):
        node.key()
    (node.home / "node.key").unlink()
    assert node.key() != key
