"""Building an index out of sight and publishing it in one step.

An index NAME is an alias on one generation, which never changes once published. Every write builds
another generation and moves the alias, so a failure at any point leaves the old one answering.
"""

import contextlib
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from cluster_label.engine import builders, bulk
from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import EngineError, MissingIndexError, UnreachableError
from cluster_label.engine.indices import owned_generation
from cluster_label.engine.manifest import (
    FORMAT,
    HIDE_MANIFEST,
    MANIFEST_FIELD,
    MANIFEST_ID,
    Manifest,
    manifest_document,
)
from cluster_label.engine.names import build_alias, check_name, new_generation_name
from cluster_label.engine.placement import Placement
from cluster_label.errors import ClusterLabelError, ConflictError, InputError, UnavailableError

SLOW_TIMEOUT = 3600.0
MAX_MERGED_CLONE = 100_000
MAX_ID_BYTES = 512
SWAP_ATTEMPTS = 10
# Other clients' searches that began on the old generation get this long to finish.
GRACE_SECONDS = 0.25


@contextlib.contextmanager
def new_generation(
    engine: Engine,
    name: str,
    kind: str,
    body: Mapping[str, Any],
    *,
    dictionary: str,
    overwrite: bool,
    base: Manifest | None = None,
    clone: bool = False,
    shards: int | None = None,
    replicas: int | None = None,
) -> Iterator["Generation"]:
    """Start a generation with the settings and mappings in `body`. Leaving the block unpublished drops it.

    `base` is the generation that this one derives from: it may only replace that one, and takes its
    shards and replicas unless they are given. With `clone` it starts as a copy of `base`.
    """
    generation = Generation(engine, name, kind, dictionary, overwrite, base, clone)
    previous = generation.replaceable()
    builders.clear_leftovers(engine, name)
    with builders.alive(engine, generation.index):
        try:
            generation.create(body, Placement.choose(engine, previous, shards, replicas, clone=clone))
            yield generation
        except (EngineError, UnavailableError) as error:
            if not isinstance(error, UnreachableError) and not generation.published:
                generation.replaceable()  # the likely cause is that another run has dropped `base`
            raise
        finally:
            if not generation.published:
                with contextlib.suppress(ClusterLabelError):  # else the next run clears it
                    builders.drop_unless_published(engine, generation.index)


def claim_name(engine: Engine, name: str, *, overwrite: bool) -> str | None:
    """The generation that has the name now, if any. Raises if a new one may not take the name."""
    check_name(name)
    current = owned_generation(engine, name)
    if current is not None and not overwrite:
        raise ConflictError(
            f"The index {name!r} exists. Use --replace to rebuild it, or --append to add to it."
        )
    return current


