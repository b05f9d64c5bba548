"""How a generation is spread over a cluster, while it is built and once it is published."""

import contextlib
import time
from dataclasses import dataclass
from typing import Any

from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import MissingIndexError
from cluster_label.errors import InputError

ALLOCATION_SECONDS = 10


@dataclass(frozen=True)
class Placement:
    shards: int = 1
    replicas: int | None = None  # None: one if there is a second node

    @classmethod
    def choose(
        cls, engine: Engine, previous: str | None, shards: int | None, replicas: int | None, *, clone: bool
    ) -> "Placement":
        """What was asked for; else what the previous generation has; else the defaults."""
        if (shards is not None and shards < 1) or (replicas is not None and replicas < 0):
            raise InputError("An index needs at least 1 shard, and 0 or more replicas.")
        old = cls()
        if previous is not None:
            with contextlib.suppress(MissingIndexError):  # another run has just replaced it
                settings = engine.request("GET", previous, "_settings")[previous]["settings"]["index"]
                is_fixed = settings.get("auto_expand_replicas", "false") == "false"
                old = cls(
                    int(settings["number_of_shards"]),
                    int(settings["number_of_replicas"]) if is_fixed else None,
                )
        if clone and shards not in (None, old.shards):
            raise InputError(
                f"The index has {old.shards} shard(s), and appending cannot change that. "
                "Use `cluster-label reindex --shards`."
            )
        return cls(shards or old.shards, old.replicas if replicas is None else replicas)

    def while_building(self) -> dict[str, Any]:
        return {
            # Wildcards then reach a generation only through its alias: never a half-built one.
            "index.hidden": True,
            "index.number_of_shards": self.shards,
            "index.number_of_replicas": 0,
            "index.auto_expand_replicas": False,
            "index.refresh_interval": "-1",
            # The final merge is never throttled, but waits for those that are.
            "index.merge.scheduler.auto_throttle": False,
        }

    def when_published(self) -> dict[str, Any]:
        if self.replicas is None:
            return {"index.auto_expand_replicas": "0-1"}
        return {"index.number_of_replicas": self.replicas}

    def wait_for_replicas(self, engine: Engine, index: str) -> None:
        """Wait until there are as many copies as the nodes allow, or the engine has stopped making any."""
        replicas = 1 if self.replicas is None else self.replicas
        last_progress = time.monotonic()
        while time.monotonic() - last_progress < ALLOCATION_SECONDS:
            health = engine.request("GET", "_cluster", "health", index)
            if health["active_shards"] >= self.shards * min(1 + replicas, health["number_of_data_nodes"]):
                return
            if health["initializing_shards"]:
                last_progress = time.monotonic()
            time.sleep(0.2)
