"""What every request must pass before a route sees it, and the headers that every response carries."""

import re
from contextlib import ExitStack

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cluster_label.errors import ClusterLabelError, InputError
from cluster_label.service.access import ForbiddenError, is_from_another_site
from cluster_label.service.bodies import Bodies
from cluster_label.service.load import one_request
from cluster_label.service.settings import (
    MAX_BODY_BYTES,
    MAX_BULK_BYTES,
    MAX_RECORD_BYTES,
    MAX_TEXTS_BYTES,
    MAX_UPLOAD_BYTES,
    MAX_URL_BYTES,
    Settings,
    is_loopback,
)
from cluster_label.service.wire import DCS_PREFIX, error_response

_UPLOAD = re.compile(r"/_topics(/.*)?")
_BULK = re.compile(r"(/[^/]+)?/_bulk")
_RECORD = re.compile(r"/[^/]+/_(doc|create|update)(/(?!_search_with_clusters$).*)?", re.DOTALL)
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        b"connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"private, no-cache"),
    (b"x-elastic-product", b"Elasticsearch"),  # Elastic's clients refuse any answer without it
]


class _UrlTooLongError(InputError):
    status = 414


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings
        self._bodies = Bodies()
        self._checks_host = is_loopback(settings.host) or bool(settings.allowed_hosts)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        path, headers = scope["path"], Headers(scope=scope)
        with ExitStack() as until_answered:
            try:
                self._check_caller(headers)
                _check_url(scope)
                body = await self._bodies.read(headers, receive, self._body_limit(path), until_answered)
                if body and scope["method"] == "GET":
                    raise InputError("A GET request takes no body. Use POST, or URL parameters.")
            except ClusterLabelError as error:
                refusal = error_response(path, error.status, error.type, str(error))
                return await refusal(scope, receive, send_safely)

            # Every body is JSON, whatever type curl or an Elasticsearch client gives it.
            scope["headers"] = [(b"content-type", b"application/json"), *scope["headers"]]
            unread: list[Message] = [{"type": "http.request", "body": body}]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            with one_request():
                await self._app(scope, replay, send_safely)

    def _check_caller(self, headers: Headers) -> None:
        """Keep other sites' pages out, also one whose name has been made to resolve to this machine."""
        host = headers.get("host", "").lower()
        name = (host if host.endswith("]") else host.rsplit(":", 1)[0]).strip("[]")
        if self._checks_host and not is_loopback(name) and name not in self._settings.allowed_hosts:
            raise ForbiddenError(f"This service does not answer to the host {name!r:.100}. See --allow-host.")
        if (
            is_from_another_site(headers)
            and (origin := headers["origin"]) not in self._settings.allowed_origins
        ):
            raise ForbiddenError(f"Pages from {origin!r:.100} may not call this service. See --allow-origin.")

    def _body_limit(self, path: str) -> int:
        if path == f"{DCS_PREFIX}cluster":
            return MAX_TEXTS_BYTES
        if _UPLOAD.fullmatch(path):
            return MAX_UPLOAD_BYTES
        if self._settings.allow_writes and _BULK.fullmatch(path):
            return MAX_BULK_BYTES
        if self._settings.allow_writes and _RECORD.fullmatch(path):
            return MAX_RECORD_BYTES
        return MAX_BODY_BYTES


def _check_url(scope: Scope) -> None:
    if len(scope["raw_path"]) + len(scope["query_string"]) > MAX_URL_BYTES:
        raise _UrlTooLongError(f"A URL may have at most {MAX_URL_BYTES:,} bytes.")
    # Once decoded, a slash would pass for two parts of the path. Only an id, which comes last, may hold one.
    path = scope["raw_path"].decode("latin-1").lower()
    if "%2f" in (path.split("/")[1] if _RECORD.fullmatch(path) else path):
        raise InputError("An index name cannot hold a slash.")
