"""Items as a kind of live index. A build fits the points, and every other write embeds with that fit."""

import contextlib
import zlib
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import orjson

from cluster_label.engine import Engine, EngineError, Manifest, field_terms, load_mapping
from cluster_label.engine.indices import refresh
from cluster_label.engine.kinds import HIDDEN_FIELD, REFIT_SHARE, Encoded, Entry, Fitted, Kind, Spool
from cluster_label.engine.live import LiveIndex
from cluster_label.engine.manifest import read_attachment
from cluster_label.errors import InputError, check_range
from cluster_label.files import ReadOptions
from cluster_label.ranking import limits, stored
from cluster_label.ranking.dimensions import Floats
from cluster_label.ranking.fit import Facts, Fit, fit
from cluster_label.ranking.model import Model
from cluster_label.ranking.profiles import Profile, analyse
from cluster_label.ranking.schema import KINDS, Schema
from cluster_label.text import fold_name

DEFAULT_LAMBDA = 1.0
FEW_WRITES = 4  # a small area is refitted when it has doubled or taken this many, and not at every write
_BASIC_FIELDS = ("name", "area", "lat", "lon")


class ItemKind(Kind[Fit]):
    """`schema` and `lambda_` are what the caller gave. A rebuild adds them to what the index has."""

    analysed_field = stored.AREA_FIELD

    def __init__(self, schema: Schema, lambda_: float | None = None, reads: Collection[str] = KINDS) -> None:
        if lambda_ is not None:
            check_range("Lambda", lambda_, 0, limits.MAX_LAMBDA)
        self.name, self.reads = schema.kind, reads
        self._schema, self._lambda = schema, lambda_

    def schema(self, base: Manifest | None) -> Schema:
        return Schema.stored_in(base).extended(self._schema) if base else self._schema

    def lambda_(self, base: Manifest | None) -> float:
        if self._lambda is not None:
            return self._lambda
        return float(base.data["lambda"]) if base else DEFAULT_LAMBDA

    def own_fields(self, base: Manifest | None) -> Collection[str]:
        return (*_BASIC_FIELDS, *self.schema(base).fields)

    def fit(self, engine: Engine, records: Spool, base: Manifest | None) -> Fitted:
        schema = self.schema(base)
        area_count = len({fold_name(fields["area"]) for _, fields in records})
        if not area_count:
            raise InputError(f"There are no {schema.kind} to fit. Add some with the option `append`.")
        check_range("The number of areas", area_count, 1, limits.MAX_AREAS)
        space = fit(analyse(records, schema), schema, self.lambda_(base))
        rows = {profile.id: row for row, profile in enumerate(space.profiles)}

        def source(id: str, fields: dict[str, Any]) -> Encoded:
            row = rows[id]
            return id, _source(
                engine, schema, fields, space.profiles[row], space.vectors[row], space.facts[row]
            )

        body = mapping(schema)
        ours = body["mappings"]["properties"][HIDDEN_FIELD]["properties"]
        ours["vector"] = stored.vector_field(engine).mapping(ours["vector"], space.model.dimensions.count)
        return Fitted(body, (source(*entry) for entry in records), space.model.to_json, space.fit.to_bytes())

    def load(self, engine: Engine, manifest: Manifest) -> Fit:
        return Fit.from_bytes(read_attachment(engine, manifest), Model.from_json(manifest.data))

    def encode(self, engine: Engine, fit: Fit, records: list[Entry]) -> Iterable[Encoded]:
        profiles = analyse(records, fit.schema)
        for (id, fields), profile, embedded in zip(records, profiles, fit.transform(profiles), strict=True):
            source = _source(engine, fit.schema, fields, profile, *embedded)
            source[HIDDEN_FIELD]["lookup"]["after_fit"] = profile.area_key
            yield id, source

    def check(self, base: Manifest, source: dict[str, Any]) -> dict[str, Any]:
        """With `name` and `area`, every field is what its name says. Else they are found as in a file."""
        fields = {name: value for name, value in source.items() if name != HIDDEN_FIELD}
        kept = {"id": fields.pop("id")} if "id" in fields else {}
        is_named = fields.keys() >= {"name", "area"}
        roles = {role: role if role in fields else "" for role in self.own_fields(base) if is_named}
        try:
            return (
                next(self.schema(base).read([fields], ReadOptions(columns={**roles, "id": ""}))).fields | kept
            )
        except InputError as error:
            raise InputError(str(error).partition(" Correct it, or")[0]) from None

    def original(self, source: dict[str, Any]) -> dict[str, Any]:
        fields, ours = super().original(source), source.get(HIDDEN_FIELD)
        if isinstance(ours, Mapping):
            if ours.get("budget_text"):  # format 1
                fields["budget"] = ours["budget_text"]
            # The engine's own _update may have changed a number since.
            fields |= {name: text for name, text, read in ours.get("listed", ()) if fields.get(name) == read}
        return fields

    def is_due(self, index: LiveIndex, manifest: Manifest, changes: int) -> bool:
        """Also when one area has changed much, or is new: its points depend on that area alone."""
        engine = index.engine
        with contextlib.suppress(EngineError):  # an account may lack the right, and sees it a moment later
            refresh(engine, manifest.generation)
        if super().is_due(index, manifest, changes):
            return bool(stored.counts_by(engine, manifest, stored.AREA_FIELD))  # else there is nothing to fit
        fitted = {key: area["count"] for key, area in manifest.data["areas"].items()}
        changed = stored.counts_by(engine, manifest, stored.AFTER_FIT_FIELD)
        if changes > sum(changed.values()):  # some may be deletions, which show only in the areas' counts
            if not (left := stored.counts_by(engine, manifest, stored.AREA_FIELD)):
                return False
            changed |= {key: max(changed.get(key, 0), was - left.get(key, 0)) for key, was in fitted.items()}
        return any(
            count > max(REFIT_SHARE * fitted.get(key, 0), min(fitted.get(key, 0), FEW_WRITES))
            for key, count in changed.items()
        )


