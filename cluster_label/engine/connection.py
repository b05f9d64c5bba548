"""One connection to Elasticsearch 8 or 9, or OpenSearch 2 or 3."""

import contextlib
import copy
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import quote, urlencode, urlsplit

import orjson

from cluster_label.engine.errors import (
    BusyError,
    EngineError,
    MissingIndexError,
    UnreachableError,
    engine_error,
)
from cluster_label.engine.names import check_expression
from cluster_label.errors import InputError, UnavailableError

if TYPE_CHECKING:
    import ssl

DEFAULT_TIMEOUT = 30.0
CONNECT_TIMEOUT = 3.0
POOL_SIZE = 64
SEARCH_ATTEMPTS = 3


class Engine:
    """A thread-safe connection. It uses the official clients' transport, since each client refuses
    some of the engines that we support."""

    def __init__(
        self,
        url: str,
        *,
        authorization: str | None = None,
        tls: "ssl.SSLContext | None" = None,
        timeout: float = DEFAULT_TIMEOUT,
        is_local: bool = False,
    ) -> None:
        from elastic_transport import NodeConfig, Urllib3HttpNode

        self.url = url.rstrip("/")
        self.timeout = timeout
        self.is_local = is_local
        self._authorization = authorization
        self._learnt: dict[str, str] = {}  # shared with the copies that with_authorization makes
        parts = urlsplit(self.url)
        self._node = Urllib3HttpNode(
            NodeConfig(
                parts.scheme,
                parts.hostname or "",
                parts.port or (443 if parts.scheme == "https" else 80),
                path_prefix=parts.path,
                connections_per_node=POOL_SIZE,
                ssl_context=tls,
            )
        )

    def __repr__(self) -> str:
        return f"Engine({self.url!r})"

    @property
    def caller(self) -> str | None:
        """The Authorization header that requests carry. Caches use it to keep callers apart."""
        return self._authorization

    def with_authorization(self, header: str | None) -> "Engine":
        """The same connection pool, with `header` in place of our credentials (None: no credentials)."""
        if header is not None and not (header.isascii() and header.isprintable()):
            raise InputError("The Authorization header holds characters that a header cannot.")
        other = copy.copy(self)
        other._authorization = header
        return other

    @property
    def is_opensearch(self) -> bool:
        if "product" not in self._learnt:
            self._identify()
        return self._learnt.get("product") == "OpenSearch"

    def describe(self) -> str:
        """For example 'Elasticsearch 9.4.3 at https://example.org:9200'."""
        if "version" not in self._learnt:
            self._identify()
        title = " ".join(self._learnt[key] for key in ("product", "version") if key in self._learnt)
        return f"the local node ({title}) at {self.url}" if self.is_local else f"{title} at {self.url}"

    def _identify(self) -> None:
        try:
            version = self.request("GET").get("version", {})
        except EngineError as error:
            if error.status != 403:
                raise
            # Any account may ask Elasticsearch who it is, and a successful answer names the product.
            with contextlib.suppress(EngineError):
                self.request("GET", "_security", "_authenticate")
            self._learnt.setdefault("product", "OpenSearch")
            return
        if not isinstance(version, dict) or "number" not in version:
            raise self._not_an_engine()
        # OpenSearch in compatibility mode leaves out its name, but only Elasticsearch has a flavour.
        self._learnt.setdefault("product", "OpenSearch" if "build_flavor" not in version else "Elasticsearch")
        self._learnt["version"] = version["number"]

    def request(
        self,
        method: str,
        *path: str,
        params: Mapping[str, Any] | None = None,
        body: Any = None,
        timeout: float | None = None,
    ) -> Any:
        """Send one request and return its parsed answer. `body` is JSON data, or ready bytes."""
        is_lines = path[-1:] in (("_bulk",), ("_msearch",))
        try:
            target = _target(path, params)
            if body is not None and not isinstance(body, bytes):
                body = orjson.dumps(body, option=orjson.OPT_SERIALIZE_NUMPY)
        except (UnicodeError, orjson.JSONEncodeError) as error:
            raise InputError(f"The request cannot be sent to the engine: {error}.") from None
        headers = {"accept": "application/json"}
        if body is not None:
            headers["content-type"] = "application/x-ndjson" if is_lines else "application/json"
        if self._authorization is not None:
            headers["authorization"] = self._authorization
        status, data = self._send(method, target, body, headers, timeout or self.timeout)
        try:
            answer = orjson.loads(data)
        except orjson.JSONDecodeError:
            answer = None
        if status >= 400:
            raise engine_error(self.url, status, answer)
        if answer is None:
            raise self._not_an_engine()
        return answer

    def search(
        self, index: str, body: Mapping[str, Any] | bytes, params: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        """A complete answer or an error. A search that lost a shard is repeated, since another copy
        of the shard, or the index that has just replaced it, can answer."""
        check_expression(index)
        for attempt in range(1, SEARCH_ATTEMPTS + 1):
            try:
                answer: dict[str, Any] = self.request("POST", index, "_search", params=params, body=body)
            except (BusyError, MissingIndexError) as error:
                really_missing = error.envelope["error"].get("index") in index.split(",")
                if really_missing or attempt == SEARCH_ATTEMPTS:
                    raise
            else:
                if answer.get("timed_out") or not _lost_shards(answer):
                    break
            time.sleep(0.02 * attempt)
        return self.check_complete(answer)

    def check_complete(self, answer: dict[str, Any]) -> dict[str, Any]:
        """Refuse a search answer that timed out or lost shards."""
        if answer.get("timed_out"):
            raise UnavailableError(f"The search timed out at {self.url}. Narrow it or try again.")
        if _lost_shards(answer):
            shards = answer["_shards"]
            for failure in shards.get("failures", ()):
                # A query that does not suit one of several indices is the caller's mistake.
                if failure["reason"].get("type") in ("query_shard_exception", "illegal_argument_exception"):
                    raise engine_error(self.url, 400, {"error": failure["reason"], "status": 400})
            raise UnavailableError(
                f"Only {shards['successful']} of {shards['total']} shards answered at {self.url}. "
                "Check the cluster's health and try again."
            )
        # The shards of a remote cluster that was skipped are not counted at all.
        if any(answer.get("_clusters", {}).get(state) for state in ("skipped", "partial", "failed")):
            raise UnavailableError(f"A remote cluster of {self.url} did not answer in full. Try again.")
        return answer

    def close(self) -> None:
        self._node.close()

    def _send(
        self, method: str, target: str, body: bytes | None, headers: dict[str, str], timeout: float
    ) -> tuple[int, bytes]:
        from elastic_transport import ConnectionTimeout, TlsError, TransportError
        from urllib3 import Timeout

        limits = Timeout(connect=min(timeout, CONNECT_TIMEOUT), read=timeout)
        try:
            meta, data = self._node.perform_request(
                method, target, body, cast(Any, headers), request_timeout=cast(float, limits)
            )
        except TlsError as error:
            raise UnreachableError(self._tls_advice(error.errors[0])) from None
        except ConnectionTimeout:
            raise UnreachableError(
                f"{self.url} did not answer in time. Check its address and its load, and try again."
            ) from None
        except TransportError:
            advice = (
                "Start it with `cluster-label engine start`."
                if self.is_local
                else "Check that the cluster is running, and the URL's host, port and http or https."
            )
            raise UnreachableError(f"Cannot reach {self.url}. {advice}") from None
        if "x-elastic-product" in meta.headers:
            self._learnt["product"] = "Elasticsearch"
        return meta.status, data

    def _tls_advice(self, error: BaseException) -> str:
        cause = error.args[0] if error.args and isinstance(error.args[0], Exception) else error
        detail = getattr(cause, "verify_message", None) or getattr(cause, "reason", None) or cause
        if "certificate" in str(cause).lower() or "match" in str(cause):
            return (
                f"The certificate of {self.url} is not trusted ({detail}). "
                "Set CLUSTER_LABEL_CA_FILE to the cluster's CA file, and use a host name that it certifies."
            )
        return f"No TLS connection to {self.url} ({detail}). If the cluster has no TLS, use http://."

    def _not_an_engine(self) -> UnavailableError:
        return UnavailableError(
            f"{self.url} does not answer like Elasticsearch or OpenSearch. Check the URL."
        )


def _lost_shards(answer: Mapping[str, Any]) -> bool:
    shards = answer.get("_shards")
    return shards is not None and (shards["failed"] > 0 or shards["successful"] < shards["total"])


def _target(path: tuple[str, ...], params: Mapping[str, Any] | None) -> str:
    for segment in path:
        if segment in ("", ".", ".."):
            raise InputError(f"{segment!r} is not a name.")
    target = "/" + "/".join(quote(segment, safe=",*") for segment in path)
    if not params:
        return target
    values = {key: str(value).lower() if isinstance(value, bool) else value for key, value in params.items()}
    return f"{target}?{urlencode(values)}"
