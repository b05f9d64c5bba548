"""A field's counts over all matches. Each bucket carries the filter that narrows the search to it."""

import math
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from typing import Any

from cluster_label.documents.filters import DATE, NUMBER, Range, as_range, date_bounds, number_bounds
from cluster_label.documents.query import Query
from cluster_label.facets.corpus.protocol import Target
from cluster_label.facets.narrowing import field_named, filter_clause

MAX_TERMS_COUNTED = 20
FEW_NUMBERS = 12  # up to this many different numbers are counted one by one, as years and ratings are
QUANTILES = (0, 20, 40, 60, 80, 100)
MAX_PERIODS = 24
YEARS_IN_A_PERIOD = (1, 5, 10, 50, 100, 500)

Bucket = dict[str, Any]
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def count_each(
    target: Target,
    queries: Sequence[Query],
    search: Mapping[str, Any] | None = None,
    params: Mapping[str, Any] | None = None,
) -> list[int]:
    """How many matches of `search` each query finds. Default: how many documents."""
    search = search or {"query": {"bool": {"filter": {"bool": {"should": list(queries)}}}}}
    each = {"each": {"filters": {"filters": list(queries)}}}
    request = target.visible({**search, "size": 0, "track_total_hits": False, "aggs": each})
    answer = target.engine.search(target.name, request, params)
    # A pattern that matches no index gives no aggregations.
    buckets = answer["aggregations"]["each"]["buckets"] if "aggregations" in answer else []
    return [bucket["doc_count"] for bucket in buckets] or [0] * len(queries)


class Counts:
    """Terms are counted by the search itself. Of numbers and dates it finds the spread, from which a second
    request counts ranges."""

    def __init__(self, target: Target, names: Sequence[str]) -> None:
        self._target = target
        self._fields = {name: field_named(target, name, "count") for name in names}

    def aggregations(self) -> dict[str, Any]:
        """For the search. They are numbered, since a field's name may hold what an aggregation's may not."""
        asked: dict[str, Any] = {}
        for number, (path, kind, _) in enumerate(self._fields.values()):
            if kind == DATE:
                asked[f"spread{number}"] = {"stats": {"field": path}}
            else:
                size = FEW_NUMBERS if kind == NUMBER else MAX_TERMS_COUNTED
                asked[f"terms{number}"] = {"terms": {"field": path, "size": size, "shard_size": 50 * size}}
            if kind == NUMBER:
                asked[f"spread{number}"] = {
                    "percentiles": {"field": path, "percents": QUANTILES, "keyed": False}
                }
        return asked

    def results(
        self, answers: Mapping[str, Any], search: Mapping[str, Any], params: Mapping[str, Any]
    ) -> dict[str, dict[str, Any]]:
        results: dict[str, dict[str, Any]] = {}
        ranges: list[tuple[str, Bucket]] = []
        for number, (name, field) in enumerate(self._fields.items()):
            terms, spread = answers.get(f"terms{number}", {}), answers.get(f"spread{number}", {})
            results[name] = {"buckets": [], "sum_other_doc_count": 0}
            if field.kind == DATE:
                ranges += [(name, bucket) for bucket in _date_buckets(name, spread)]
            elif field.kind == NUMBER and terms.get("sum_other_doc_count"):
                ranges += [(name, bucket) for bucket in _number_buckets(name, spread)]
            else:
                buckets = [_term_bucket(name, bucket) for bucket in terms.get("buckets", ())]
                if field.kind == NUMBER:
                    buckets.sort(key=lambda bucket: bucket["key"])
                results[name] = {
                    "buckets": buckets,
                    "sum_other_doc_count": terms.get("sum_other_doc_count", 0),
                }
        if ranges:
            clauses = [filter_clause(self._target, name, bucket["key"]) for name, bucket in ranges]
            for (name, bucket), count in zip(
                ranges, count_each(self._target, clauses, search, params), strict=True
            ):
                if count:
                    results[name]["buckets"].append(
                        {**bucket, "doc_count": count, "filter": f"{name}={bucket['key']}"}
                    )
        return results


def _term_bucket(name: str, bucket: Bucket) -> Bucket:
    key = _plain(bucket["key"]) if isinstance(bucket["key"], float) else bucket["key"]
    return {**bucket, "key": key, "filter": f"{name}={bucket.get('key_as_string', key)}"}


def _plain(number: float) -> float:
    return int(number) if number.is_integer() else number


def _number_buckets(name: str, percentiles: Mapping[str, Any]) -> list[Bucket]:
    edges = round_edges([point["value"] for point in percentiles["values"]])
    buckets = []
    for low, high in pairwise([None, *edges, None]):
        wanted = Range(low, high, high_excluded=high is not None)
        buckets.append(_range_bucket(str(wanted), number_bounds(name, wanted)))
    return buckets


def round_edges(quantiles: Sequence[float]) -> list[float]:
    """Round numbers near the inner quantiles, each as round as the distance to its neighbours allows.

    Prices 98, 312, 840, 1570, 4200, 98000 give 300, 800, 1600, 4000.
    Years 1951, 1987, 2003, 2024 give 1990, 2000.
    """
    points = sorted(set(quantiles))
    if len(points) == 2:  # nearly all values are the same
        points.insert(1, sum(points) / 2)
    edges = set()
    for below, point, above in zip(points, points[1:], points[2:], strict=False):
        digits = -math.floor(math.log10(min(point - below, above - point)))
        edges.add(_plain(round(float(point), digits)))
    return sorted(edges)


def _date_buckets(name: str, stats: Mapping[str, Any]) -> list[Bucket]:
    if not stats.get("count"):
        return []
    first, last = (_day_of(stats[end]) for end in ("min", "max"))
    keys = periods(first, last)
    return [_range_bucket(key, date_bounds(name, as_range(key) or Range(key, key))) for key in keys]


def _day_of(milliseconds: float) -> date:
    """Within the years that a filter can name. 9999-12-31 often stands for "never"."""
    earliest, latest = (
        (datetime(year, 1, 1, tzinfo=UTC) - _EPOCH) / timedelta(milliseconds=1) for year in (1000, 9998)
    )
    return (_EPOCH + timedelta(milliseconds=min(max(milliseconds, earliest), latest))).date()


def periods(first: date, last: date) -> list[str]:
    """The days, months, years or runs of years from one day to another: the finest of which there are few."""
    days = range((last - first).days + 1)
    if len(days) <= MAX_PERIODS or (first.year, first.month) == (last.year, last.month):
        return [(first + timedelta(day)).isoformat() for day in days]
    months = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    if len(months) <= MAX_PERIODS:
        return [f"{month // 12}-{month % 12 + 1:02}" for month in months]
    step = next(step for step in YEARS_IN_A_PERIOD if (last.year - first.year) // step < MAX_PERIODS)
    years = range(first.year - first.year % step, last.year + 1, step)
    return [str(year) if step == 1 else f"{year}..{min(year + step - 1, 9998)}" for year in years]


def _range_bucket(key: str, bounds: Mapping[str, Any]) -> Bucket:
    return {
        "key": key,
        **{name: bounds[end] for name, end in (("from", "gte"), ("to", "lt")) if end in bounds},
    }
