"""Real engines for the tests, and never the user's own.

CLUSTER_LABEL_TEST_ENGINE   what to start: local (the default), elasticsearch-9, elasticsearch-8, opensearch-2
CLUSTER_LABEL_TEST_URL      a running engine without security, to use in its place
CLUSTER_LABEL_TEST_CACHE    where downloaded engines are kept
"""

import base64
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest

from cluster_label.engine import connect
from cluster_label.local.node import LocalNode

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
import engines

ENGINE_KIND = os.environ.get("CLUSTER_LABEL_TEST_ENGINE") or "local"
# Tests started in a shell's background would pass on its deafness to Ctrl-C.
RUN_COMMAND = """
import signal; signal.signal(signal.SIGINT, signal.default_int_handler)
from cluster_label.cli.main import main; main()
"""


def pytest_configure():
    for variable in list(os.environ):
        is_for_tests = variable.startswith("CLUSTER_LABEL_TEST_") or variable == "CLUSTER_LABEL_CONDA_CHANNEL"
        if variable.startswith("CLUSTER_LABEL_") and not is_for_tests:
            del os.environ[variable]
    # A test that forgets to name an engine fails at once, and cannot reach the user's node.
    os.environ["CLUSTER_LABEL_HOME"] = f"{os.devnull}/name-an-engine-in-this-test"
    os.environ["CLUSTER_LABEL_HEAP"] = "1g"


class UnlockedNode(LocalNode):
    """The local node as version 0.1.0 started it. Tests put proxies and plain clients before it."""

    def _lock_options(self):
        opensearch = self.software / "libexec" / "opensearch"
        if self.is_installed:
            (opensearch / "plugins").mkdir(exist_ok=True)
        return [f"-Dopensearch.path.home={opensearch}"]


class ThrowAwayLocalNode:
    """A local node with a home of its own. Only its software is kept between runs."""

    def __init__(self, kind=UnlockedNode):
        # Not under pytest's folder, which the node's account cannot enter when root runs the tests.
        self._folder = Path(tempfile.mkdtemp(prefix="cluster-label-test-"))
        self._folder.chmod(0o755)
        self.node = kind(self._folder / "Application Support 検索")
        self.node.home.mkdir()
        self.node.software.parent.symlink_to(engines.cache_folder())

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        shutil.rmtree(self._folder, ignore_errors=True)

    def start(self):
        self.url = self.node.start()

    def kill(self):
        if process := self.node.process():
            process.kill()
        self.node.stop()


@pytest.fixture
def unstarted_node():
    """A LocalNode that is this test's to start."""
    if ENGINE_KIND != "local":
        pytest.skip("the local node is tested in the run that uses it")
    with ThrowAwayLocalNode(LocalNode) as throw_away:
        yield throw_away.node


@pytest.fixture
def unlocked_node(unstarted_node):
    """The same node, running without its lock."""
    UnlockedNode(unstarted_node.home).start()
    return unstarted_node


@pytest.fixture(scope="session")
def engine_process():
    """The engine behind `engine`, with kill() and start()."""
    if os.environ.get("CLUSTER_LABEL_TEST_URL"):
        pytest.skip("needs an engine that the tests started themselves")
    with ThrowAwayLocalNode() if ENGINE_KIND == "local" else engines.Node(ENGINE_KIND) as node:
        if ENGINE_KIND == "local":
            node.start()
        yield node


@pytest.fixture(scope="session")
def engine_url(request):
    return os.environ.get("CLUSTER_LABEL_TEST_URL") or request.getfixturevalue("engine_process").url


@pytest.fixture(scope="session")
def engine(engine_url):
    return connect(engine_url)


@pytest.fixture
def index_name(engine):
    """A name of this test's own. Every index that starts with it is deleted afterwards."""
    name = f"test-{uuid.uuid4().hex[:12]}"
    yield name
    for index in engine.request("GET", f"{name}*", "_settings", params={"expand_wildcards": "all"}):
        engine.request("DELETE", index, params={"ignore_unavailable": True})  # a refit may drop it first


