"""What is refused before any route runs, and what needs no engine."""

import re

import pytest

from cluster_label.errors import InputError
from cluster_label.service.settings import MAX_BODY_BYTES, MAX_BULK_BYTES, Settings


@pytest.fixture(scope="module")
def gate(client_for):
    return client_for(engine=None)


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost", 200),
        ("127.0.0.1:8080", 200),
        ("[::1]:8080", 200),
        ("example.org", 403),
        ("localhost.example.org:8080", 403),
        ("127.0.0.1.example.org", 403),
    ],
)
def test_foreign_hosts_are_refused_on_loopback(gate, host, status):
    assert gate.get("/_algorithms", headers={"host": host}).status_code == status


@pytest.mark.parametrize("settings", [{"host": "0.0.0.0"}, {"allowed_hosts": ["example.org"]}])
def test_other_hosts_can_be_let_in(client_for, settings):
    assert client_for(None, **settings).get("/_algorithms", headers={"host": "example.org"}).is_success
    assert not Settings(**settings).is_private


def test_only_named_origins_may_call(gate, client_for):
    named = client_for(None, allowed_origins=["https://example.org"])
    for client, origin in ((gate, "https://example.org"), (gate, "null"), (named, "http://localhost:3000")):
        response = client.post("/_algorithms", headers={"origin": origin})
        assert response.status_code == 403 and "access-control-allow-origin" not in response.headers
    assert gate.post("/_algorithms", headers={"origin": "http://localhost:8080"}).is_success
    preflight = {"access-control-request-method": "POST", "access-control-request-headers": "authorization"}
    for method, headers in (("OPTIONS", preflight), ("POST", {})):
        response = named.request(method, "/_algorithms", headers={"origin": "https://example.org", **headers})
        assert response.is_success
        assert response.headers["access-control-allow-origin"] == "https://example.org"


@pytest.mark.parametrize(
    "settings", [{"public": ["news*"]}, {"public": ["a,b"]}, {"public": ["_all"]}, {"allowed_origins": ["*"]}]
)
def test_settings_that_would_open_everything_are_refused(settings):
    with pytest.raises(InputError):
        Settings(**settings)


def test_size_limits(gate):
    large = b" " * (MAX_BODY_BYTES + 1)
    for content in (large, iter([large])):  # the second is sent in chunks, with no length
        assert gate.post("/a/_search_with_clusters", content=content).status_code == 413
    assert gate.post("/service/cluster", content=large + b'{"documents": []}').is_success
    assert gate.get("/a/_facets?within=" + "a" * 40_000).status_code == 414


@pytest.mark.parametrize(
    "content", [b"{", b"[]", b"\xff", b'{"query_hint": "\\ud800"}', b'{"max_hits": NaN}', b"[" * 100_000]
)
def test_a_body_that_is_not_a_json_object(gate, content):
    assert gate.post("/a/_search_with_clusters", content=content).json()["status"] == 400


@pytest.mark.parametrize("index", ["_cluster", "a%2F_delete_by_query", "%2E%2E", "a,_nodes", "a" * 1001])
def test_an_index_name_cannot_be_another_path(gate, index):
    assert gate.get(f"/{index}/_facets").status_code == 400


@pytest.mark.parametrize(("method", "path"), [("DELETE", "/a"), ("PUT", "/a/_facets"), ("POST", "/a/_doc")])
def test_by_default_no_route_writes(gate, method, path):
    assert gate.request(method, path).json()["status"] in (404, 405)


def test_large_bodies_are_for_bulks_and_uploads_only(gate, client_for):
    large = b" " * (MAX_BODY_BYTES + 1)
    assert gate.post("/_bulk", content=large).status_code == 413
    assert gate.post("/_topics/columns", content=large + b"{}").status_code == 400
    writing = client_for(None, allow_writes=True)
    assert writing.post("/a/_doc/_search_with_clusters", content=large).status_code == 413
    assert writing.post("/_bulk", headers={"content-length": str(MAX_BULK_BYTES + 1)}).status_code == 413


def test_a_site_that_may_search_may_not_write(client_for):
    service = client_for(None, allow_writes=True, allowed_origins=["https://example.org"])
    response = service.post("/a/_doc", json={}, headers={"origin": "https://example.org"})
    assert response.status_code == 403 and "may not write" in response.text


def test_the_api_viewer_needs_no_other_host_and_no_inline_script(gate):
    page = gate.get("/docs")
    assert "script-src 'self';" in page.headers["content-security-policy"]
    assert "<script>" not in page.text
    for asset in re.findall(r'(?:src|href)="(.+?)"', page.text):
        assert asset.startswith("docs/") and gate.get(f"/{asset}").is_success
    assert "/{index}/_search_with_clusters" in gate.get("/openapi.json").json()["paths"]
