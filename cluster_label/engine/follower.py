"""Reading all records of a generation that is being written to, and then only what has changed.

The engine numbers the writes of each shard, and a record bears the number of its latest. A deletion leaves
no record, so asking for higher numbers is not enough. Instead, each range of numbers is summed up:

    numbers    as read    now
    0 to 3     0 1 2 3    0 1 2 3    the same count and sum: skipped
    4 to 7     4 5 6 7    4 6 7      read again: the record that had 5 has changed or is gone
    8 to 11    8          8 9        read again: 9 is that record, or a new one

The cost follows the changes, and one aggregation.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from cluster_label.engine.connection import Engine
from cluster_label.engine.indices import refresh
from cluster_label.engine.manifest import HIDE_MANIFEST, Manifest
from cluster_label.engine.scan import scan

T = TypeVar("T")
Hit = dict[str, Any]

MAX_RANGES = 10_000
NARROWEST_RANGE = 16
# Writes may become visible out of order, so among the latest, two gaps could hide two deletions.
ALWAYS_READ = 1_000
AT_ONCE = 500
IDS_AT_ONCE = 5_000
ANALYSED = "analysed"


class Follower:
    def __init__(self, engine: Engine, manifest: Manifest) -> None:
        self._engine, self._index = engine, manifest.generation
        self._analysed = {"exists": {"field": manifest.analysed_field, "_name": ANALYSED}}
        self._has_strays = bool(manifest.analysed_field)
        shards = engine.search(self._index, {"size": 0})["_shards"]["total"]
        self._numbers: list[dict[str, int]] = [{} for _ in range(shards)]

    def is_stray(self, hit: Hit) -> bool:
        """Whether the hit was written straight to the engine."""
        return self._has_strays and ANALYSED not in hit.get("matched_queries", ())

    def everything(self) -> Iterator[list[Hit]]:
        refresh(self._engine, self._index)
        for shard in range(len(self._numbers)):
            yield from chunks(self._read(shard, HIDE_MANIFEST), AT_ONCE)

    def changes(self) -> Iterator[tuple[list[Hit], list[str]]]:
        """What has been written since it was last read, and the ids that have gone."""
        refresh(self._engine, self._index)
        for shard, numbers in enumerate(self._numbers):
            for ids in chunks(self._changed_ids(shard), AT_ONCE):
                known = [id for id in ids if numbers.pop(id, None) is not None]
                hits = list(self._read(shard, {"ids": {"values": ids}}))
                yield hits, [id for id in known if id not in numbers]

    def _read(self, shard: int, query: dict[str, Any]) -> Iterator[Hit]:
        named = [self._analysed] if self._has_strays else []
        for hit in self._scan(shard, {"query": {"bool": {"filter": query, "should": named}}}):
            self._numbers[shard][hit["_id"]] = hit["_seq_no"]
            yield hit

    def _changed_ids(self, shard: int) -> list[str]:
        numbers = self._numbers[shard]
        latest = int(self._aggregate(shard, {"max": {"field": "_seq_no"}})["value"] or 0)
        width = max(NARROWEST_RANGE, latest // MAX_RANGES)
        ranges = self._differing_ranges(shard, width)
        now: dict[str, int] = {}
        for some in chunks(sorted(ranges), AT_ONCE):
            any_of = [{"range": {"_seq_no": {"gte": n * width, "lt": (n + 1) * width}}} for n in some]
            request = {"query": {"bool": {"should": any_of}}, "_source": False, "size": IDS_AT_ONCE}
            now |= {hit["_id"]: hit["_seq_no"] for hit in self._scan(shard, request)}
        moved = [id for id, number in numbers.items() if number // width in ranges and id not in now]
        return moved + [id for id, number in now.items() if numbers.get(id) != number]

    def _differing_ranges(self, shard: int, width: int) -> set[int]:
        counts, sums = Counter[int](), Counter[int]()
        for number in self._numbers[shard].values():
            counts[number // width] += 1
            sums[number // width] += number
        summed_up = {
            "histogram": {"field": "_seq_no", "interval": width, "min_doc_count": 1},
            "aggs": {"sum": {"sum": {"field": "_seq_no"}}},
        }
        now = {
            int(bucket["key"]) // width: (bucket["doc_count"], bucket["sum"]["value"])
            for bucket in self._aggregate(shard, summed_up)["buckets"]
        }
        recent = max(counts, default=0) - ALWAYS_READ // width
        return {n for n in {*now, *counts} if n >= recent or now.get(n) != (counts[n], sums[n])}

    def _aggregate(self, shard: int, aggregation: dict[str, Any]) -> Any:
        request = {"size": 0, "query": HIDE_MANIFEST, "aggs": {"it": aggregation}}
        params = {"preference": f"_shards:{shard}", "request_cache": False}
        return self._engine.search(self._index, request, params)["aggregations"]["it"]

    def _scan(self, shard: int, request: dict[str, Any]) -> Iterator[Hit]:
        numbered = {**request, "seq_no_primary_term": True}
        return scan(self._engine, self._index, numbered, {"preference": f"_shards:{shard}"})


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    items = iter(items)
    while chunk := list(islice(items, size)):
        yield chunk
