"""When a call is sent again, and what its caller is told when no attempt gets a reply."""

import itertools
import ssl

from urllib3.exceptions import ConnectTimeoutError, NewConnectionError, ReadTimeoutError
from urllib3.util.ssl_match_hostname import CertificateError

from cluster_label.engine.errors import UnreachableError
from cluster_label.engine.links import GATEWAY_FAILURES, Call, Link, NoReply, Reply

EXTRA_ATTEMPTS = 2  # besides one for each node
_READS = {"_search", "_msearch", "_mget", "_count", "_field_caps", "_analyze", "_refresh", "_terms_enum"}


def only_reads(method: str, path: tuple[str, ...]) -> bool:
    if path[:2] == ("_search", "scroll"):  # each call moves on, so a repeat would skip a page
        return method == "DELETE"
    return method in ("GET", "HEAD") or (method == "POST" and 0 < len(path) <= 2 and path[-1] in _READS)


def send(link: Link, call: Call, *, repeatable: bool) -> Reply:
    """A call that is not repeatable goes out at most once, though it may try every node for a connection."""
    has_timed_out = False
    for attempt in itertools.count(1):
        has_other_node = attempt < link.node_count
        try:
            reply = link.send(call)
        except NoReply as failure:
            if not _was_sent(failure):
                again = has_other_node
            elif failure.find(ReadTimeoutError):  # the call itself may be what stalls nodes, so only once
                again, has_timed_out = repeatable and has_other_node and not has_timed_out, True
            else:
                # The local node drops a connection only by dying, perhaps of this very call.
                again = repeatable and attempt < link.node_count + (1 if link.is_local else EXTRA_ATTEMPTS)
            if not again:
                doubt = " The write may or may not have been made." * (_was_sent(failure) and not repeatable)
                raise UnreachableError(_explain(link, failure) + doubt) from None
        else:
            if not (repeatable and has_other_node and reply.status in GATEWAY_FAILURES):
                break
    return reply


def _was_sent(failure: NoReply) -> bool:
    return not failure.find(NewConnectionError, ConnectTimeoutError, ssl.SSLCertVerificationError)


def _explain(link: Link, failure: NoReply) -> str:
    if untrusted := failure.find(ssl.SSLCertVerificationError, CertificateError):
        detail = str(getattr(untrusted, "verify_message", untrusted))
        return (
            f"The certificate of {link.url} is not trusted ({detail}). "
            "Set CLUSTER_LABEL_CA_FILE to the cluster's CA file, and use a host name that it certifies."
        )
    if tls := failure.find(ssl.SSLError):
        detail = str(getattr(tls, "reason", None) or tls)
        advice = (
            "If it asks for a client certificate, name one that it trusts in CLUSTER_LABEL_CLIENT_CERT."
            if "ALERT" in detail or "EOF" in detail
            else "If the cluster has no TLS, use http://."
        )
        return f"No TLS connection to {link.url} ({detail}). {advice}"
    if failure.find(ReadTimeoutError, ConnectTimeoutError) and not failure.find(NewConnectionError):
        return f"{link.url} did not answer in time. Check its address and its load, and try again."
    if link.is_local:
        return f"Cannot reach {link.url}. Start it with `cluster-label engine start`."
    certificate = ", and whether it asks for a client certificate" * (
        link.url.startswith("https:") and _was_sent(failure)
    )
    return (
        f"Cannot reach {link.url}. "
        f"Check that the cluster is running, and the URL's host, port and http or https{certificate}."
    )
