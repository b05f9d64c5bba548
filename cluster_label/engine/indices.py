"""Listing and deleting our indices, and telling them from everyone else's."""

import contextlib
from dataclasses import dataclass

from cluster_label.engine import builders
from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import MissingIndexError, NotOursError
from cluster_label.engine.manifest import MANIFEST_FIELD, MANIFEST_ID, current_generation
from cluster_label.engine.names import check_name, is_generation_of
from cluster_label.errors import ConflictError


@dataclass(frozen=True)
class IndexInfo:
    name: str
    kind: str
    count: int
    generation: str
    format: int
    dictionary: str


def list_indices(engine: Engine) -> list[IndexInfo]:
    """Our indices that this account may search, by name."""
    aliases = engine.request("GET", "_resolve", "index", "*")["aliases"]
    names = sorted(
        alias["name"]
        for alias in aliases
        if len(alias["indices"]) == 1 and is_generation_of(alias["name"], alias["indices"][0])
    )
    if not names:
        return []
    answer = engine.request(
        "POST",
        "_mget",
        params={"_source_excludes": f"{MANIFEST_FIELD}.data"},
        body={"docs": [{"_index": name, "_id": MANIFEST_ID} for name in names]},
    )
    manifests = (document["_source"][MANIFEST_FIELD] for document in answer["docs"] if document.get("found"))
    return [IndexInfo(**{key: stored[key] for key in IndexInfo.__annotations__}) for stored in manifests]


def delete_index(engine: Engine, name: str) -> None:
    """Delete our index `name`, and whatever dead runs have left under that name."""
    check_name(name)
    builders.clear_leftovers(engine, name)
    generation: str | None = owned_generation(engine, name) or current_generation(engine, name)  # or raises
    while generation is not None:
        with contextlib.suppress(MissingIndexError):
            engine.request("DELETE", generation)
            return
        generation = owned_generation(engine, name)  # another run replaced it first


def owned_generation(engine: Engine, name: str) -> str | None:
    """The generation behind `name`, or None if the name is free. Someone else's name is a conflict."""
    try:
        return current_generation(engine, name)
    except MissingIndexError:
        return None
    except NotOursError as error:
        raise ConflictError(f"{error} It is never replaced or deleted: choose another name.") from None
