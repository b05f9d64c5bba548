"""Building an index out of sight and publishing it in one step.

An index NAME is an alias on one generation. A build or a refit makes another generation and moves the
alias, so a failure at any point leaves the old one answering.
"""

import contextlib
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from cluster_label.engine import builders, bulk, fence
from cluster_label.engine.cache import expire
from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import EngineError, MissingIndexError, UnreachableError
from cluster_label.engine.indices import SLOW_TIMEOUT, claim_name, count_records, owned_generation, refresh
from cluster_label.engine.manifest import (
    ATTACHMENT_ID,
    FORMAT,
    MANIFEST_FIELD,
    MANIFEST_ID,
    Manifest,
    attachment_document,
    checked_id,
    manifest_document,
)
from cluster_label.engine.names import (
    build_alias,
    new_generation_names,
)
from cluster_label.engine.placement import Placement
from cluster_label.errors import ClusterLabelError, ConflictError, InputError, UnavailableError

SWAP_ATTEMPTS = 10
MERGE_WAIT_SECONDS = 1.0  # a longer merge goes on in the engine, while the index answers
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
    shards: int | None = None,
    replicas: int | None = None,
    replaces: Collection[str] = (),
) -> Iterator["Generation"]:
    """Start a generation with the settings and mappings in `body`. Leaving the block unpublished drops it.

    `base` is the generation that this one derives from, and the only one that it may replace. `replaces`
    names the kinds besides its own that it may overwrite.
    """
    names = new_generation_names(name)
    manifest = Manifest(name, names[0], kind, FORMAT, dictionary, {})
    generation = Generation(engine, manifest, overwrite, base, (kind, *replaces))
    previous = generation.replaceable()
    placement = Placement.choose(engine, previous.generation if previous else None, shards, replicas)
    builders.clear_leftovers(engine, name)
    with builders.alive(engine, names, lambda: generation.index):
        try:
            generation.create(names, body, placement)
            yield generation
        except (EngineError, UnavailableError) as error:
            if not isinstance(error, UnreachableError) and not generation.published:
                generation.replaceable()  # the likely cause is that another run has dropped `base`
            raise
        finally:
            with contextlib.suppress(ClusterLabelError):  # else the next run clears it
                generation.clean_up()


