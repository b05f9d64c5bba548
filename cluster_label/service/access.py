"""Whose credentials a request runs with, and which indices it may name."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from fastapi import Request
from starlette.datastructures import Headers

from cluster_label.engine import Engine, EngineError, check_expression
from cluster_label.engine.errors import LISTING
from cluster_label.engine.links import CertifiedNodes
from cluster_label.engine.local_link import LocalLink
from cluster_label.errors import ClusterLabelError, InputError, UnavailableError
from cluster_label.local.node import LocalNode
from cluster_label.service.peers import is_own_account
from cluster_label.service.settings import Settings

SECURITY_CHECK_SECONDS = 2.0  # shorter than any restart, so a cluster cannot lose its security unnoticed
MAX_INDEX_BYTES = 1_000  # once quoted, it must fit the engine's request line


class ForbiddenError(ClusterLabelError):
    status = 403
    type = "security_exception"


class ReadOnlyError(ClusterLabelError):
    status = 405
    type = "read_only_exception"


class Grant(NamedTuple):
    engine: Engine
    is_public: bool
    """It runs with the service's own credentials, so whatever the caller wrote must be confined."""


@dataclass
class Access:
    engine: Engine
    settings: Settings
    _trusted_until: dict[str, float] = field(default_factory=dict)

    @property
    def local_node(self) -> LocalNode | None:
        """The node that this service starts when a request needs it."""
        link = self.engine.link
        return link.node if isinstance(link, LocalLink) and link.may_start else None

    @property
    def has_no_indices(self) -> bool:
        """Whether that is known without an engine, which then need not be started to list them."""
        return self.local_node is not None and not self.local_node.has_data

    def as_caller(self, authorization: str | None) -> Engine | None:
        """The engine with the caller's credentials, or None if nothing would check them."""
        if self.engine.link.for_others() is None:
            return None
        if isinstance(self.engine.link, CertifiedNodes):
            # A certificate that only opens the connection is needed by all. One that logs in is ours alone.
            if self._holds("certificate", self._certificate_is_no_login):
                return self.engine.with_authorization(authorization, keep_certificate=True)
            try:
                refuses_strangers(self.engine)
            except UnavailableError:
                return None
        # A cluster without security takes any Authorization header, so a header alone proves nothing.
        if self.settings.is_private or self._holds("security", lambda: refuses_strangers(self.engine)):
            return self.engine.with_authorization(authorization)
        return None

    def is_public(self, index: str) -> bool:
        return all(name in self.settings.public for name in index.split(","))

    @contextmanager
    def grant(self, index: str, authorization: str | None) -> Iterator[Grant]:
        is_public = self.is_public(index)
        if (authorization or not is_public) and (engine := self.as_caller(authorization)):
            yield Grant(engine, is_public=False)
        elif is_public:
            with self.as_service() as engine:
                yield Grant(engine, is_public=True)
        else:
            raise ForbiddenError(
                f"{self.why_nobody_is_checked}, so only indices named with --public are served, "
                f"not {index!r}."
            )

    @property
    def why_nobody_is_checked(self) -> str:
        if self.engine.link.identity:
            return "The service cannot reach the cluster as anyone but itself"
        return "The cluster has no security"

    @contextmanager
    def as_service(self) -> Iterator[Engine]:
        try:
            yield self.engine
        except EngineError as error:
            if error.status in (401, 403):  # not the caller's fault, and the reason names our account
                raise UnavailableError(
                    "The cluster refused the service's credentials. They need `read` on each public index "
                    f"and, to list those on OpenSearch, `{LISTING}` on `*`."
                ) from None
            raise

    def _holds(self, fact: str, check: Callable[[], bool]) -> bool:
        if time.monotonic() > self._trusted_until.get(fact, 0) and check():
            self._trusted_until[fact] = time.monotonic() + SECURITY_CHECK_SECONDS
        return time.monotonic() <= self._trusted_until.get(fact, 0)

    def _certificate_is_no_login(self) -> bool:
        return status_of(self.engine.with_authorization(None, keep_certificate=True)) == 401


def _check_index(index: str) -> None:
    check_expression(index)
    if len(index.encode(errors="replace")) > MAX_INDEX_BYTES:
        raise InputError(f"The index names may have at most {MAX_INDEX_BYTES:,} bytes in all.")


def is_from_another_site(headers: Headers) -> bool:
    """Browsers name the page's origin in every request that is not a plain GET."""
    origin = headers.get("origin")
    is_own = origin is None or origin.partition("://")[2] == headers.get("host", "").lower()
    return not is_own and headers.get("sec-fetch-site") != "same-origin"


def refuses_strangers(engine: Engine) -> bool:
    return status_of(engine.with_authorization(None)) != 200


def status_of(engine: Engine, timeout: float | None = None) -> int:
    """200, 401 or 403 for `GET /`. Raises UnavailableError for anything else."""
    try:
        engine.request("GET", timeout=timeout)
    except EngineError as error:
        if error.status in (401, 403):
            return error.status
        raise UnavailableError(str(error)) from None
    return 200


def access_of(request: Request) -> Access:
    access: Access = request.app.state.access
    return access


def authorization_of(request: Request) -> str | None:
    """The caller's header. The local node's owner needs none, since the system says who is calling."""
    if header := request.headers.get("authorization"):
        return header
    access = access_of(request)
    if access.settings.is_private and access.engine.is_local and is_own_account(request):
        return access.engine.caller
    return None


@contextmanager
def grant(request: Request, index: str) -> Iterator[Grant]:
    """Every route that names an index reaches the engine through this."""
    access = access_of(request)
    _check_index(index)
    # The owner sees a public index as its other callers do.
    authorization = (
        request.headers.get("authorization") if access.is_public(index) else authorization_of(request)
    )
    with access.grant(index, authorization) as granted:
        yield granted


def writer(request: Request) -> Engine:
    """Every route of `--allow-writes` reaches the engine through this. `--public` plays no part in it."""
    access = access_of(request)
    if not access.settings.allow_writes:
        raise ReadOnlyError("This service is read-only. Start it with --allow-writes to use this route.")
    if is_from_another_site(request.headers):
        raise ForbiddenError("Another site's page may not write, even if --allow-origin lets it search.")
    if engine := access.as_caller(authorization_of(request)):
        return engine
    raise ForbiddenError(
        f"{access.why_nobody_is_checked}, so nothing would check who writes. "
        "Without security, writes need --host 127.0.0.1 and no --allow-host."
    )
