"""Chromium, and the real service on the test engine."""

import os
import shutil
import socket
import threading
import uuid
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from cluster_label import Documents, Restaurants, samples
from cluster_label.service.app import create_app
from cluster_label.service.settings import Settings

# Chromium would otherwise call its maker's servers.
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on PATH")
    return path


@pytest.fixture(scope="module")  # Playwright's event loop must not stay running under other tests
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", *OFFLINE])


@contextmanager
def serving(engine, **settings):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        app = create_app(engine, Settings(**settings))
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def service(engine):
    with serving(engine) as url:
        yield url


@pytest.fixture
def serve():
    """Start another service, on the given engine and with the given settings. Returns its URL."""
    with ExitStack() as stack:
        yield lambda engine, **settings: stack.enter_context(serving(engine, **settings))


@pytest.fixture(scope="session")
def sample(chromium, engine):
    """The names of indices that hold the bundled samples."""
    prefix = f"test-{uuid.uuid4().hex[:12]}"
    names = SimpleNamespace(documents=f"{prefix}-documents", restaurants=f"{prefix}-restaurants")
    Documents(engine, names.documents).index(samples.DOCUMENTS)
    Restaurants(engine, names.restaurants).index(samples.RESTAURANTS)
    yield names
    for index in engine.request("GET", f"{prefix}*", "_settings"):
        engine.request("DELETE", index)


@pytest.fixture
def visit(browser, service):
    """Open the page with these URL parameters. `context` has options of a Playwright context.

    The test fails if a script throws, the security policy blocks something, or another host is called.
    """
    faults, contexts = [], []

    def open_page(at=service, context=None, **parameters):
        contexts.append(browser.new_context(**{"locale": "en-GB", **(context or {})}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda request: at in request.url or faults.append(request.url))
        page.goto(f"{at}/?{urlencode(parameters, doseq=True)}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def export():
    """Click an export button. Returns the file's bytes."""

    def download(page, format):
        with page.expect_download() as event:
            page.get_by_role("button", name=f"Export as {format}").click()
        assert event.value.suggested_filename.endswith(f".{format.lower()}")
        return event.value.path().read_bytes()

    return download