class Generation:
    """A generation under construction. `new_generation` makes one."""

    def __init__(
        self,
        engine: Engine,
        manifest: Manifest,
        overwrite: bool,
        base: Manifest | None,
        kinds: Collection[str],
    ) -> None:
        self.manifest = manifest
        self.name = manifest.name
        self.published = False
        self._engine = engine
        self._overwrite = overwrite or base is not None
        self._base = base
        self._kinds = kinds
        self._replaced: str | None = None
        self._tally = bulk.Tally()

    @property
    def index(self) -> str:
        return self.manifest.generation

    def replaceable(self) -> Manifest | None:
        """What has the name now, if anything. Raises if this generation may not take its place."""
        current = claim_name(self._engine, self.name, overwrite=self._overwrite, kinds=self._kinds)
        if self._base is not None and (current and current.generation) != self._base.generation:
            raise ConflictError(
                f"Another run changed the index {self.name!r} meanwhile, so this one changed nothing. "
                "Run it again."
            )
        return current

    def create(self, names: list[str], body: Mapping[str, Any], placement: Placement) -> None:
        """Under the first name and with the first settings that the cluster takes."""
        self._placement = placement
        choices = placement.choices()
        while True:
            self.manifest = replace(self.manifest, generation=names[0])
            try:
                return self._create(body, choices[0])
            except EngineError as error:
                if "data stream" in str(error.envelope) and len(names) > 1:
                    names = names[1:]
                elif error.status in (400, 403) and len(choices) > 1:
                    choices = choices[1:]
                else:
                    raise

    def write(self, pairs: Iterable[tuple[str, Mapping[str, Any] | bytes]]) -> None:
        """Add or update records, given as (id, source). Ids in one call must differ."""
        self._send((bulk.index_action(checked_id(id), source) for id, source in pairs), self._tally)

    def delete(self, ids: Iterable[str]) -> None:
        self._send(map(bulk.delete_action, ids), self._tally)

    def publish(self, data: dict[str, Any]) -> int:
        """Make this the generation that searches see, with `data` in its manifest. Return its count."""
        count = self.finish(data=data)
        self.swap()
        return count

    def finish(self, attachment: bytes = b"", **details: Any) -> int:
        """Store the manifest with these details, merge for fast searches, and wait for the replicas."""
        count, current = self.verified_count(), self.replaceable()
        if count == 0 and self._base is None and current is not None:
            raise InputError(f"The input has no records, so the index {self.name!r} was left as it is.")
        if attachment:
            self._send([bulk.index_action(ATTACHMENT_ID, attachment_document(attachment))], bulk.Tally())
        operations = self._tally.results.total() + bool(attachment)
        self.amend(count=count, operations=operations, epoch=current.epoch + 1 if current else 0, **details)
        refresh(self._engine, self.index)
        merging = threading.Thread(target=self._merge, name="merge", daemon=True)
        merging.start()
        merging.join(MERGE_WAIT_SECONDS)
        self._placement.go_live(self._engine, self.index)
        return count

    def amend(self, **details: Any) -> None:
        self.manifest = replace(self.manifest, **details)
        self._send([bulk.index_action(MANIFEST_ID, manifest_document(self.manifest))], bulk.Tally())

    def verified_count(self) -> int:
        refresh(self._engine, self.index)
        count = count_records(self._engine, self.index)
        if not self._tally.explains(count):
            raise UnavailableError(
                f"The new index holds {count:,} records, which is not what {self._engine.url} acknowledged, "
                "so it was not published. Check the cluster's health and run again."
            )
        return count

    def swap(self, *, fenced: bool = False) -> None:
        """Move the alias. The engine refuses the move if another run has published since we looked, or,
        when `fenced`, if a writer has reopened the base (see fence.py)."""
        previous = self._previous()
        for _ in range(SWAP_ATTEMPTS):
            try:
                fence.publish(self._engine, self.name, self.index, previous, fenced=fenced)
            except (EngineError, UnreachableError):
                current = owned_generation(self._engine, self.name)
                if current is None or current.generation != self.index:  # else only the answer was lost
                    expected, previous = previous, self._previous()
                    if previous == expected:
                        raise
                    continue
            self.published, self._replaced = True, previous
            return expire(self.name)
        raise ConflictError(f"Other runs keep replacing the index {self.name!r}. Run this one again later.")

    def clean_up(self) -> None:
        if not self.published:
            builders.drop_unfinished(self._engine, self.index)
        elif self._replaced is not None:
            time.sleep(GRACE_SECONDS)
            builders.drop(self._engine, self._replaced)

    def _create(self, body: Mapping[str, Any], placed: Mapping[str, Any]) -> None:
        mappings = {**body.get("mappings", {}), "_meta": builders.signature(self.index)}
        unindexed = {"type": "object", "enabled": False}
        mappings["properties"] = {**mappings.get("properties", {}), MANIFEST_FIELD: unindexed}
        request = {
            "settings": {**_flatten(body.get("settings", {})), **placed},
            "mappings": mappings,
            "aliases": {build_alias(self.index): {"is_hidden": True}},
        }
        answer = self._engine.request("PUT", self.index, body=request, timeout=SLOW_TIMEOUT)
        if not answer["shards_acknowledged"]:
            raise UnavailableError(
                f"{self._engine.url} found no node for the new index, most likely because its disks are "
                "nearly full. Free some space, or see GET _cluster/allocation/explain."
            )

    def _merge(self) -> None:
        """One segment makes the many small queries of a facet search faster. Hosted clusters may refuse."""
        with contextlib.suppress(ClusterLabelError):
            merge = {"max_num_segments": 1}
            self._engine.request("POST", self.index, "_forcemerge", params=merge, timeout=SLOW_TIMEOUT)
            refresh(self._engine, self.index)

    def _send(self, actions: Iterable[bulk.Action], tally: bulk.Tally) -> None:
        try:
            bulk.send_all(self._engine, build_alias(self.index), actions, tally)
        except MissingIndexError:
            raise ConflictError(
                f"An index that this run needs was deleted meanwhile, so it left {self.name!r} as it is. "
                "Run it again."
            ) from None

    def _previous(self) -> str | None:
        current = self.replaceable()
        return current.generation if current else None


def _flatten(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Give each setting its full dotted name, so that ours override those of any spelling."""
    flat = {}
    for key, value in settings.items():
        if isinstance(value, Mapping):
            flat.update(_flatten(value, f"{prefix}{key}."))
        else:
            flat["index." + f"{prefix}{key}".removeprefix("index.")] = value
    return flat
