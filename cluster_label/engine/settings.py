"""Which engine to use, and as whom: arguments first, then CLUSTER_LABEL_*, then the local node."""

import base64
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from cluster_label.engine.connection import DEFAULT_TIMEOUT, Engine
from cluster_label.errors import InputError

if TYPE_CHECKING:
    import ssl


def connect(
    url: str | None = None,
    *,
    api_key: str | None = None,
    user: str | None = None,
    password: str | None = None,
    ca_file: str | Path | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Callable[[str], None] | None = None,
) -> Engine:
    """Connect to the named cluster. With none named, use the local node, installing and starting it if
    need be; `progress` is told each step of that."""
    url = url or _setting("URL")
    if not url:
        from cluster_label.local.node import LocalNode

        return Engine(LocalNode().start(progress), timeout=timeout, is_local=True)

    url, url_user, url_password = _split_url(url)
    user, password = user or url_user, password or url_password
    if not (api_key or user or password):
        api_key = _setting("API_KEY")
    authorization = _authorization(api_key, user or _setting("USER"), password or _setting("PASSWORD"))
    tls = _tls_context(ca_file or _setting("CA_FILE")) if url.startswith("https:") else None
    return Engine(url, authorization=authorization, tls=tls, timeout=timeout)


def _setting(name: str) -> str | None:
    return os.environ.get(f"CLUSTER_LABEL_{name}") or None


def _split_url(url: str) -> tuple[str, str, str]:
    """Take any credentials out of the URL, so that no message prints them."""
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or parts.query or parts.fragment or "@" in parts.path or " " in url.strip():
        raise InputError("The cluster's URL must look like https://HOST:9200 or http://HOST:9200.")
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    return address, unquote(parts.username or ""), unquote(parts.password or "")


def _authorization(api_key: str | None, user: str | None, password: str | None) -> str | None:
    if api_key:
        api_key = api_key.strip().removeprefix("ApiKey ")
        if not (api_key.isascii() and api_key.isprintable()):
            raise InputError("The API key holds characters that no key has. Copy its `encoded` value again.")
        return f"ApiKey {_base64(api_key) if ':' in api_key else api_key}"
    if password:
        return "Basic " + _base64(f"{user or 'elastic'}:{password}")
    if user:
        raise InputError(f"The user {user!r} has no password. Set CLUSTER_LABEL_PASSWORD.")
    return None


def _base64(text: str) -> str:
    return base64.b64encode(text.encode(errors="surrogateescape")).decode()


def _tls_context(ca_file: str | Path | None) -> "ssl.SSLContext | None":
    if ca_file is None:
        return None
    import ssl

    try:
        context = ssl.create_default_context(cafile=Path(ca_file).expanduser())
    except OSError as error:
        raise InputError(
            f"Cannot use the CA file {ca_file} ({error.strerror}). It must hold a certificate in PEM form."
        ) from None
    # Python 3.13 made this check the default, and the CA that Elasticsearch generates fails it.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
