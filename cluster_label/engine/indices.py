"""Listing and deleting our indices, and telling them from everyone else's."""

import contextlib
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from cluster_label.engine import builders
from cluster_label.engine.cache import expire
from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import EngineError, MissingIndexError, NotOursError
from cluster_label.engine.manifest import (
    HIDE_MANIFEST,
    MANIFEST_ID,
    WITHOUT_DATA,
    Manifest,
    parse_manifest,
    read_outline,
)
from cluster_label.engine.names import check_name, home_of
from cluster_label.errors import ConflictError, UnavailableError

SLOW_TIMEOUT = 3600.0


@dataclass(frozen=True)
class IndexInfo:
    name: str
    kind: str
    count: int
    generation: str
    format: int
    dictionary: str
    changed: int = 0
    """How many records have been added, changed or deleted since the fit."""
    unanalysed: int = 0
    """How many were written straight to the engine. A reindex takes them in."""
    unfinished_runs: int = 0
    """How many large appends or deletions are under way, or died before their end."""


def list_indices(engine: Engine) -> list[IndexInfo]:
    """Our indices that this account may search, by name."""
    aliases = engine.request("GET", "_resolve", "index", "*")["aliases"]
    names = sorted(
        alias["name"]
        for alias in aliases
        if len(alias["indices"]) == 1 and home_of(alias["indices"][0]) == alias["name"]
    )
    if not names:
        return []
    wanted = [{"_index": name, "_id": MANIFEST_ID} for name in names]
    documents = engine.request("POST", "_mget", params=WITHOUT_DATA, body={"docs": wanted})["docs"]
    found = []
    for name, document in zip(names, documents, strict=True):
        if document.get("found"):
            with contextlib.suppress(MissingIndexError):  # it has just been deleted
                found.append(_describe(engine, parse_manifest(name, document)))
    return found


def index_info(engine: Engine, name: str) -> IndexInfo:
    return _describe(engine, read_outline(engine, name))


def _describe(engine: Engine, manifest: Manifest) -> IndexInfo:
    count, changed, unanalysed = manifest.count, 0, 0
    if manifest.analysed_field:  # else it takes no live writes
        count, changed = count_records(engine, manifest.name), changes_since_fit(engine, manifest)
        analysed = {"exists": {"field": manifest.analysed_field}}
        unanalysed = count_records(engine, manifest.name, without=analysed)
    return IndexInfo(
        *(manifest.name, manifest.kind, count, manifest.generation, manifest.format, manifest.dictionary),
        changed=changed,
        unanalysed=unanalysed,
        unfinished_runs=len(manifest.unfinished_runs),
    )


def count_records(engine: Engine, index: str, without: dict[str, Any] | None = None) -> int:
    query: dict[str, Any] = {"bool": {"filter": HIDE_MANIFEST, "must_not": without or []}}
    answer = engine.search(index, {"size": 0, "track_total_hits": True, "query": query})
    return int(answer["hits"]["total"]["value"])


def count_operations(engine: Engine, manifest: Manifest) -> int | None:
    """How many writes of records the generation has taken. The engine numbers them, so writers need not.

    None if the account may not see that, or the cluster does not tell.
    """
    try:
        params = {"level": "shards", "filter_path": "indices.*.shards.*.seq_no.max_seq_no"}
        answer = engine.request("GET", manifest.generation, "_stats", "docs", params=params)
    except EngineError:
        return None
    shards = answer.get("indices", {}).get(manifest.generation, {}).get("shards", {})
    total = sum(max(copy["seq_no"]["max_seq_no"] for copy in copies) + 1 for copies in shards.values())
    return total - manifest.revision if shards else None


def changes_since_fit(engine: Engine, manifest: Manifest) -> int:
    if (operations := count_operations(engine, manifest)) is not None:
        return max(operations - manifest.operations, 0)
    return abs(count_records(engine, manifest.name) - manifest.count)


def refresh(engine: Engine, index: str) -> None:
    """Make all writes so far visible, or raise."""
    if engine.request("POST", index, "_refresh", timeout=SLOW_TIMEOUT)["_shards"]["failed"]:
        raise UnavailableError(
            f"Some shards failed at {engine.url}. Check the cluster's health and try again."
        )


def delete_index(engine: Engine, name: str) -> None:
    """Delete our index `name`, and whatever dead runs have left under that name."""
    check_name(name)
    builders.clear_leftovers(engine, name)
    current: Manifest | None = owned_generation(engine, name) or read_outline(engine, name)  # or raises
    while current is not None:
        with contextlib.suppress(MissingIndexError):
            engine.request("DELETE", current.generation)
            break
        current = owned_generation(engine, name)  # another run replaced it first
    expire(name)


def owned_generation(engine: Engine, name: str) -> Manifest | None:
    """The outline of the generation behind `name`, or None if the name is free. Someone else's name is a
    conflict."""
    try:
        current = read_outline(engine, name)
    except MissingIndexError:
        return None
    except NotOursError as error:
        raise ConflictError(f"{error} It is never replaced or deleted: choose another name.") from None
    if current.home != name:
        raise ConflictError(
            f"{name!r} is another name for a generation of {current.home!r}. "
            "It is never replaced or deleted: name the index itself, or choose another name."
        )
    return current


def claim_name(engine: Engine, name: str, *, overwrite: bool, kinds: Collection[str]) -> Manifest | None:
    """The outline of what has the name now, if anything. Raises if a new generation may not take it."""
    check_name(name)
    current = owned_generation(engine, name)
    if current is not None and current.kind not in kinds:
        raise ConflictError(
            f"The index {name!r} holds {current.kind}, not {next(iter(kinds))}. "
            "Choose another name, or delete it first."
        )
    if current is not None and not overwrite:
        raise NameInUseError(
            f"The index {name!r} exists. Use the option `replace` to rebuild it, "
            "or the option `append` to add to it."
        )
    return current


class NameInUseError(ConflictError):
    """One of our indices has the name already."""
