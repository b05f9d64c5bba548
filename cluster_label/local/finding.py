"""Telling whether an address is that of a local node of this account."""

import contextlib
import os
import stat
import sys
from pathlib import Path

import psutil

from cluster_label.local.launch import MARKER
from cluster_label.local.node import PLATFORMS, PORTS, LocalNode


def own_node_at(port: int) -> LocalNode | None:
    """The usual node if this is its port, or a locked one that runs in another CLUSTER_LABEL_HOME."""
    if sys.platform not in PLATFORMS:
        return None
    if (node := LocalNode()).port() == port:
        return node
    for process in psutil.process_iter() if port >= PORTS.start else ():
        with contextlib.suppress(psutil.Error, OSError):
            for home in (
                Path(w.removeprefix(MARKER)).parent for w in process.cmdline() if w.startswith(MARKER)
            ):
                node = LocalNode(home)
                if (
                    _is_ours_alone(node.home)
                    and node.port() == port
                    and node.url()
                    and not node.runs_unlocked
                ):
                    return node
    return None


def _is_ours_alone(home: Path) -> bool:
    """Any process can claim any folder."""
    status = home.stat()
    is_shared = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return status.st_uid == os.geteuid() and not is_shared and (home / "node.key").exists()
