"""Writes of single records, each with its own outcome, as Elasticsearch's document routes have them."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, NamedTuple

from cluster_label.engine import bulk, fence
from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import engine_error
from cluster_label.engine.field_types import FieldTypes
from cluster_label.engine.kinds import Kind
from cluster_label.engine.manifest import RESERVED_IDS, Manifest, check_generation, checked_id, read_outline
from cluster_label.engine.survey import Survey
from cluster_label.engine.writer import Target, with_fields
from cluster_label.errors import ClusterLabelError, ConflictError, InputError, NotFoundError
from cluster_label.files import values
from cluster_label.files.table import BadRow

Refresh = Literal["true", "false", "wait_for"]
Outcome = dict[str, Any] | ClusterLabelError
"""The engine's answer for one record, or why it was not written."""

# Each generation numbers its writes from zero. Callers see the epoch as part of the primary term, so a
# version from before a refit cannot match by accident.
TERMS_PER_EPOCH = 1_000_000
UPDATE_ATTEMPTS = 100
MAX_GETS = 1_000
WRITES_AT_ONCE = 2_000


class RecordVersion(NamedTuple):
    seq_no: int
    primary_term: int

    @property
    def epoch(self) -> int:
        return self.primary_term // TERMS_PER_EPOCH


@dataclass(frozen=True)
class Write:
    action: Literal["index", "create", "update", "delete"]
    id: str
    source: Mapping[str, Any] | None = None
    """The record, or for an update the fields to merge into it."""
    upsert: Mapping[str, Any] | None = None
    """What an update creates if the record is missing."""
    expected: RecordVersion | None = None
    detect_noop: bool = True


class VersionConflictError(ConflictError):
    type = "version_conflict_engine_exception"


class MissingRecordError(NotFoundError):
    type = "document_missing_exception"


def get_records(engine: Engine, target: Target, kind: Kind[Any], ids: Sequence[str]) -> dict[str, Any]:
    """The latest state of those that exist, with their fields as `_source`."""
    manifest, types, found = target.manifest, target.types, {}
    for start in range(0, len(ids), MAX_GETS):
        request = {"ids": ids[start : start + MAX_GETS]}
        documents = engine.request("POST", manifest.name, "_mget", body=request)["docs"]
        for document in documents:
            if "error" in document:
                is_gone = document["error"].get("type") == "index_not_found_exception"
                raise engine_error(engine.url, 404 if is_gone else 503, document)
        check_generation(engine, manifest, documents)
        for document in documents:
            if document["found"] and document["_id"] not in RESERVED_IDS:
                if manifest.format > 1 and not types.can_restore(document["_source"]):
                    types = FieldTypes.of(read_outline(engine, manifest.name))
                fields = kind.original(types.restored(document["_source"]))
                found[document["_id"]] = {**_as_shown(document, manifest), "_source": fields}
    return found


