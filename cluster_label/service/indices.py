"""What there is to search."""

from typing import Any

from fastapi import Request, Response

from cluster_label import facets
from cluster_label.engine import Engine, EngineError, list_indices
from cluster_label.service import shapes
from cluster_label.service.access import access_of, authorization_of, grant
from cluster_label.service.wire import json_response, new_router

router = new_router("Indices")


@router.get("/_indices", response_model=shapes.Indices)
def indices(request: Request) -> Response:
    """The indices that the caller may search: ours first, then the others."""
    access, authorization = access_of(request), authorization_of(request)
    if access.has_no_indices:
        return json_response({"indices": []})
    caller = access.as_caller(authorization)
    sees_public = bool(access.settings.public) and not (caller and authorization)
    found: dict[str, dict[str, Any]] = {}
    try:
        found = _visible(caller) if caller else {}
    except EngineError as error:
        if not (sees_public and error.status in (401, 403)):
            raise
    if sees_public:
        with access.as_service() as engine:
            found |= {name: info for name, info in _visible(engine).items() if name in access.settings.public}
    listed = sorted(found.values(), key=lambda info: (info["kind"] == "foreign", info["name"]))
    return json_response({"indices": listed})


@router.get("/{index}/_text_fields", response_model=dict[str, list[str]])
def text_fields(request: Request, index: str) -> Response:
    """The fields that can serve as title and body of an index that cluster-label did not build."""
    with grant(request, index) as (engine, _):
        return json_response({"fields": facets.text_fields(engine, index)})


def _visible(engine: Engine) -> dict[str, dict[str, Any]]:
    resolved = engine.request("GET", "_resolve", "index", "*")
    names = [entry["name"] for kind in ("indices", "aliases", "data_streams") for entry in resolved[kind]]
    found = {name: {"name": name, "kind": "foreign", "count": None} for name in names if name[0] != "."}
    for info in list_indices(engine):
        found[info.name] = {"name": info.name, "kind": info.kind, "count": info.count}
        found.pop(info.generation, None)
    return found
