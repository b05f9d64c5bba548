"""The ways to reach an engine. A link makes one attempt, and moves off a node that failed it."""

import secrets
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, cast
from urllib.parse import urlsplit

import orjson

if TYPE_CHECKING:
    import ssl

CONNECT_TIMEOUT = 3.0
POOL_SIZE = 64
# Firewalls forget an idle connection without a word, and a write that is lost on one cannot be sent again.
MAX_IDLE_SECONDS = 5.0
# How long a failed node is passed over: longer than the search for a live one takes, and then doubling.
FIRST_REST_SECONDS, LONGEST_REST_SECONDS = 15.0, 60.0
GATEWAY_FAILURES = (502, 503, 504)


class Call(NamedTuple):
    method: str
    target: str
    body: bytes | None
    headers: dict[str, str]
    timeout: float


class Reply(NamedTuple):
    status: int
    answer: Any
    """None if it is not JSON."""
    is_elasticsearch: bool = False


class NoReply(Exception):
    """Raised from the HTTP library's own error, whose chain of causes says what happened."""

    def find(self, *kinds: type[BaseException]) -> BaseException | None:
        cause = self.__cause__
        while cause is not None and not isinstance(cause, kinds):
            cause = cause.__cause__ or cause.__context__
        return cause


class Link:
    url: str
    """For messages, and without credentials."""
    node_count = 1
    is_local = False

    @property
    def identity(self) -> str | None:
        """Set if the link itself proves who calls, as a certificate does."""
        return None

    def for_others(self) -> "Link | None":
        """The same cluster without that proof, or None if it cannot be left out."""
        return self

    def send(self, call: Call) -> Reply:
        raise NotImplementedError

    def close(self) -> None:
        """A link closes only what it opened."""


class Nodes(Link):
    """The nodes at some URLs, taken in turn. It uses the official clients' transport, since each client
    refuses some of the engines that we support."""

    def __init__(self, urls: Sequence[str], tls: "ssl.SSLContext | None" = None) -> None:
        from elastic_transport import NodeConfig, NodePool, Urllib3HttpNode

        urls = list(dict.fromkeys(url.rstrip("/") for url in urls))
        self.url, self.node_count = ",".join(urls), len(urls)
        configs = [
            NodeConfig(
                parts.scheme,
                parts.hostname or "",
                parts.port or (443 if parts.scheme == "https" else 80),
                path_prefix=parts.path,
                connections_per_node=POOL_SIZE,
                ssl_context=tls if parts.scheme == "https" else None,
            )
            for parts in map(urlsplit, urls)
        ]
        self._pool = NodePool(
            configs,
            Urllib3HttpNode,
            dead_node_backoff_factor=FIRST_REST_SECONDS,
            max_dead_node_backoff=LONGEST_REST_SECONDS,
            randomize_nodes=False,
        )
        for node in self._pool.all():
            connections = cast(Any, node).pool
            connections.ConnectionCls = _expiring(connections.ConnectionCls)

    def send(self, call: Call) -> Reply:
        from elastic_transport import TransportError
        from urllib3 import Timeout

        node = self._pool.get()
        limits = Timeout(connect=min(call.timeout, CONNECT_TIMEOUT), read=call.timeout)
        try:
            meta, data = node.perform_request(
                call.method, call.target, call.body, cast(Any, call.headers), cast(float, limits)
            )
        except TransportError as error:
            self._pool.mark_dead(node)
            raise NoReply from error
        if meta.status in GATEWAY_FAILURES:
            self._pool.mark_dead(node)
        else:
            self._pool.mark_live(node)
        return Reply(meta.status, parse(data), "x-elastic-product" in meta.headers)

    def close(self) -> None:
        for node in self._pool.all():
            node.close()


class CertifiedNodes(Nodes):
    """Nodes that are shown a client certificate. `plain` trusts the same servers, and shows none."""

    def __init__(self, urls: Sequence[str], tls: "ssl.SSLContext", plain: Nodes) -> None:
        super().__init__(urls, tls)
        self._plain, self._identity = plain, new_identity()

    @property
    def identity(self) -> str:
        return self._identity

    def for_others(self) -> Link:
        return self._plain

    def close(self) -> None:
        super().close()
        self._plain.close()


def new_identity() -> str:
    return f"\n{secrets.token_hex()}"  # no header can hold a line break, and so pass for it


def parse(data: bytes | str) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        return None


def _expiring(connection_class: Any) -> Any:
    """urllib3 has no limit on idleness, but opens a new connection for one that says it is closed."""

    class Expiring(connection_class):  # type: ignore[misc]
        last_used = 0.0

        def getresponse(self) -> Any:
            response = super().getresponse()
            self.last_used = time.monotonic()
            return response

        @property
        def is_connected(self) -> bool:
            return time.monotonic() - self.last_used < MAX_IDLE_SECONDS and super().is_connected

    return Expiring
