"""The link to the local node, which knows its key and keeps it running."""

import copy
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from urllib3.exceptions import NewConnectionError

from cluster_label.engine.errors import LOCKED
from cluster_label.engine.links import Call, Link, Nodes, NoReply, Reply
from cluster_label.local.node import LocalNode, has_ended, is_alive

if TYPE_CHECKING:
    import psutil

_CAUSE = {"type": "security_exception", "reason": LOCKED}
DYING_SECONDS = 3.0  # a killed node closes its port before its process ends


@dataclass
class _Running:
    """Shared by the owner's link and the one for others."""

    nodes: Nodes | None = None
    process: "psutil.Process | None" = None
    changing: threading.Lock = field(default_factory=threading.Lock)


class LocalLink(Link):
    """Starts the node whenever a call finds it stopped. If the user named its `address`, a stopped node
    is an error instead, as any named cluster is."""

    is_local = True

    def __init__(
        self, node: LocalNode, progress: Callable[[str], None] | None = None, address: str | None = None
    ) -> None:
        self.node, self._progress, self.may_start = node, progress, address is None
        self._running = _Running(Nodes([address]) if address else None)
        self._has_key = True

    @property
    def url(self) -> str:  # type: ignore[override]
        return self._running.nodes.url if self._running.nodes else "the local node"

    @property
    def identity(self) -> str | None:
        return f"ApiKey {self.node.key()}" if self._has_key else None

    def for_others(self) -> Link:
        other = copy.copy(self)
        other._has_key = False
        return other

    def open(self) -> Nodes:
        running = self._running
        with running.changing:
            if running.process is None or not is_alive(running.process):
                running.process = None
                if self.may_start or self.node.url():  # `start` also locks a node that runs open
                    url = self.node.start(self._progress)
                    running.process = self.node.process()
                    if running.nodes is None or running.nodes.url != url:
                        running.nodes = Nodes([url])
            assert running.nodes is not None
            return running.nodes

    def send(self, call: Call) -> Reply:
        if self.may_start and not self._has_key and "authorization" not in call.headers:  # spare the start
            return Reply(401, {"error": {"root_cause": [_CAUSE], **_CAUSE}, "status": 401})
        try:
            return self._send(call)
        except NoReply as failure:
            process = self._running.process
            if not (failure.find(NewConnectionError) and process and has_ended(process, DYING_SECONDS)):
                raise
        return self._send(call)

    def _send(self, call: Call) -> Reply:
        nodes = self.open()
        # While the node is down, any account could listen on its port, and must not be sent the key.
        # A dying process loses its command line before its port, and stays alive for a moment after both.
        if (process := self._running.process) and self.node.is_node(process) and (key := self.identity):
            call = call._replace(headers={"authorization": key, **call.headers})
        return nodes.send(call)

    def close(self) -> None:
        if self._running.nodes:
            self._running.nodes.close()
