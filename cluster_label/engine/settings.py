"""Which engine to use, and as whom: arguments first, then CLUSTER_LABEL_*, then the local node."""

import base64
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from cluster_label.engine.clients import link_through
from cluster_label.engine.connection import DEFAULT_TIMEOUT, Engine
from cluster_label.engine.links import CertifiedNodes, Link, Nodes
from cluster_label.errors import InputError

if TYPE_CHECKING:
    import ssl

Progress = Callable[[str], None]


def connect(
    url: str | Sequence[str] | Any = None,
    *,
    api_key: str | None = None,
    user: str | None = None,
    password: str | None = None,
    ca_file: str | Path | None = None,
    client_cert: str | Path | None = None,
    client_key: str | Path | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
    lazy: bool = False,
) -> Engine:
    """Connect to the cluster at one URL or several, or through an `elasticsearch.Elasticsearch` or
    `opensearchpy.OpenSearch` of your own.

    With none named, use the local node, installing and starting it if need be: at once or, if `lazy`, at
    the first request. `progress` is told each step of that.
    """
    if url is not None and not isinstance(url, str | list | tuple):
        if api_key or user or password or ca_file or client_cert or client_key:
            raise InputError("A client brings its own credentials and certificates. Give them to the client.")
        return Engine(link_through(url), timeout=timeout)
    url = url or _setting("URL")
    if not url:
        return Engine(_local_link(progress, lazy), timeout=timeout)

    # A comma may also be part of a password.
    named = re.split(r"\s*,\s*(?=https?://)", url) if isinstance(url, str) else url
    addresses, users, passwords = zip(*map(_split_url, named), strict=True)
    logins = {login for login in zip(users, passwords, strict=True) if any(login)}
    if len(logins) > 1:
        raise InputError("The URLs hold different credentials, but must be nodes of one cluster.")
    url_user, url_password = logins.pop() if logins else (None, None)
    user, password = user or url_user, password or url_password
    local = _link_to_own_node(addresses, progress)
    if not (api_key or user or password):
        if local:
            return Engine(local, timeout=timeout)
        api_key = _setting("API_KEY")
    authorization = _authorization(api_key, user or _setting("USER"), password or _setting("PASSWORD"))
    link = local.for_others() if local else _nodes(addresses, ca_file, client_cert, client_key)
    assert link is not None
    return Engine(link, authorization=authorization, timeout=timeout)


def _local_link(progress: Progress | None, lazy: bool) -> Link:
    from cluster_label.engine.local_link import LocalLink
    from cluster_label.local.node import LocalNode

    link = LocalLink(LocalNode(), progress)
    if not lazy:
        link.open()
    return link


def _link_to_own_node(addresses: Sequence[str], progress: Progress | None) -> Link | None:
    """The owner of the local node may name its address, and need not name its key."""
    found = re.fullmatch(r"http://(?:127\.0\.0\.1|localhost):(\d+)/?", ",".join(addresses))
    if found is None:
        return None
    from cluster_label.engine.local_link import LocalLink
    from cluster_label.local.finding import own_node_at

    if node := own_node_at(int(found[1])):
        # While it is stopped, credentials in the settings mean that another engine has taken its port.
        is_another = not node.url() and (_setting("API_KEY") or _setting("PASSWORD"))
        return None if is_another else LocalLink(node, progress, addresses[0])
    return None


def _nodes(
    addresses: Sequence[str],
    ca_file: str | Path | None,
    certificate: str | Path | None,
    key: str | Path | None,
) -> Nodes:
    if not any(address.startswith("https:") for address in addresses):
        if certificate or key:
            raise InputError("A client certificate needs an https:// URL.")
        return Nodes(addresses)
    ca_file = ca_file or _setting("CA_FILE")
    if not certificate:
        certificate, key = _setting("CLIENT_CERT"), key or _setting("CLIENT_KEY")
    plain = Nodes(addresses, _tls_context(ca_file) if ca_file else None)
    if certificate:
        return CertifiedNodes(addresses, _certified(_tls_context(ca_file), certificate, key), plain)
    if key:
        raise InputError("A client key needs its certificate. Set CLUSTER_LABEL_CLIENT_CERT.")
    return plain


def _setting(name: str) -> str | None:
    return os.environ.get(f"CLUSTER_LABEL_{name}") or None


def _split_url(url: str) -> tuple[str, str, str]:
    """Take any credentials out of the URL, so that no message prints them."""
    try:
        parts = urlsplit(url.strip() if isinstance(url, str) else "")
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


def _tls_context(ca_file: str | Path | None) -> "ssl.SSLContext":
    import ssl

    import certifi

    try:
        context = ssl.create_default_context(cafile=Path(ca_file or certifi.where()).expanduser())
    except OSError as error:
        raise InputError(
            f"Cannot use the CA file {ca_file} ({error.strerror}). It must hold a certificate in PEM form."
        ) from None
    # Python 3.13 made this check the default, and the CA that Elasticsearch generates fails it.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def _certified(
    context: "ssl.SSLContext", certificate: str | Path, key: str | Path | None
) -> "ssl.SSLContext":
    try:
        context.load_cert_chain(
            Path(certificate).expanduser(),
            Path(key).expanduser() if key else None,
            password=_setting("CLIENT_KEY_PASSWORD") or "",  # without one, OpenSSL would prompt
        )
    except OSError as error:
        raise InputError(
            f"Cannot use the client certificate {certificate} with the key in {key or 'the same file'} "
            f"({error.strerror}). They must be a pair in PEM form, and an encrypted key needs "
            "CLUSTER_LABEL_CLIENT_KEY_PASSWORD."
        ) from None
    return context
