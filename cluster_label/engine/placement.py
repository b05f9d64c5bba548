"""How a generation is spread over a cluster.

Shards and replicas are the user's to ask for, or else the cluster's and its templates' to decide. Hosted
clusters refuse some settings, so whatever the user did not ask for is left out when it is refused.
"""

import contextlib
import time
from dataclasses import dataclass
from typing import Any

from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import EngineError, MissingIndexError
from cluster_label.errors import InputError

ALLOCATION_SECONDS = 10
SHARDS, REPLICAS, EXPAND = "index.number_of_shards", "index.number_of_replicas", "index.auto_expand_replicas"
REFRESH = "index.refresh_interval"
REFRESH_INTERVAL = "500ms"  # with the time that a refresh takes, a write is searchable within a second
_ONE_IF_POSSIBLE = "0-1"
# Wildcards then reach a generation only through its alias: never a half-built one.
_HIDDEN = {"index.hidden": True}


@dataclass(frozen=True)
class Placement:
    asked: dict[str, Any]
    inherited: dict[str, Any]

    @classmethod
    def choose(
        cls, engine: Engine, previous: str | None, shards: int | None, replicas: int | None
    ) -> "Placement":
        """What was asked for; else what the previous generation has."""
        if (shards is not None and shards < 1) or (replicas is not None and replicas < 0):
            raise InputError("An index needs at least 1 shard, and 0 or more replicas.")
        asked = {name: value for name, value in ((SHARDS, shards), (REPLICAS, replicas)) if value is not None}
        old: dict[str, str] = {}
        if previous is not None:
            with contextlib.suppress(MissingIndexError):  # another run has just replaced it
                answer = engine.request("GET", previous, "_settings", params={"flat_settings": True})
                old = answer[previous]["settings"]
        inherited = {SHARDS: old[SHARDS]} if old.get(SHARDS, "1") != "1" else {}
        if replicas is None and old.get(EXPAND, "false") not in ("false", _ONE_IF_POSSIBLE):
            inherited[EXPAND] = old[EXPAND]
        elif old.get(EXPAND, "false") == "false" and REPLICAS in old:
            inherited[REPLICAS] = old[REPLICAS]
        return cls(asked, inherited)

    def choices(self) -> list[dict[str, Any]]:
        """The settings to create the index with, each for when those before are refused."""
        kept = {**_HIDDEN, **self.inherited, **self.asked}
        return [{**kept, REFRESH: "-1"}, kept, {**_HIDDEN, **self.asked}, self.asked]

    def go_live(self, engine: Engine, index: str) -> None:
        for interval in (REFRESH_INTERVAL, None):
            with contextlib.suppress(EngineError):
                engine.request("PUT", index, "_settings", body={REFRESH: interval})
                break
        with contextlib.suppress(EngineError):  # it takes a cluster privilege, which a writer may lack
            self._wait_for_replicas(engine, index)

    def _wait_for_replicas(self, engine: Engine, index: str) -> None:
        """Wait until there are as many copies as the nodes allow, or the engine has stopped making any."""
        last_progress = time.monotonic()
        while time.monotonic() - last_progress < ALLOCATION_SECONDS:
            health = engine.request("GET", "_cluster", "health", index)
            nodes, missing = health["number_of_data_nodes"], health["unassigned_shards"]
            if nodes == 1 and missing and not {REPLICAS, EXPAND} & {*self.asked, *self.inherited}:
                # A replica that nobody asked for would leave a cluster of one node yellow for good.
                engine.request("PUT", index, "_settings", body={EXPAND: _ONE_IF_POSSIBLE})
            if health["initializing_shards"]:
                last_progress = time.monotonic()
            elif not missing or health["active_shards"] >= health["active_primary_shards"] * nodes:
                return
            time.sleep(0.2)


def change_in_place(engine: Engine, index: str, shards: int | None, replicas: int | None) -> None:
    """What an append can do about these options."""
    placement = Placement.choose(engine, index, shards, replicas)
    if shards not in (None, present := int(placement.inherited.get(SHARDS, 1))):
        raise InputError(
            f"The index has {present} shard(s), and appending cannot change that. "
            "Reindex it with the option `shards`."
        )
    if replicas is not None:
        engine.request("PUT", index, "_settings", body={EXPAND: False, REPLICAS: replicas})