class Generation:
    """A generation under construction. `new_generation` makes one."""

    def __init__(
        self,
        engine: Engine,
        name: str,
        kind: str,
        dictionary: str,
        overwrite: bool,
        base: Manifest | None,
        clone: bool,
    ) -> None:
        if clone and base is None:
            raise ValueError("A clone needs a base.")
        self.name = name
        self.index = new_generation_name(name)
        self.published = False
        self._engine = engine
        self._kind = kind
        self._dictionary = dictionary
        self._overwrite = overwrite
        self._base = base
        self._cloned = base if clone else None
        self._tally = bulk.Tally()

    def replaceable(self) -> str | None:
        """The generation that has the name now, if any. Raises if this one may not take its place."""
        current = claim_name(self._engine, self.name, overwrite=self._overwrite or self._base is not None)
        if self._base is not None and current != self._base.generation:
            raise ConflictError(
                f"Another run changed the index {self.name!r} meanwhile, so this one changed nothing. "
                "Run it again."
            )
        return current

    def create(self, body: Mapping[str, Any], placement: Placement) -> None:
        self._placement = placement
        aliases = {build_alias(self.index): {"is_hidden": True}}
        if self._cloned:
            request = {
                "settings": {**placement.while_building(), "index.blocks.write": False},
                "aliases": aliases,
            }
            path: tuple[str, ...] = (self._cloned.generation, "_clone", self.index)
        else:
            mappings = {**body.get("mappings", {}), "_meta": builders.signature(self.index)}
            unindexed = {"type": "object", "enabled": False}
            mappings["properties"] = {**mappings.get("properties", {}), MANIFEST_FIELD: unindexed}
            settings = {**_flatten(body.get("settings", {})), **placement.while_building()}
            request = {"settings": settings, "mappings": mappings, "aliases": aliases}
            path = (self.index,)
        wait = {"timeout": "10m" if self._cloned else "30s"}  # a clone copies where it cannot link
        answer = self._engine.request("PUT", *path, params=wait, body=request, timeout=SLOW_TIMEOUT)
        if not answer["shards_acknowledged"]:
            raise UnavailableError(
                f"{self._engine.url} found no node for the new index, most likely because its disks are "
                "nearly full. Free some space, or see GET _cluster/allocation/explain."
            )
        if self._cloned:
            builders.sign(self._engine, self.index)

    def write(self, pairs: Iterable[tuple[str, Mapping[str, Any] | bytes]]) -> int:
        """Add or update records, given as (id, source); return how many. Ids in one call must differ."""
        tally = self._send(bulk.index_action(_checked(id), source) for id, source in pairs)
        return tally.results.total()

    def delete(self, ids: Iterable[str]) -> list[str]:
        """Remove records from a clone, and return the ids that it did not have."""
        return self._send(bulk.delete_action(_checked(id)) for id in dict.fromkeys(ids)).not_found

    def publish(self, data: dict[str, Any]) -> int:
        """Make this the generation that searches see, with `data` in its manifest. Return its count."""
        count = self._verified_count()
        if count == 0 and self._base is None and self.replaceable() is not None:
            raise InputError(f"The input has no records, so the index {self.name!r} was left as it is.")
        manifest = Manifest(self.name, self.index, self._kind, FORMAT, self._dictionary, data, count)
        action = bulk.index_action(MANIFEST_ID, manifest_document(manifest))
        bulk.send_all(self._engine, build_alias(self.index), [action])
        self._seal(count)
        previous = self._swap()
        self.published = True
        if previous is not None:
            time.sleep(GRACE_SECONDS)
            with contextlib.suppress(ClusterLabelError):  # else the next run clears it
                builders.drop_unless_published(self._engine, previous)
        return count

    def _send(self, actions: Iterable[bulk.Action]) -> bulk.Tally:
        try:
            tally = bulk.send_all(self._engine, build_alias(self.index), actions)
        except MissingIndexError:
            raise ConflictError(
                f"An index that this run needs was deleted meanwhile, so it left {self.name!r} as it is. "
                "Run it again."
            ) from None
        self._tally.add(tally)
        return tally

    def _verified_count(self) -> int:
        self._call("POST", "_refresh")
        request = {"size": 0, "track_total_hits": True, "query": HIDE_MANIFEST}
        count: int = self._engine.search(self.index, request)["hits"]["total"]["value"]
        if not self._tally.explains(count - (self._cloned.count if self._cloned else 0)):
            raise UnavailableError(
                f"The new index holds {count:,} records, which is not what {self._engine.url} acknowledged, "
                "so it was not published. Check the cluster's health and run again."
            )
        return count

    def _seal(self, count: int) -> None:
        """Merge for fast searches, forbid writes (a clone requires that), then make the replicas."""
        self._call("POST", "_refresh")
        is_costly = self._cloned and count > MAX_MERGED_CLONE
        with contextlib.suppress(UnavailableError):  # a proxy may tire of waiting; the merge goes on
            merge = {"only_expunge_deletes": True} if is_costly else {"max_num_segments": 1}
            self._call("POST", "_forcemerge", params=merge)
        self._engine.check_complete(self._call("POST", "_refresh"))
        self._call("PUT", "_settings", body={"index.blocks.write": True, **self._placement.when_published()})
        with contextlib.suppress(EngineError):  # it takes a cluster privilege, which a writer may lack
            self._placement.wait_for_replicas(self._engine, self.index)

    def _swap(self) -> str | None:
        """Move the alias, and return the generation that had it.

        An alias can have only one write index, so the engine refuses the move if another run has
        published since we looked: a compare-and-swap that every supported engine has.
        """
        previous = self.replaceable()
        for _ in range(SWAP_ATTEMPTS):
            try:
                self._engine.request("POST", "_aliases", body={"actions": self._alias_moves(previous)})
                return previous
            except (EngineError, UnreachableError):
                if owned_generation(self._engine, self.name) == self.index:  # only the answer was lost
                    return previous
                expected, previous = previous, self.replaceable()
                if previous == expected:
                    raise
        raise ConflictError(f"Other runs keep replacing the index {self.name!r}. Run this one again later.")

    def _alias_moves(self, previous: str | None) -> list[dict[str, Any]]:
        moves = [{"remove": {"index": self.index, "alias": build_alias(self.index)}}]
        # Aliases that users have put on the old generation move with ours.
        aliases = builders.aliases_of(self._engine, previous) if previous else {}
        moves += [{"remove": {"index": previous or "", "alias": alias}} for alias in aliases]
        aliases[self.name] = {"filter": HIDE_MANIFEST, "is_write_index": True}
        return moves + [{"add": {"index": self.index, "alias": a, **rest}} for a, rest in aliases.items()]

    def _call(self, method: str, action: str, **request: Any) -> Any:
        return self._engine.request(method, self.index, action, timeout=SLOW_TIMEOUT, **request)


def _checked(id: str) -> str:
    if id == MANIFEST_ID:
        raise InputError(f"The id {id!r} is reserved. Give the record another.")
    if not 0 < len(id.encode(errors="replace")) <= MAX_ID_BYTES or id != id.encode(errors="replace").decode():
        raise InputError(f"The id {id[:40]!r} must be text of 1 to {MAX_ID_BYTES} bytes.")
    return id


def _flatten(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Give each setting its full dotted name, so that ours override those of any spelling."""
    flat = {}
    for key, value in settings.items():
        if isinstance(value, Mapping):
            flat.update(_flatten(value, f"{prefix}{key}."))
        else:
            flat["index." + f"{prefix}{key}".removeprefix("index.")] = value
    return flat