@pytest.fixture
def run_cli():
    """Run the command in a process of its own. Keywords are settings: url=... is CLUSTER_LABEL_URL."""

    def run(*arguments, wait=True, **settings):
        process = subprocess.Popen(
            [sys.executable, "-c", RUN_COMMAND, *map(str, arguments)],
            env=os.environ
            | {f"CLUSTER_LABEL_{name.upper()}": str(value) for name, value in settings.items()},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )
        if not wait:
            return process
        stdout, stderr = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    return run


@pytest.fixture
def dead_port():
    """A port that the test holds, and on which nothing listens."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@pytest.fixture
def assert_plain_failure():
    def check(result, *phrases):
        """A non-zero exit, and at the end one or two lines with these phrases."""
        assert result.returncode == 1 and "Traceback" not in result.stderr, result.stderr
        message = result.stderr[result.stderr.index("Error: ") :]
        assert len(message.splitlines()) <= 2, message
        for phrase in phrases:
            assert phrase in message

    return check


# What docs/engines.md says that an account needs, in OpenSearch's words: on its indices, and on the cluster.
OPENSEARCH_PERMISSIONS = {
    "read": (["read"], ["cluster_composite_ops_ro"]),
    "write": (["read", "write"], ["cluster_composite_ops"]),
    "all": (["indices_all"], ["cluster_composite_ops"]),
}
OPENSEARCH_LISTING = {"index_patterns": ["*"], "allowed_actions": ["indices:admin/resolve/index"]}


class SecureEngine:
    """An engine with security and TLS. `admin` is an Engine for the superuser, `elastic`."""

    def __init__(self, url, ca_file, password):
        self.url, self.ca_file, self.password = url, str(ca_file), password
        self.admin = connect(self.url, password=self.password, ca_file=self.ca_file)

    def create_user(self, indices, privilege="read"):
        """Make a user with nothing but this privilege on these indices. Returns (user, password)."""
        user, password = f"user-{secrets.token_hex(4)}", secrets.token_hex(12)
        if self.admin.is_opensearch:
            on_indices, on_cluster = OPENSEARCH_PERMISSIONS[privilege]
            role = {
                "index_permissions": [
                    {"index_patterns": indices, "allowed_actions": on_indices},
                    OPENSEARCH_LISTING,
                ],
                "cluster_permissions": on_cluster,
            }
            self.admin.request("PUT", "_plugins", "_security", "api", "roles", user, body=role)
            account = {"password": password, "opendistro_security_roles": [user]}
        else:
            self.admin.request("PUT", "_security", "role", user, body=self._role(indices, privilege))
            account = {"password": password, "roles": [user]}
        self.admin.request("PUT", *self._users, user, body=account)
        return user, password

    def delete_user(self, user):
        self.admin.request("DELETE", *self._users, user)

    def create_credentials(self, indices, privilege="read"):
        """Likewise, as keywords for `connect`: an API key, or a user on OpenSearch, which has no keys."""
        if self.admin.is_opensearch:
            return dict(zip(("user", "password"), self.create_user(indices, privilege), strict=True))
        body = {"name": "test", "role_descriptors": {"test": self._role(indices, privilege)}}
        return {"api_key": self.admin.request("POST", "_security", "api_key", body=body)["encoded"]}

    @staticmethod
    def basic(user, password):
        """The Authorization header for a user."""
        return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()

    @property
    def _users(self):
        return (
            ("_plugins", "_security", "api", "internalusers")
            if self.admin.is_opensearch
            else ("_security", "user")
        )

    @staticmethod
    def _role(indices, privilege):
        return {"indices": [{"names": indices, "privileges": sorted({"read", privilege})}]}


@pytest.fixture(scope="session")
def secure_engine():
    if ENGINE_KIND == "local":
        pytest.skip("needs accounts: set CLUSTER_LABEL_TEST_ENGINE to elasticsearch-9 or opensearch-2")
    with engines.Node(ENGINE_KIND, secure=True) as node:
        yield SecureEngine(node.url, node.ca_file, node.password)