def mapping(schema: Schema) -> dict[str, Any]:
    """The settings and mappings of an index, but for the vector's length."""
    body = load_mapping("items")
    properties = body["mappings"]["properties"]
    properties |= {field: {"type": "text"} for field in schema.texts}
    properties |= {field: {"type": "double"} for field in schema.numbers}
    labels = {"type": "keyword", "ignore_above": limits.MAX_NAME_LENGTH, "fields": {"text": {"type": "text"}}}
    properties |= dict.fromkeys(schema.categories, labels)
    return body


def _source(
    engine: Engine, schema: Schema, fields: dict[str, Any], profile: Profile, vector: Floats, facts: Facts
) -> dict[str, Any]:
    source, listed = dict(fields), []
    for attribute in schema.number_attributes:
        given = source.pop(attribute.name, None)
        if (number := attribute.parse(given)) is not None:
            source[attribute.name] = int(number) if number.is_integer() else number
        if given is not None and given != number:
            listed.append([attribute.name, given, number])
    lookup: dict[str, Any] = {
        "id": profile.id,
        "name": fold_name(fields["name"]),
        "area": profile.area_key,
        "categories": [term for attribute in schema.category_attributes for term in attribute.terms(fields)],
        "draw": zlib.crc32(profile.id.encode()) >> 1,
    }
    if "lat" in fields and "lon" in fields:
        lookup["location"] = {"lat": fields["lat"], "lon": fields["lon"]}
    source[HIDDEN_FIELD] = {
        **orjson.loads(profile.search_terms),
        "vector": stored.vector_field(engine).encode(vector),
        "fields": field_terms({name: value for name, value in fields.items() if name not in schema.numbers}),
        "facts": [facts[attribute.name] for attribute in schema.attributes],
        "listed": listed,
        "lookup": lookup,
    }
    return source
