import os
import socket
import sys

import pytest

from cluster_label.engine import EngineError, connect
from cluster_label.errors import InputError, UnavailableError
from cluster_label.local import launch
from cluster_label.local.node import LocalNode, default_home


def test_two_commands_start_one_node_despite_a_taken_port_and_a_stale_pid(unstarted_node, run_cli):
    node, home = unstarted_node, unstarted_node.home
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        taken = squatter.getsockname()[1]
        (home / "node.port").write_text(str(taken))
        (home / "node.url").write_text(f"http://127.0.0.1:{taken}")
        (home / "node.pid").write_text(str(os.getpid()))  # alive, but no node
        assert run_cli("engine", "stop", home=home).stdout == "The local node is not running.\n"
        (home / "node.pid").write_text(str(os.getpid()))
        commands = [run_cli(*words, home=home, wait=False) for words in (["engine", "start"], ["indices"])]
        (url, first), (_, second) = (command.communicate() for command in commands)
    url = url.strip()
    assert [command.returncode for command in commands] == [0, 0], first + second
    assert (first + second).count("Starting the local node") == 1
    assert url == node.url() != f"http://127.0.0.1:{taken}" and url in second

    process = node.process()
    assert node.key() not in " ".join(process.cmdline())
    assert process.uids().real != 0
    engine = connect(url)  # which finds the key, though this process knows nothing of `home`
    (info,) = engine.request("GET", "_nodes")["nodes"].values()
    bound = info["http"]["bound_address"] + info["transport"]["bound_address"]
    assert {address.rpartition(":")[0] for address in bound} == {"127.0.0.1"}
    engine.request("PUT", "kept")
    for method, *path in (("POST", "kept", "_close"), ("DELETE", "*")):
        with pytest.raises(EngineError):
            engine.request(method, *path)

    status = run_cli("engine", "status", home=home)
    assert status.returncode == 0 and url in status.stdout
    (home / "node.pid").unlink()
    assert node.start() == url and node.process().pid == process.pid
    assert run_cli("engine", "stop", home=home).stdout == "Stopped the local node.\n"
    assert node.process() is None and any((home / "data").iterdir())
    assert "stopped" in run_cli("engine", "status", home=home).stdout


def test_a_node_that_cannot_start_says_why(unstarted_node, monkeypatch):
    monkeypatch.setenv("CLUSTER_LABEL_HEAP", "1m")
    with pytest.raises(UnavailableError, match=r"failed to start: .*heap"):
        unstarted_node.start()


def test_status_and_stop_install_nothing(run_cli, tmp_path):
    status = run_cli("engine", "status", home=tmp_path / "node")
    assert status.returncode == 3 and "not installed" in status.stdout
    assert run_cli("engine", "stop", home=tmp_path / "node").returncode == 0
    assert list(tmp_path.iterdir()) == []


def test_no_network_for_the_first_install(unstarted_node, run_cli, dead_port, assert_plain_failure):
    unstarted_node.software.parent.unlink()
    result = run_cli(
        "indices", home=unstarted_node.home, conda_channel=f"http://127.0.0.1:{dead_port}/mirror"
    )
    assert_plain_failure(result, "Could not install", "Check the network", "--url")
    assert not unstarted_node.software.exists()


def test_a_home_that_cannot_be_used_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UnavailableError, match="CLUSTER_LABEL_HOME"):
        LocalNode(tmp_path / "file" / "node").start()
    with pytest.raises(InputError, match="Java cannot use"):
        LocalNode(tmp_path / "a:b").start()
    if launch.account():
        tmp_path.chmod(0o700)
        with pytest.raises(InputError, match="'nobody' cannot reach"):
            LocalNode(tmp_path / "node").start()


@pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's folders")
def test_the_default_home_is_permanent(monkeypatch, tmp_path):
    monkeypatch.delenv("CLUSTER_LABEL_HOME")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert default_home() == tmp_path / ".local/share/cluster-label"
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert str(default_home()) == "/var/lib/cluster-label"


def test_other_systems_are_told_to_use_a_cluster(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(InputError, match="CLUSTER_LABEL_URL"):
        connect()
