"""What searching needs to know about an index, kept as one reserved document inside it.

The alias's filter hides that document from searches but not from a GET, so an account with nothing but
`read` on the alias can fetch it, and it changes at the very moment that the generation does.
"""

import base64
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import resources
from typing import Any, NamedTuple

import orjson

from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import BusyError, EngineError, MissingIndexError, NotOursError
from cluster_label.engine.names import check_expression, home_of, is_plain_name, write_alias
from cluster_label.errors import InputError, UnavailableError

FORMAT = 2
MANIFEST_ID = "_cluster_label_manifest"
ATTACHMENT_ID = "_cluster_label_attachment"
RESERVED_IDS = (MANIFEST_ID, ATTACHMENT_ID)
MANIFEST_FIELD = "cluster_label_manifest"
HIDE_MANIFEST = {"bool": {"must_not": {"ids": {"values": list(RESERVED_IDS)}}}}
WITHOUT_DATA = {"_source_excludes": f"{MANIFEST_FIELD}.data"}
MAX_ID_BYTES = 512

Kinds = str | Collection[str] | None


@dataclass(frozen=True)
class Manifest:
    name: str  # as it was asked for: our alias, or a user's own
    generation: str
    kind: str
    format: int
    dictionary: str
    data: dict[str, Any]  # the fit, which only the kind understands
    count: int = 0  # of the records when they were fitted
    operations: int = 0  # how many writes of records the generation had taken by then
    fields: list[list[str]] = field(default_factory=list)  # name, type and path of each of the user's
    analysed_field: str = ""  # a record that lacks it was written straight to the engine
    epoch: int = 0  # how many generations came before this one
    has_format_1_ids: bool = False
    unfinished_runs: list[int] = field(default_factory=list)  # checksums of their inputs
    revision: int = 1  # how often the manifest has been written

    @property
    def home(self) -> str:
        """Our own alias."""
        return home_of(self.generation) or self.name


class Version(NamedTuple):
    generation: str
    revision: int


class GenerationChanged(UnavailableError):
    """The index was replaced between two requests that belong together."""


def load_mapping(name: str) -> dict[str, Any]:
    """The settings and mappings in es_mappings/<name>.json."""
    file = resources.files("cluster_label.es_mappings") / f"{name}.json"
    body: dict[str, Any] = orjson.loads(file.read_bytes())
    return body


def checked_id(id: str) -> str:
    if id in RESERVED_IDS:
        raise InputError(f"The id {id!r} is reserved. Give the record another.")
    encoded = id.encode(errors="replace")
    if not 0 < len(encoded) <= MAX_ID_BYTES or id != encoded.decode():
        raise InputError(f"The id {id[:40]!r} must be text of 1 to {MAX_ID_BYTES} bytes.")
    return id


