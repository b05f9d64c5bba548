"""Elasticsearch's requests to write, as `Write`s. What we would not honour is refused, never ignored."""

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import orjson
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cluster_label.engine.operations import RecordVersion, Refresh, Write
from cluster_label.errors import InputError

Model = TypeVar("Model", bound=BaseModel)
Action = Literal["index", "create", "update", "delete"]

ID_BYTES = 15  # 20 characters, as the engine's own ids have
_ACTIONS: tuple[Action, ...] = ("index", "create", "update", "delete")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class _Conditions(_Strict):
    if_seq_no: int | None = Field(None, ge=0, lt=2**63, description="Write only if the record is unchanged.")
    if_primary_term: int | None = Field(None, ge=1, lt=2**63, description="It goes with `if_seq_no`.")
    retry_on_conflict: int | None = Field(None, description="Not needed: an update is always retried.")
    require_alias: bool | None = Field(None, description="Not needed: no write creates an index.")

    def expected(self) -> RecordVersion | None:
        if self.if_seq_no is None and self.if_primary_term is None:
            return None
        if self.if_seq_no is None or self.if_primary_term is None:
            raise InputError("Give if_seq_no and if_primary_term together, as a read or a write gave them.")
        return RecordVersion(self.if_seq_no, self.if_primary_term)


class BulkOptions(_Strict):
    refresh: Refresh | Literal[""] = Field("false", description="Make the write searchable before answering.")
    require_alias: bool | None = Field(None, description="Not needed: no write creates an index.")
    timeout: str | None = Field(None, description="Accepted, and of no effect.")
    pretty: str | None = None


class WriteOptions(BulkOptions, _Conditions):
    op_type: Literal["index", "create"] = "index"


class GetOptions(_Strict):
    realtime: bool = Field(True, description="A read always sees the latest write.")
    pretty: str | None = None


class Update(_Strict):
    doc: dict[str, Any] = Field(description="The fields to change. Scripts are not supported.")
    upsert: dict[str, Any] | None = None
    doc_as_upsert: bool = False
    detect_noop: bool = True


class _Header(_Conditions):
    index: str | None = Field(None, alias="_index")
    id: str | None = Field(None, alias="_id")
    type: Literal["_doc"] | None = Field(None, alias="_type")


@dataclass(frozen=True)
class Item:
    """One action of a bulk request."""

    index: str
    action: Action
    id: str
    write: Write | InputError


def to_write(action: Action, id: str, body: bytes, conditions: _Conditions) -> Write:
    expected = conditions.expected()
    if action == "create" and expected:
        raise InputError("A record that is being created has no version to compare. Leave out if_seq_no.")
    if action == "delete":
        return Write(action, id, expected=expected)
    source = _json_object(body, "The record" if action != "update" else "The update")
    if action != "update":
        return Write(action, id, source, expected=expected)
    if "script" in source:
        raise InputError("An update cannot have a script here. Send the changed fields as `doc`.")
    update = _validated(Update, source, "The update")
    upsert = update.doc if update.doc_as_upsert else update.upsert
    if expected and upsert is not None:
        raise InputError("An update with if_seq_no cannot also be an upsert.")
    return Write(action, id, update.doc, upsert, expected, update.detect_noop)


def new_id() -> str:
    return secrets.token_urlsafe(ID_BYTES)


def bulk_items(body: bytes, default_index: str | None) -> Iterator[Item]:
    """A faulty action line stops the request, since nothing after it can be read. A faulty record is one
    failed item."""
    lines = enumerate(body.removeprefix(b"\xef\xbb\xbf").split(b"\n"), 1)
    for number, line in lines:
        if not line.strip():
            continue
        place = f"Line {number}"
        named = _json_object(line, place)
        action = next((action for action in _ACTIONS if list(named) == [action]), None)
        if action is None:
            raise InputError(f"{place} must name one action: {', '.join(_ACTIONS)}.")
        header = _validated(_Header, named[action], place)
        if not (index := header.index or default_index):
            raise InputError(f"{place} names no _index, and nor does the path.")
        if header.id is None and action in ("update", "delete"):
            raise InputError(f"{place} names no _id to {action}.")
        _, record = (number, b"") if action == "delete" else next(lines, (number, b""))
        if action != "delete" and not record.strip():
            raise InputError(f"{place} has no record on the line after it.")
        id = new_id() if header.id is None else header.id
        try:
            yield Item(index, action, id, to_write(action, id, record, header))
        except InputError as error:
            yield Item(index, action, id, error)


def _json_object(text: bytes, what: str) -> dict[str, Any]:
    try:
        value = orjson.loads(text.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise InputError(f"{what} is not JSON: {error}.") from None
    if not isinstance(value, dict):
        raise InputError(f"{what} must be a JSON object.")
    return value


def _validated(model: type[Model], value: Mapping[str, Any], what: str) -> Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = "it is not supported" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise InputError(f"{what}: {'.'.join(map(str, problem['loc'])):.100}: {cause}.") from None
