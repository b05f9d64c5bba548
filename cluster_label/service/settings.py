"""How the service is exposed, and its stated limits."""

import ipaddress
import re
from collections.abc import Sequence
from dataclasses import dataclass

from cluster_label.engine.names import is_plain_name
from cluster_label.errors import InputError

MAX_BODY_BYTES = 1 << 20
MAX_TEXTS_BYTES = 16 << 20  # the body of POST /service/cluster
MAX_RECORD_BYTES = 16 << 20  # the body of a write of one record
MAX_BULK_BYTES = 100 << 20  # Elasticsearch's own limit, at which its clients' helpers cut a batch
MAX_UPLOAD_BYTES = 32 << 20  # the body of a request under /_topics
MAX_HELD_BYTES = 256 << 20  # the bodies over MAX_BODY_BYTES that one worker holds at once
MAX_URL_BYTES = 32 << 10


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8080
    public: Sequence[str] = ()
    """Indices that anyone may search, with the service's own credentials."""
    allowed_origins: Sequence[str] = ()
    allowed_hosts: Sequence[str] = ()
    """Host names besides the loopback ones, such as a reverse proxy's."""
    allow_writes: bool = False
    """Whether callers may add, change and delete records, with their own credentials."""

    def __post_init__(self) -> None:
        for name in self.public:
            if not is_plain_name(name):
                raise InputError(f"The option `public` takes names without wildcards, not {name!r}.")
        for origin in self.allowed_origins:
            if not re.fullmatch(r"https?://[a-z0-9.:\[\]_-]+", origin):
                raise InputError(
                    f"The option `allowed_origins` takes origins such as https://example.org, not {origin!r}."
                )
        for host in self.allowed_hosts:
            if not re.fullmatch(r"[a-z0-9._-]+", host):
                raise InputError(
                    f"The option `allowed_hosts` takes lower-case names without ports, not {host!r}."
                )

    @property
    def is_private(self) -> bool:
        """Whether only this machine can call. An allowed host means that a proxy lets others in."""
        return is_loopback(self.host) and not self.allowed_hosts


def is_loopback(host: str) -> bool:
    if host in ("localhost", "127.0.0.1"):
        return True
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
