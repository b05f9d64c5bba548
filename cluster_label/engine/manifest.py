"""What searching needs to know about an index, kept as one reserved document inside it.

The alias's filter hides that document from searches but not from a GET, so an account with nothing but
`read` on the alias can fetch it, and it changes at the very moment that the data does.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Any

import orjson

from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import BusyError, EngineError, MissingIndexError, NotOursError
from cluster_label.engine.names import check_expression, is_generation_of, is_plain_name
from cluster_label.errors import InputError, UnavailableError

FORMAT = 1
MANIFEST_ID = "_cluster_label_manifest"
MANIFEST_FIELD = "cluster_label_manifest"
HIDE_MANIFEST = {"bool": {"must_not": {"ids": {"values": [MANIFEST_ID]}}}}


@dataclass(frozen=True)
class Manifest:
    name: str
    generation: str
    kind: str
    format: int
    dictionary: str
    data: dict[str, Any]
    count: int = 0


class GenerationChanged(UnavailableError):
    """The index was replaced between two requests that belong together."""


def load_mapping(name: str) -> dict[str, Any]:
    """The settings and mappings in es_mappings/<name>.json."""
    file = resources.files("cluster_label.es_mappings") / f"{name}.json"
    body: dict[str, Any] = orjson.loads(file.read_bytes())
    return body


def manifest_document(manifest: Manifest) -> dict[str, Any]:
    # The data goes as a string, so that the engine can neither reorder nor refuse any of it.
    data = orjson.dumps(manifest.data, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return {MANIFEST_FIELD: {**vars(manifest), "data": data}}


def read_manifest(engine: Engine, name: str, kind: str | None = None) -> Manifest:
    """Ask the engine for the manifest of our index `name`, which must hold `kind` if that is given."""
    document = _get_document(engine, name, with_source=True)
    stored = document["_source"][MANIFEST_FIELD]
    if stored["format"] > FORMAT:
        raise InputError(
            f"The index {name!r} has format {stored['format']}, and this version reads up to {FORMAT}. "
            "Upgrade cluster-label."
        )
    if kind is not None and stored["kind"] != kind:
        raise InputError(f"The index {name!r} holds {stored['kind']}, not {kind}. Name another index.")
    return Manifest(**{**stored, "generation": document["_index"], "data": orjson.loads(stored["data"])})


def current_generation(engine: Engine, name: str) -> str:
    """The concrete index that `name` stands for now."""
    return str(_get_document(engine, name, with_source=False)["_index"])


def check_generation(engine: Engine, manifest: Manifest, hits: Sequence[Mapping[str, Any]]) -> None:
    """Raise GenerationChanged unless the search that gave `hits` ran on the manifest's generation."""
    if hits:
        unchanged = all(hit["_index"] == manifest.generation for hit in hits)
    else:
        unchanged = current_generation(engine, manifest.name) == manifest.generation
    if not unchanged:
        raise GenerationChanged(f"The index {manifest.name!r} was replaced during the search. Try again.")


def _get_document(engine: Engine, name: str, *, with_source: bool, retry: bool = True) -> dict[str, Any]:
    not_ours = NotOursError(f"The index {name!r} was not built by cluster-label.")
    if not is_plain_name(check_expression(name)):
        raise not_ours
    try:
        document: dict[str, Any] = engine.request(
            "GET", name, "_doc", MANIFEST_ID, params={"_source": with_source, "realtime": False}
        )
    except (MissingIndexError, BusyError) as error:
        if retry and error.envelope["error"].get("index") != name:  # the old generation has just gone
            return _get_document(engine, name, with_source=with_source, retry=False)
        if isinstance(error, MissingIndexError) and _is_data_stream(engine, name):
            raise not_ours from None
        raise
    except EngineError as error:
        # 404: no such document. 400: an alias on several indices, or an index that needs routing.
        if error.status in (400, 404) and error.type != "index_closed_exception":
            engine.describe()  # fails if whatever answered is no engine at all
            raise not_ours from None
        raise
    if not isinstance(document, dict) or not is_generation_of(name, document.get("_index", "")):
        engine.describe()
        raise not_ours
    return document


def _is_data_stream(engine: Engine, name: str) -> bool:
    """A GET of a document takes a data stream for a missing index."""
    try:
        return bool(engine.request("GET", "_resolve", "index", name)["data_streams"])
    except EngineError:
        return False
