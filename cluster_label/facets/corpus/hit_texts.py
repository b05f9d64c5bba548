"""Each hit's title and body, from wherever the engine keeps them."""

from collections.abc import Mapping, Sequence
from typing import Any

from cluster_label.engine import Engine, EngineError
from cluster_label.facets.corpus.bounded import bounded_search, these_hits
from cluster_label.facets.corpus.fetched import as_list
from cluster_label.facets.corpus.mapping import FieldMapping, field_of, values_at

Hit = Mapping[str, Any]
HITS_AT_ONCE = 500


def hit_texts(
    engine: Engine,
    index: str,
    mapping: FieldMapping,
    hits: Sequence[Hit],
    request: Mapping[str, Any],
    params: Mapping[str, Any],
) -> list[tuple[str, str]]:
    """What the search did not return is fetched: an alias, a `copy_to` target, or a field that the request
    left out. Line breaks between the pieces keep a phrase from spanning two."""
    found = mapping.read(hits, request)
    lacking = [
        place for place, pieces in enumerate(found) if not all(pieces.values()) and "_id" in hits[place]
    ]
    for start in range(0, len(lacking), HITS_AT_ONCE):
        places = lacking[start : start + HITS_AT_ONCE]
        names = {
            field_of(source) for place in places for source, pieces in found[place].items() if not pieces
        }
        again = {"query": these_hits([hits[place] for place in places]), "size": len(places)}
        again |= {key: request[key] for key in ("pit",) if key in request}
        fetched = _fetch_fields(engine, index, sorted(names), again, params)
        for place in places:
            fields = fetched.get((hits[place]["_index"], hits[place]["_id"]), {})
            found[place] = {s: pieces or fields.get(field_of(s), []) for s, pieces in found[place].items()}

    def joined(pieces: Mapping[str, list[str]], sources: Sequence[str]) -> str:
        return "\n".join([piece for source in sources for piece in pieces[source]])

    return [(joined(pieces, mapping.title), joined(pieces, mapping.content)) for pieces in found]


def _fetch_fields(
    engine: Engine, index: str, names: list[str], request: Mapping[str, Any], params: Mapping[str, Any]
) -> dict[tuple[str, str], dict[str, list[str]]]:
    origins = _origins(engine, index, names)
    wanted = sorted({origin for name in names for origin in origins[name]})
    routed = {key: params[key] for key in ("routing", "preference") if key in params}
    stored = {**request, "stored_fields": wanted}
    try:
        answer = bounded_search(engine, index, {**stored, "fields": wanted}, routed)
    except EngineError as error:
        if "_source" not in str(error):  # `fields` is refused where the source is disabled
            raise
        answer = bounded_search(engine, index, stored, routed)
    return {
        (hit["_index"], hit["_id"]): {
            name: [text for origin in origins[name] for text in values_at(hit.get("fields"), origin)]
            for name in names
        }
        for hit in answer["hits"]["hits"]
    }


def _origins(engine: Engine, index: str, names: list[str]) -> dict[str, list[str]]:
    """The fields that hold each one's values. Elasticsearch follows `copy_to` itself; OpenSearch does not."""
    origins = {name: {name: None} for name in names}
    if engine.is_opensearch:
        for mapped in engine.request("GET", index, "_mapping", "field", "*").values():
            for origin, field in sorted(mapped["mappings"].items()):
                targets = [t for its in field["mapping"].values() for t in as_list(its.get("copy_to"))]
                for name in names:
                    if name in targets or name.rpartition(".")[0] in targets:
                        origins[name][origin] = None
    return {name: list(found) for name, found in origins.items()}
