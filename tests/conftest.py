"""Real engines for the tests: the one at CLUSTER_LABEL_TEST_URL, or else a throw-away local node."""

import os
import uuid

import pytest

from cluster_label.engine import connect


def pytest_configure():
    # The user's own cluster, credentials and node are out of bounds, for subprocesses too.
    for variable in list(os.environ):
        if variable.startswith("CLUSTER_LABEL_") and not variable.startswith("CLUSTER_LABEL_TEST_"):
            del os.environ[variable]


@pytest.fixture(scope="session")
def engine_url():
    return os.environ["CLUSTER_LABEL_TEST_URL"]


@pytest.fixture(scope="session")
def engine(engine_url):
    return connect(engine_url)


@pytest.fixture
def index_name(engine):
    """A name of this test's own. Every index that starts with it is deleted afterwards."""
    name = f"test-{uuid.uuid4().hex[:12]}"
    yield name
    for index in engine.request("GET", f"{name}*", "_settings", params={"expand_wildcards": "all"}):
        engine.request("DELETE", index)