class Writes:
    """Call it with a target until it returns. Each call takes up what the one before left undone."""

    def __init__(self, engine: Engine, kind: Kind[Any], writes: Sequence[Write], refresh: Refresh) -> None:
        self._engine, self._kind, self._writes, self._refresh = engine, kind, writes, refresh
        self.outcomes: dict[int, Outcome] = {}
        self._attempts: defaultdict[int, int] = defaultdict(int)
        # Writes to one id go in their order, one a round, so that each sees those before it.
        self._queues: defaultdict[str, deque[int]] = defaultdict(deque)
        for place, write in enumerate(writes):
            try:
                self._queues[checked_id(write.id)].append(place)
            except InputError as error:
                self.outcomes[place] = error

    def __call__(self, target: Target) -> None:
        while self._queues:
            places = [queue[0] for queue in islice(self._queues.values(), WRITES_AT_ONCE)]
            self._send(target, self._actions(target, places))

    def _settle(self, place: int, outcome: Outcome) -> None:
        self.outcomes[place] = outcome
        id = self._writes[place].id
        self._queues[id].popleft()
        if not self._queues[id]:
            del self._queues[id]

    def _actions(self, target: Target, places: list[int]) -> dict[int, bulk.Action]:
        engine, kind, manifest = self._engine, self._kind, target.manifest
        updated = [self._writes[place].id for place in places if self._writes[place].action == "update"]
        stored = get_records(engine, target, kind, updated)
        survey = Survey(target.types, kind.own_fields(manifest))
        actions, planned = {}, {}
        for place in places:
            write = self._writes[place]
            try:
                verb, source, conditions = _plan(write, stored.get(write.id), manifest)
                if verb == "delete":
                    actions[place] = bulk.delete_action(write.id, **conditions)
                elif verb == "noop":
                    self._settle(place, _noop(stored[write.id]))
                else:
                    survey.see(fields := kind.check(manifest, source))
                    planned[place] = (verb, fields, conditions)
            except (InputError, ConflictError, NotFoundError) as error:
                self._settle(place, error)
        types, records = with_fields(engine, target, survey), {}
        for place, (_, fields, _) in planned.items():
            try:
                records[place] = (self._writes[place].id, survey.typed(fields, types))
            except InputError as error:
                self._settle(place, error)
        encoded = kind.encode(engine, target.fit(engine, kind), list(records.values())) if records else ()
        for place, (id, full) in zip(records, encoded, strict=True):
            verb, _, conditions = planned[place]
            actions[place] = bulk.index_action(id, full, verb, **conditions)
        return actions

    def _send(self, target: Target, actions: dict[int, bulk.Action]) -> None:
        places = iter(actions)
        for batch in bulk.batches(actions.values()):
            is_last = len(batch) == len(self._writes) - len(self.outcomes)
            # Waiting for a refresh after each of many rounds would take long.
            refresh = self._refresh if is_last or self._refresh == "false" else "true"
            answer = self._engine.request(
                *("POST", target.alias, "_bulk"),
                params={"require_alias": True, "refresh": refresh},
                body=b"".join(action.lines for action in batch),
                timeout=bulk.TIMEOUT,
            )
            shut_out = None
            for item in answer["items"]:
                (outcome,) = item.values()
                shut_out = self._take(next(places), outcome, target.manifest) or shut_out
            if shut_out:
                raise shut_out

    def _take(self, place: int, outcome: dict[str, Any], manifest: Manifest) -> ClusterLabelError | None:
        """Settle a write by the engine's answer, unless it is to be made again. Returns what shut it out."""
        write = self._writes[place]
        if "error" not in outcome:
            self._settle(place, _as_shown(outcome, manifest))
            return None
        error = engine_error(
            self._engine.url, outcome["status"], {key: outcome[key] for key in ("error", "status")}
        )
        if fence.is_shut_out(error):
            return error
        self._attempts[place] += 1
        is_overtaken = error.status == 409 and write.action == "update" and write.expected is None
        if not is_overtaken or self._attempts[place] >= UPDATE_ATTEMPTS:
            self._settle(place, error)
        return None


def _plan(
    write: Write, stored: dict[str, Any] | None, manifest: Manifest
) -> tuple[str, dict[str, Any], dict[str, int]]:
    """What to ask of the engine: the verb, the whole record, and the conditions."""
    source, expected = _plain(write.source or {}), write.expected
    if write.action != "update":
        return write.action, source, _conditions(write.id, expected, manifest)
    if stored is None:
        if write.upsert is None:
            raise MissingRecordError(f"[{write.id}]: document missing")
        return "create", _plain(write.upsert), {}
    current = RecordVersion(stored["_seq_no"], stored["_primary_term"])
    if expected not in (None, current):
        raise VersionConflictError(
            f"[{write.id}]: version conflict, the record has changed since it was read."
        )
    merged = _merged(stored["_source"], source)
    verb = "noop" if write.detect_noop and merged == stored["_source"] else "index"
    return verb, merged, _conditions(write.id, current, manifest)


def _plain(source: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return dict(values.clean(source))
    except BadRow as fault:
        raise InputError(f"The record cannot be stored: {fault}.") from None


def _conditions(id: str, expected: RecordVersion | None, manifest: Manifest) -> dict[str, int]:
    if expected is None:
        return {}
    term = expected.primary_term % TERMS_PER_EPOCH
    if expected.epoch != manifest.epoch or term == 0:
        raise VersionConflictError(
            f"[{id}]: version conflict, the index has been rebuilt since the record was read. Read it again."
        )
    return {"if_seq_no": expected.seq_no, "if_primary_term": term}


def _merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """As the engine merges: objects key by key, and anything else replaced."""
    merged = dict(old)
    for key, value in new.items():
        both_are_objects = isinstance(value, Mapping) and isinstance(old.get(key), Mapping)
        merged[key] = _merged(old[key], value) if both_are_objects else value
    return merged


def _noop(stored: dict[str, Any]) -> dict[str, Any]:
    version = {key: value for key, value in stored.items() if key not in ("found", "_source")}
    return {**version, "result": "noop", "_shards": {"total": 0, "successful": 0, "failed": 0}, "status": 200}


def _as_shown(answer: dict[str, Any], manifest: Manifest) -> dict[str, Any]:
    term = manifest.epoch * TERMS_PER_EPOCH + answer["_primary_term"]
    return {**answer, "_index": manifest.name, "_primary_term": term}
