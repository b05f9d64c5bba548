"""The engine's refusals, as errors that give the cause and the next step."""

from typing import Any

from cluster_label.errors import ClusterLabelError, InputError, NotFoundError, UnavailableError

MAX_REASON_LENGTH = 300
FULL_DISK_SIGNS = ("flood-stage", "flood stage", "read-only / allow delete", "No space left on device")
EXPENSIVE_QUERIES = "search.allow_expensive_queries"
LISTING = "indices:admin/resolve/index"
LOCKED = "The local node is locked. Send its key as the password: `cluster-label engine key` prints it."
KEY_ADVICE = "Set CLUSTER_LABEL_API_KEY to what `cluster-label engine key` prints for the node's owner."


class EngineError(ClusterLabelError):
    """An error answer. `envelope` is in Elasticsearch's form, for passing on to an HTTP caller."""

    def __init__(self, message: str, status: int, type: str, envelope: dict[str, Any]) -> None:
        super().__init__(message)
        self.status = status
        self.type = type
        self.envelope = envelope


class MissingIndexError(EngineError, NotFoundError):
    """The engine has no such index."""


class BusyError(EngineError, UnavailableError):
    """A refusal that may pass: the engine is overloaded, starting, or short of shards."""


class FullDiskError(EngineError):
    """The engine takes no writes until space is freed."""


class UnreachableError(UnavailableError):
    """No answer came."""


class NotOursError(InputError):
    """An index that exists, but that cluster-label did not build."""


def engine_error(url: str, status: int, answer: Any) -> EngineError:
    """Turn an error answer (or a failed item of a bulk answer) into the error to raise."""
    error = answer.get("error") if isinstance(answer, dict) else None
    if not isinstance(error, dict):
        error = {"type": "http_exception", "reason": str(error or f"HTTP status {status}")}
        answer = {"error": {"root_cause": [dict(error)], **error}, "status": status}
    kind = str(error.get("type", "exception"))
    reason = _reason(error)
    details = (status, kind, answer)
    if status == 401 and reason == LOCKED:
        return EngineError(f"{url} is a local node that did not get its key. {KEY_ADVICE}", *details)
    if status == 401:
        return EngineError(
            f"{url} did not accept the credentials, or got none. "
            "Set CLUSTER_LABEL_API_KEY, or CLUSTER_LABEL_USER and CLUSTER_LABEL_PASSWORD.",
            *details,
        )
    if any(sign in str(error) for sign in FULL_DISK_SIGNS) and status != 400:
        return FullDiskError(f"The disk of {url} is full. Free some space there and try again.", *details)
    if status == 403 and f"no permissions for [{LISTING}]" in reason:
        return EngineError(
            f"{url} denied this account the list of indices, which needs `{LISTING}` on `*`. "
            "It can still name an index.",
            *details,
        )
    if status == 403 and kind != "cluster_block_exception":
        return EngineError(
            f"{url} denied this account: {reason.partition(', this action is granted')[0]}. "
            "Searching needs `read` on the index; writing needs `all` on NAME*.",
            *details,
        )
    if kind == "index_not_found_exception":
        return MissingIndexError(
            f"No index named {error.get('index', '')!r} at {url}. `cluster-label indices` lists them.",
            *details,
        )
    if status in (429, 502, 503, 504):
        return BusyError(
            f"{url} cannot answer now: {reason}. Check its health and disks, and try again.", *details
        )
    if EXPENSIVE_QUERIES in str(error):
        return EngineError(
            f"{url} has {EXPENSIVE_QUERIES} set to false, which forbids this request: {reason} "
            "Its administrator can set it to true.",
            *details,
        )
    return EngineError(f"{url} refused the request: {reason}", *details)


def _reason(error: dict[str, Any]) -> str:
    """The root and innermost causes, on one line. The outermost is often just 'all shards failed'."""
    innermost = error
    while isinstance(innermost.get("caused_by"), dict):
        innermost = innermost["caused_by"]
    root = (error.get("root_cause") or [error])[0]
    reasons = dict.fromkeys(str(part.get("reason") or part.get("type")) for part in (root, innermost))
    return " ".join(": ".join(reasons).split())[:MAX_REASON_LENGTH]
