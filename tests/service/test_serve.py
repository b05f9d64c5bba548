"""The command, in processes of its own."""

import json
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest


@pytest.fixture
def serve(run_cli, engine_url, monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # a killed service leaves its metrics there
    started = []

    def start(*arguments):
        started.append(process := run_cli("serve", "--port", 0, *arguments, url=engine_url, wait=False))
        return process, re.search(r" at (http://[\d.:]+)", process.stderr.readline())[1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_workers_share_their_metrics_and_log_no_credentials(serve, ours):
    process, address = serve("--workers", 2)

    def search(_):
        url = f"{address}/{ours}/_facets"
        return httpx.get(url, params={"q": "hunter2"}, headers={"authorization": "Bearer hunter2"})

    with ThreadPoolExecutor(8) as pool:
        assert all(response.is_success for response in pool.map(search, range(40)))
    counted = 'cluster_label_requests_total{method="GET",route="/{index}/_facets",status="200"} 40.0'
    for _ in range(4):
        assert counted in httpx.get(f"{address}/metrics").text

    process.send_signal(signal.SIGINT)
    log = process.stderr.read()
    assert process.wait() == 0
    assert [json.loads(line)["path"] for line in log.splitlines()].count(f"/{ours}/_facets") == 40
    assert "hunter2" not in log


def test_workers_do_not_outlive_a_killed_parent(serve):
    process, _ = serve("--workers", 2)
    children = psutil.Process(process.pid).children()
    process.kill()
    process.stderr.read()  # it ends when the last process that holds it does
    assert len(children) >= 2
    assert not [c for c in psutil.wait_procs(children, 1)[1] if c.status() != psutil.STATUS_ZOMBIE]


def test_a_port_in_use_gets_a_plain_error(run_cli, engine_url):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run_cli("serve", "--port", taken.getsockname()[1], url=engine_url)
    assert result.returncode == 1
    assert "--port" in result.stderr and "Traceback" not in result.stderr
