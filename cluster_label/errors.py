"""Failures that a user can act on. Each message gives the cause and the next step, in a line or two."""


class ClusterLabelError(Exception):
    """The base of every expected failure. `status` and `type` fill the HTTP error envelope."""

    status = 500
    type = "exception"


class InputError(ClusterLabelError, ValueError):
    """A file, option or request that cannot be used as it is."""

    status = 400
    type = "illegal_argument_exception"


class NotFoundError(ClusterLabelError, LookupError):
    """An index, record or area that does not exist."""

    status = 404
    type = "resource_not_found_exception"


class ConflictError(ClusterLabelError):
    """A name that is in use, an index that is not ours, or a run that lost to another."""

    status = 409
    type = "conflict_exception"


class UnavailableError(ClusterLabelError):
    """An engine that is down, timed out or gave only part of an answer."""

    status = 503
    type = "engine_unavailable_exception"


def check_range(what: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InputError(f"{what} must be from {low:,} to {high:,}, not {value:,}.")
