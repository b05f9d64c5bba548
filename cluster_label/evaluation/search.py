"""Searches with known answers, scored by nDCG@10 beside the engine's own `multi_match`."""

import random
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import pandas as pd

from cluster_label.documents.stored import KIND, TEXT_FIELDS, TIE_BREAK_FIELD
from cluster_label.engine import Engine, read_manifest, scan
from cluster_label.errors import InputError, check_range
from cluster_label.evaluation.measures import CUTOFF, ndcg
from cluster_label.evaluation.report import Report, Table
from cluster_label.evaluation.running import Progress, index_of, tracked
from cluster_label.evaluation.significance import paired_tests
from cluster_label.facets import Documents
from cluster_label.facets.corpus.mapping import values_at
from cluster_label.facets.matching import check_match_mode
from cluster_label.facets.searching import SEARCH_PARAMS
from cluster_label.files import ReadOptions, Source, read_table

OURS, BASELINE = "cluster-label", "multi_match"
IDS_AT_ONCE = 5_000

Answers = dict[str, dict[str, int]]  # for each query, the grade of each document that answers it


def evaluate_search(
    engine: Engine,
    source: Source | None = None,
    *,
    index: str | None = None,
    queries: Source | None = None,
    titles: int | None = None,
    title_field: str = "title",
    match: str = "auto",
    seed: int = 0,
    options: ReadOptions | None = None,
    progress: Progress = None,
) -> Report:
    """Search the documents of `source` in a temporary index, or else the existing `index`.

    `queries` has rows of `query` with `id` or `ids`, and perhaps `grade`. Or `titles` draws that many values
    of `title_field` as queries, each answered by the documents that have it.
    """
    if (queries is None) == (titles is None):
        raise InputError("Give either the option `queries` or the option `titles`.")
    check_match_mode(match)
    answers = _read_answers(queries) if queries is not None else {}

    def build(name: str, files: Source) -> None:
        Documents(engine, name).index(files, options=options, replicas=0)

    with index_of(engine, source, index, build) as name:
        read_manifest(engine, name, KIND)  # refuses an index that is not ours
        documents = Documents(engine, name)
        if titles is not None:
            answers = _drawn_titles(documents, title_field, titles, seed)
        _check_present(documents, answers)
        rows = [
            _scored(query, answers[query], method, ids)
            for query in tracked(list(answers), progress)
            for method, ids in (
                (OURS, _ours(documents, query, match)),
                (BASELINE, _multi_match(documents, query)),
            )
        ]
    return _report(pd.DataFrame(rows))


def _ours(documents: Documents, query: str, match: str) -> list[str]:
    try:
        return [hit.id for hit in documents.search(query, hits=CUTOFF, match=match).hits]
    except InputError as error:
        raise InputError(f"Cannot search for {query!r:.100}. {error}") from None


def _multi_match(documents: Documents, query: str) -> list[str]:
    """On the index's own title and body, which are analysed into bigrams."""
    request = {
        "query": {"multi_match": {"query": query, "fields": TEXT_FIELDS}},
        "sort": ["_score", TIE_BREAK_FIELD],
        "size": CUTOFF,
        "_source": False,
    }
    return [
        hit["_id"] for hit in documents.engine.search(documents.name, request, SEARCH_PARAMS)["hits"]["hits"]
    ]


def _read_answers(source: Source) -> Answers:
    answers: Answers = defaultdict(dict)
    for row in read_table(source, "query", optional=["id", "ids", "grade"]):
        # Beside `ids`, an `id` is the query's own.
        ids = row.fields.get("ids") or ([row.fields["id"]] if "id" in row.fields else [])
        grade = row.fields.get("grade", 1)
        if not ids or grade < 0 or grade % 1:
            raise InputError(
                f"{row.origin}: a query needs `id` or `ids`, and a `grade` is 0, 1, 2 and so on."
            )
        answers[row.fields["query"]] |= dict.fromkeys(ids, int(grade))
    if not (answered := {query: grades for query, grades in answers.items() if any(grades.values())}):
        raise InputError("No query has a document that answers it.")
    return answered


def _drawn_titles(documents: Documents, field: str, count: int, seed: int) -> Answers:
    check_range("The number of titles", count, 1, 100_000)
    holders: Answers = defaultdict(dict)
    for hit in scan(documents.engine, documents.name, {"_source": [field]}):
        for title in values_at(hit["_source"], field)[:1]:
            if title.strip():
                holders[title][hit["_id"]] = 1
    if not holders:
        raise InputError(f"No document has a {field!r}. Name another field with the option `title_field`.")
    return {
        title: holders[title]
        for title in random.Random(seed).sample(sorted(holders), min(count, len(holders)))
    }


def _check_present(documents: Documents, answers: Answers) -> None:
    """An answer that cannot be found would lower every score without a word."""
    ids = sorted({id for grades in answers.values() for id in grades})
    for start in range(0, len(ids), IDS_AT_ONCE):
        wanted = ids[start : start + IDS_AT_ONCE]
        request = {"query": {"ids": {"values": wanted}}, "size": len(wanted), "_source": False}
        found = {hit["_id"] for hit in documents.engine.search(documents.name, request)["hits"]["hits"]}
        if missing := [id for id in wanted if id not in found]:
            raise InputError(f"The collection has no document {missing[0]!r}, which a query names.")


def _scored(query: str, grades: Mapping[str, int], method: str, ids: list[str]) -> dict[str, Any]:
    first = bool(ids and grades.get(ids[0]))
    return {
        "query": query,
        "method": method,
        "ndcg": ndcg([grades], [ids])[0],
        "first_is_right": float(first),
        "no_hits": float(not ids),
    }


def _report(scores: pd.DataFrame) -> Report:
    by_method = scores.drop(columns="query").groupby("method", sort=False)
    means = by_method.mean().assign(queries=by_method.size()).reset_index()
    tests = paired_tests(scores.pivot(index="query", columns="method", values="ndcg"), OURS)

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        axes.bar_label(axes.barh(means["method"], means["ndcg"]), fmt="%.3f")
        axes.set(xlabel=f"nDCG@{CUTOFF}", xlim=(0, 1.05))

    tables = {
        "search": Table(
            f"nDCG@{CUTOFF}, and the shares of queries whose first hit is right or that find nothing", means
        ),
        "tests": Table("Paired t-test over queries", tests),
    }
    return Report(tables, scores, draw)