def manifest_document(manifest: Manifest) -> dict[str, Any]:
    # The data goes as a string, so that the engine can neither reorder nor refuse any of it.
    data = orjson.dumps(manifest.data, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    stored = {**vars(manifest), "name": manifest.home, "data": data}
    del stored["revision"]
    return {MANIFEST_FIELD: stored}


def attachment_document(attachment: bytes) -> dict[str, Any]:
    return {MANIFEST_FIELD: {"attachment": base64.b64encode(attachment).decode()}}


def parse_manifest(name: str, document: Mapping[str, Any]) -> Manifest:
    """From the answer to a GET. Of a newer format, only what today's has too."""
    stored = document["_source"][MANIFEST_FIELD]
    known = {key: value for key, value in stored.items() if key in Manifest.__annotations__}
    found = {"name": name, "generation": document["_index"], "revision": document["_version"]}
    return Manifest(**{**known, **found, "data": orjson.loads(stored.get("data", "{}"))})


def read_manifest(engine: Engine, name: str, kind: Kinds = None, *, restored: bool = False) -> Manifest:
    """Ask the engine for the manifest of our index `name`, which must hold `kind` if that is given.

    A `restored` index may have any name.
    """
    manifest = parse_manifest(name, _get_document(engine, name, {}, any_name=restored))
    if manifest.format > FORMAT:
        raise InputError(
            f"The index {name!r} has format {manifest.format}, and this version reads up to {FORMAT}. "
            "Upgrade cluster-label."
        )
    kinds = [kind] if isinstance(kind, str) else list(kind or ())
    if kinds and manifest.kind not in kinds:
        raise InputError(
            f"The index {name!r} holds {manifest.kind}, not {' or '.join(kinds)}. Name another index."
        )
    return manifest


def read_outline(engine: Engine, name: str) -> Manifest:
    """The very latest manifest, of any format, without its data."""
    return parse_manifest(name, _get_document(engine, name, {**WITHOUT_DATA, "realtime": True}))


def read_attachment(engine: Engine, manifest: Manifest) -> bytes:
    """The part of the fit that only writers need."""
    document = _get_document(engine, manifest.name, {}, id=ATTACHMENT_ID)
    check_generation(engine, manifest, [document])
    return base64.b64decode(document["_source"][MANIFEST_FIELD]["attachment"])


def amend_manifest(engine: Engine, manifest: Manifest, change: Callable[[Manifest], Manifest]) -> Manifest:
    """Apply `change` to the latest manifest of a published generation, again if another writer was faster."""
    while True:
        document = _get_document(engine, manifest.name, {"realtime": True})
        check_generation(engine, manifest, [document])
        latest = parse_manifest(manifest.name, document)
        if (changed := change(latest)) == latest:
            return latest
        unchanged = {"if_seq_no": document["_seq_no"], "if_primary_term": document["_primary_term"]}
        try:
            answer = engine.request(
                "PUT",
                *(write_alias(manifest.generation), "_doc", MANIFEST_ID),
                params={**unchanged, "require_alias": True, "refresh": True},
                body=manifest_document(changed),
            )
            return replace(changed, revision=answer["_version"])
        except EngineError as error:
            if error.status != 409:
                raise


def current_version(engine: Engine, name: str) -> Version:
    document = _get_document(engine, name, {"_source": False})
    return Version(document["_index"], document["_version"])


def current_generation(engine: Engine, name: str) -> str:
    """The concrete index that `name` stands for now."""
    return current_version(engine, name).generation


def check_generation(engine: Engine, manifest: Manifest, hits: Sequence[Mapping[str, Any]]) -> None:
    """Raise GenerationChanged unless the search that gave `hits` ran on the manifest's generation."""
    if hits:
        unchanged = all(hit["_index"] == manifest.generation for hit in hits)
    else:
        unchanged = current_generation(engine, manifest.name) == manifest.generation
    if not unchanged:
        raise GenerationChanged(f"The index {manifest.name!r} was replaced during the request. Try again.")


def _get_document(
    engine: Engine,
    name: str,
    params: Mapping[str, Any],
    *,
    id: str = MANIFEST_ID,
    any_name: bool = False,
    retry: bool = True,
) -> dict[str, Any]:
    not_ours = NotOursError(f"The index {name!r} was not built by cluster-label.")
    if not is_plain_name(check_expression(name)):
        raise not_ours
    try:
        document: dict[str, Any] = engine.request(
            "GET", name, "_doc", id, params={"realtime": False, **params}
        )
    except (MissingIndexError, BusyError) as error:
        if retry and error.envelope["error"].get("index") != name:  # the old generation has just gone
            return _get_document(engine, name, params, id=id, any_name=any_name, retry=False)
        if isinstance(error, MissingIndexError) and _is_data_stream(engine, name):
            raise not_ours from None
        raise
    except EngineError as error:
        # 404: no such document. 400: an alias on several indices, or an index that needs routing.
        if error.status in (400, 404) and error.type != "index_closed_exception":
            engine.describe()  # fails if whatever answered is no engine at all
            raise not_ours from None
        raise
    # The engine's own _reindex copies the manifest but not the hidden fields, so the name counts too.
    index = document.get("_index", "") if isinstance(document, dict) else ""
    if not (home_of(index) or (any_name and index)):
        engine.describe()
        raise not_ours
    return document


def _is_data_stream(engine: Engine, name: str) -> bool:
    """A GET of a document takes a data stream for a missing index."""
    try:
        return bool(engine.request("GET", "_resolve", "index", name)["data_streams"])
    except EngineError:
        return False
