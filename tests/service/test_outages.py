"""A real engine behind a relay that records its traffic, and fails on demand."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from cluster_label import connect


class Relay(BaseHTTPRequestHandler):
    def do_GET(self):
        relay = self.server
        content = self.rfile.read(int(self.headers.get("content-length", 0)))
        relay.seen.append((self.command, self.path, self.headers.get("authorization")))
        if relay.state != "up":
            relay.thawed.wait(None if relay.state == "frozen" else 0)
            return
        headers = {"content-type": "application/json"}
        answer = relay.upstream.request(self.command, self.path, content=content, headers=headers)
        data = answer.json() | (relay.damage if relay.damaged_part in content else {})
        self.send_response(data.pop("http_status", answer.status_code))
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def relay(engine_url):
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server,
        httpx.Client(base_url=engine_url) as upstream,
    ):
        server.url, server.upstream = f"http://127.0.0.1:{server.server_port}", upstream
        server.state, server.thawed, server.seen = "up", threading.Event(), []
        server.damage, server.damaged_part = {}, b""
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.thawed.set()
        server.shutdown()


def test_every_call_only_reads_and_carries_the_callers_header(relay, client_for, foreign, body):
    service = client_for(connect(relay.url, password="ours"))
    body["cluster_aggs"] = {"year": {"max": {"field": "year"}}}
    headers = {"authorization": "Bearer theirs"}
    assert service.post(f"/{foreign}/_search_with_clusters", json=body, headers=headers).is_success
    assert {authorization for _, _, authorization in relay.seen} == {"Bearer theirs"}
    paths = [path.partition("?")[0] for method, path, _ in relay.seen if method != "GET"]
    # Three hits to weigh, the search, the AND queries, and the clusters' aggregations.
    assert paths == [f"/{foreign}/_search"] * 4


@pytest.mark.parametrize("state", ["down", "frozen"])
def test_an_outage_is_a_503_and_passes_by_itself(relay, client_for, ours, state):
    engine = connect(relay.url, timeout=0.3)
    service = client_for(engine, host="0.0.0.0", public=[ours])
    relay.state = state
    for path in (f"/{ours}/_facets?q=ウイルス", "/_indices", "/health"):
        response = service.get(path)
        assert response.status_code == 503
        assert relay.url not in response.text
    relay.state, engine.timeout = "up", 30
    assert service.get(f"/{ours}/_facets?q=ウイルス").is_success
    assert service.get("/health").json() == {"status": "ok"}


@pytest.mark.parametrize("part", [b"match_phrase", b"aggs"], ids=["the search", "the AND queries"])
@pytest.mark.parametrize(
    "damage",
    [
        {"timed_out": True},
        {"_shards": {"total": 2, "successful": 1, "failed": 1}},
        {"_clusters": {"total": 2, "successful": 1, "skipped": 1}},
    ],
)
def test_part_of_an_answer_is_never_given_as_the_whole(relay, client_for, foreign, body, damage, part):
    relay.damage, relay.damaged_part = damage, part
    response = client_for(connect(relay.url)).post(f"/{foreign}/_search_with_clusters", json=body)
    assert response.status_code == 503


@pytest.mark.parametrize(("part", "status"), [(b"match_phrase", 400), (b"size", 503)])
def test_an_engines_500_is_the_callers_fault_if_a_plain_search_works(
    relay, client_for, foreign, body, part, status
):
    relay.damage = {"http_status": 500, "error": {"type": "null_pointer_exception", "reason": "x"}}
    relay.damaged_part = part
    response = client_for(connect(relay.url)).post(f"/{foreign}/_search_with_clusters", json=body)
    assert (response.status_code, response.json()["error"]["type"]) == (status, "null_pointer_exception")
