"""Whose credentials a request runs with, and which indices it may name."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from fastapi import Request
from starlette.datastructures import Headers

from cluster_label.engine import Engine, EngineError, check_expression
from cluster_label.errors import ClusterLabelError, InputError, UnavailableError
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
    _secure_until: float = 0.0

    @property
    def has_no_indices(self) -> bool:
        """Whether that is known without an engine, which then need not be started to list them."""
        return False

    def as_caller(self, authorization: str | None) -> Engine | None:
        """The engine with the caller's credentials, or None if nothing would check them."""
        if self.settings.is_private or self._has_security():
            return self.engine.with_authorization(authorization)
        return None

    @contextmanager
    def grant(self, index: str, authorization: str | None) -> Iterator[Grant]:
        _check_index(index)
        is_public = all(name in self.settings.public for name in index.split(","))
        if (authorization or not is_public) and (engine := self.as_caller(authorization)):
            yield Grant(engine, is_public=False)
        elif is_public:
            with self.as_service() as engine:
                yield Grant(engine, is_public=True)
        else:
            raise ForbiddenError(
                f"The cluster has no security, so only indices named with --public are served, not {index!r}."
            )

    @contextmanager
    def as_service(self) -> Iterator[Engine]:
        try:
            yield self.engine
        except EngineError as error:
            if error.status in (401, 403):  # not the caller's fault, and the reason names our account
                raise UnavailableError(
                    "The cluster refused the service's credentials. They need `read` on each public index."
                ) from None
            raise

    def _has_security(self) -> bool:
        """A cluster without security takes any Authorization header, so a header alone proves nothing."""
        if time.monotonic() > self._secure_until and refuses_strangers(self.engine):
            self._secure_until = time.monotonic() + SECURITY_CHECK_SECONDS
        return time.monotonic() <= self._secure_until


def _check_index(index: str) -> None:
    check_expression(index)
    if len(index.encode(errors="replace")) > MAX_INDEX_BYTES:
        raise InputError(f"The index names may have at most {MAX_INDEX_BYTES:,} bytes in all.")


def is_from_another_site(headers: Headers) -> bool:
    """Browsers name the page's origin in every request that is not a plain GET."""
    origin = headers.get("origin")
    is_own = origin is None or origin.partition("://")[2] == headers.get("host", "").lower()
    return not is_own and headers.get("sec-fetch-site") != "same-origin"


def refuses_strangers(engine: Engine, timeout: float | None = None) -> bool:
    """Raises UnavailableError if the engine does not answer."""
    try:
        engine.with_authorization(None).request("GET", timeout=timeout)
    except EngineError as error:
        if error.status in (401, 403):
            return True
        raise UnavailableError(str(error)) from None
    return False


def access_of(request: Request) -> Access:
    access: Access = request.app.state.access
    return access


def authorization_of(request: Request) -> str | None:
    return request.headers.get("authorization") or None


@contextmanager
def grant(request: Request, index: str) -> Iterator[Grant]:
    """Every route that names an index reaches the engine through this."""
    with access_of(request).grant(index, authorization_of(request)) as granted:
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
        "The cluster has no security, so nothing would check who writes. "
        "Give it security, or serve on 127.0.0.1 without --allow-host."
    )
