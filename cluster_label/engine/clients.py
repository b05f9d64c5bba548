"""Links through the user's own client, with its nodes, credentials and signing.

The client's own retries are left out, since they would repeat a write whose answer was lost.
"""

import functools
import sys
from typing import TYPE_CHECKING, Any

from cluster_label.engine.links import GATEWAY_FAILURES, Call, Link, NoReply, Reply, new_identity, parse
from cluster_label.errors import InputError

if TYPE_CHECKING:
    from elasticsearch import Elasticsearch

_FAILURES = tuple(range(300, 600))  # to come back as answers, which we turn into errors of our own


def link_through(client: Any) -> Link:
    opensearchpy = sys.modules.get("opensearchpy")  # whoever has such a client has imported it
    if opensearchpy is not None and isinstance(client, opensearchpy.OpenSearch):
        return _OpenSearchLink(client)
    from elasticsearch import Elasticsearch

    if isinstance(client, Elasticsearch):
        return _ElasticsearchLink(client)
    raise InputError(
        "connect() takes a URL, a list of URLs, an elasticsearch.Elasticsearch or an "
        f"opensearchpy.OpenSearch, not {type(client).__name__}."
    )


class _ClientLink(Link):
    def __init__(self, urls: list[str]) -> None:
        self.url, self.node_count = ",".join(sorted(urls)), len(urls)
        self._identity = new_identity()

    @property
    def identity(self) -> str:
        return self._identity

    def for_others(self) -> None:
        """A client may hold credentials anywhere: in headers, a certificate or a signer."""


class _ElasticsearchLink(_ClientLink):
    def __init__(self, client: "Elasticsearch") -> None:
        super().__init__([node.base_url for node in client.transport.node_pool.all()])
        once = client.options(max_retries=0, ignore_status=_FAILURES)
        self._with_timeout = functools.lru_cache(lambda seconds: once.options(request_timeout=seconds))

    def send(self, call: Call) -> Reply:
        from elasticsearch import SerializationError, TransportError, UnsupportedProductError

        try:
            response = self._with_timeout(call.timeout).perform_request(
                call.method, call.target, headers=call.headers, body=call.body
            )
        except UnsupportedProductError:
            raise InputError(
                f"Elasticsearch's client refuses {self.url}, which is not Elasticsearch. "
                "Pass its URL, or an opensearchpy.OpenSearch."
            ) from None
        except SerializationError:
            return Reply(200, None)
        except TransportError as error:
            raise NoReply from error
        answer = response.body if isinstance(response.body, dict | list) else None
        return Reply(response.meta.status, answer, "x-elastic-product" in response.meta.headers)


class _OpenSearchLink(_ClientLink):
    def __init__(self, client: Any) -> None:
        self._transport = client.transport
        super().__init__([node.host for node in self._transport.connection_pool.connections])

    def send(self, call: Call) -> Reply:
        node = self._transport.get_connection()
        try:
            status, headers, data = node.perform_request(
                call.method,
                call.target,
                body=call.body,
                headers=call.headers,
                timeout=call.timeout,
                ignore=_FAILURES,
            )
        except sys.modules["opensearchpy"].ConnectionError as error:
            self._transport.mark_dead(node)
            raise NoReply from error
        if status in GATEWAY_FAILURES:
            self._transport.mark_dead(node)
        else:
            self._transport.connection_pool.mark_live(node)
        return Reply(status, parse(data), "x-elastic-product" in map(str.lower, headers))
