"""One connection to Elasticsearch 8 or 9, or OpenSearch 2 or 3."""

import contextlib
import copy
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode

import orjson

from cluster_label.engine.errors import (
    BusyError,
    EngineError,
    MissingIndexError,
    engine_error,
)
from cluster_label.engine.links import Call, CertifiedNodes, Link, Nodes
from cluster_label.engine.names import check_expression
from cluster_label.errors import InputError, UnavailableError

DEFAULT_TIMEOUT = 30.0
SEARCH_ATTEMPTS = 3


class Engine:
    """A thread-safe connection, which `connect` makes."""

    def __init__(
        self, link: Link | str, *, authorization: str | None = None, timeout: float = DEFAULT_TIMEOUT
    ) -> None:
        self.link = Nodes([link]) if isinstance(link, str) else link
        self.timeout = timeout
        self._authorization = authorization
        self._learnt: dict[str, str] = {}  # shared with the copies that with_authorization makes

    def __repr__(self) -> str:
        return f"Engine({self.url!r})"

    @property
    def url(self) -> str:
        """The nodes' addresses with commas between, and no credentials."""
        return self.link.url

    @property
    def is_local(self) -> bool:
        return self.link.is_local

    @property
    def caller(self) -> str | None:
        """Who the requests come from: as a rule, their Authorization header. It keeps caches apart."""
        return (self._authorization or "") + (self.link.identity or "") or None

    def with_authorization(self, header: str | None, *, keep_certificate: bool = False) -> "Engine":
        """The same cluster, with `header` in place of our credentials (None: no credentials)."""
        if header is not None and not (header.isascii() and header.isprintable()):
            raise InputError("The Authorization header holds characters that a header cannot.")
        keeps_link = keep_certificate and isinstance(self.link, CertifiedNodes)
        link = self.link if keeps_link else self.link.for_others()
        if link is None:
            raise InputError("A client's own credentials cannot be exchanged. Connect by URL instead.")
        other = copy.copy(self)
        other.link, other._authorization = link, header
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
        repeatable: bool = False,
    ) -> Any:
        """Send one request and return its parsed answer. `body` is JSON data, or ready bytes.

        A read whose answer is lost is sent again. A write is too only if `repeatable` says that making it
        twice does no harm.
        """
        from cluster_label.engine import retries

        is_lines = len(path) <= 2 and path[-1:] in (("_bulk",), ("_msearch",))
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
        status, answer, is_elasticsearch = retries.send(
            self.link,
            Call(method, target, body, headers, timeout or self.timeout),
            repeatable=repeatable or retries.only_reads(method, path),
        )
        if is_elasticsearch:
            self._learnt["product"] = "Elasticsearch"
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
        path = [index, "_search"]
        if isinstance(body, Mapping) and "pit" in body:  # a point in time has fixed its indices and shards
            path = ["_search"]
            params = {
                key: value for key, value in (params or {}).items() if key not in ("routing", "preference")
            }
        for attempt in range(1, SEARCH_ATTEMPTS + 1):
            try:
                answer: dict[str, Any] = self.request("POST", *path, params=params, body=body)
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
        self.link.close()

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
