import http.client
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from cluster_label.engine import connect, new_generation, scan

BODY = {"mappings": {"dynamic": False, "properties": {"number": {"type": "integer"}}}}


class Workshop:
    """Builds and inspects a small index under one name."""

    def __init__(self, engine, name):
        self.engine, self.name = engine, name

    def through(self, proxy):
        return Workshop(connect(proxy.url), self.name)

    def start(self, overwrite=True, **options):
        return new_generation(
            self.engine, self.name, "documents", BODY, dictionary="test", overwrite=overwrite, **options
        )

    def build(self, ids, data=None, **options):
        with self.start(**options) as generation:
            generation.write((id, {"number": number}) for number, id in enumerate(ids))
            return generation.publish(data or {})

    def ids(self):
        return sorted(hit["_id"] for hit in scan(self.engine, self.name))

    def indices(self):
        """Every concrete index under the name, hidden or not."""
        return sorted(
            self.engine.request("GET", f"{self.name}*", "_settings", params={"expand_wildcards": "all"})
        )


@pytest.fixture
def workshop(engine, index_name):
    return Workshop(engine, index_name)


class Proxy(ThreadingHTTPServer):
    """Stands before the real engine. A test sets `on_bulk(body, forward)`, which returns (status, answer),
    or None to drop the connection. `on_other(path, answer)` may alter any other answer, or drop it.
    `refuses(path, body)` may return the status and type of an error to answer with."""

    def __init__(self, engine_url):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.engine_address = urlsplit(engine_url).netloc
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.paths = []
        self.on_bulk = lambda body, forward: forward(body)
        self.on_other = lambda path, answer: answer
        self.refuses = lambda path, body: None

    def handle_error(self, request, client_address):
        """Tests kill clients in mid-request."""


class _Relay(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.paths.append(self.path)
        if refusal := "/_bulk" not in self.path and self.server.refuses(self.path, body.decode()):
            reply = refusal[0], {"error": {"type": refusal[1], "reason": "refused by the proxy"}}
        elif "/_bulk" in self.path:
            reply = self.server.on_bulk(body, self.forward)
        else:
            status, answer = self.forward(body)
            answer = self.server.on_other(self.path, answer)
            reply = None if answer is None else (status, answer)
        if reply is not None:
            status, answer = reply
            self.send_response(status)
            self.end_headers()
            self.wfile.write(answer if isinstance(answer, bytes) else json.dumps(answer).encode())

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def forward(self, body):
        connection = http.client.HTTPConnection(self.server.engine_address)
        try:
            headers = {name: value for name, value in self.headers.items() if name.lower() == "content-type"}
            connection.request(self.command, self.path, body or None, headers)
            response = connection.getresponse()
            return response.status, json.load(response)
        finally:
            connection.close()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def proxy(engine_url):
    with Proxy(engine_url) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def documents_file(tmp_path):
    def write(prefix, count):
        file = tmp_path / f"{prefix}.jsonl"
        rows = (
            {"id": f"{prefix}{n}", "title": f"ダム{n}", "body": "ダムの放流と水力発電。"}
            for n in range(count)
        )
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return file

    return write
