"""How well systems' clusters and labels agree with the gold classes of the same hits."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import pandas as pd
from sklearn.metrics import adjusted_rand_score

from cluster_label.errors import InputError
from cluster_label.evaluation.collection import Collection, ResultSet
from cluster_label.evaluation.measures import bcubed_f, label_match
from cluster_label.evaluation.report import Report, Table
from cluster_label.evaluation.running import Progress, tracked
from cluster_label.evaluation.significance import paired_tests
from cluster_label.facets import FacetOptions, search_with_clusters
from cluster_label.facets.corpus.concordance import EngineQueries
from cluster_label.facets.options import METHODS
from cluster_label.facets.steps import formulas
from cluster_label.facets.steps.candidates import Question
from cluster_label.files import Source, read_table
from cluster_label.text import fold

TESTED = {"ari": "adjusted Rand index", "bcubed_f": "BCubed F", "label_match": "label match"}


class Shown(NamedTuple):
    label: str
    documents: list[str]


def evaluate_clusters(
    collection: Collection,
    sets: Sequence[ResultSet],
    *,
    methods: Mapping[str, FacetOptions] | None = None,
    saved: Mapping[str, Source] | None = None,
    progress: Progress = None,
) -> Report:
    """Score our `methods` (by default both) and other systems' `saved` outputs. The first is tested against
    the rest. A saved row has `query` and `clusters`, best first, each with `label` and `documents`."""
    methods = {name: FacetOptions(name) for name in METHODS} if methods is None else methods
    outputs = {name: _read_saved(name, source, sets) for name, source in (saved or {}).items()}
    if methods.keys() & outputs.keys() or not (methods or outputs):
        raise InputError("Give at least one method or saved output, each with a name of its own.")
    rows = []
    for number, hits in enumerate(tracked(sets, progress)):
        systems = {name: _clustered(collection, hits, options) for name, options in methods.items()}
        for name, clusters in (systems | {name: output[number] for name, output in outputs.items()}).items():
            measured = score(hits, clusters) | {"mean_cr": _mean_cr(collection, hits, clusters)}
            rows.append({"method": name, "set": number, "query": hits.query, **measured})
    scores = pd.DataFrame(rows)
    means = scores.drop(columns=["set", "query"]).groupby("method", sort=False).mean()
    tests = {
        measure: paired_tests(scores.pivot(index="set", columns="method", values=measure), means.index[0])
        for measure in TESTED
    }
    tables = {
        "means": Table(f"Means over {len(sets)} result sets", means.reset_index()),
        "tests": Table("Paired t-tests", pd.concat(tests, names=["measure"]).reset_index(level="measure")),
    }

    def draw(figure: Any) -> None:
        for axes, (measure, title) in zip(figure.subplots(1, len(TESTED)), TESTED.items(), strict=True):
            errors = scores.groupby("method", sort=False)[measure].sem()
            axes.barh(means.index, means[measure], xerr=errors.fillna(0))
            axes.set(xlabel=f"{title} (± standard error)")
            axes.invert_yaxis()

    return Report(tables, scores, draw)


def score(hits: ResultSet, clusters: Sequence[Shown]) -> dict[str, float]:
    """A hit in several clusters counts in the first, and the hits in none count as one cluster."""
    first = {
        id: number for number, cluster in reversed(list(enumerate(clusters))) for id in cluster.documents
    }
    assignment = [first.get(id, -1) for id in hits.ids]
    gold = [document.classes[0] for document in hits.documents]
    labelled = [
        (name, clusters[number].label) for name, number in zip(gold, assignment, strict=True) if number >= 0
    ]
    return {
        "ari": adjusted_rand_score(gold, assignment),
        "bcubed_f": bcubed_f(gold, assignment),
        "label_match": sum(label_match(*pair) for pair in labelled) / len(gold),
        "exact_match": sum(fold(name) == fold(label) for name, label in labelled) / len(gold),
        "clusters": len(clusters),
        "left_over": 1 - len(labelled) / len(gold),
    }


def _clustered(collection: Collection, hits: ResultSet, options: FacetOptions) -> list[Shown]:
    target = collection.target
    facets = search_with_clusters(
        target.engine, target.name, hits.request, query_hint=hits.query, options=options
    )
    return [Shown(cluster.label, cluster.documents) for cluster in facets.clusters]


def _mean_cr(collection: Collection, hits: ResultSet, clusters: Sequence[Shown]) -> float:
    """The same AND queries test every system's labels."""
    if not clusters:
        return float("nan")
    target = collection.target
    found = target.engine.search(target.name, {**hits.request, "_source": False})["hits"]["hits"]
    places = {hit["_id"]: place for place, hit in enumerate(found)}
    questions = [Question([places[id] for id in cluster.documents], [cluster.label]) for cluster in clusters]
    answers = EngineQueries(target, hits.request, {}, found)(questions)
    return fmean(
        formulas.cr(answer.found_again, len(question.members))
        for question, (answer,) in zip(questions, answers, strict=True)
    )


def _read_saved(name: str, source: Source, sets: Sequence[ResultSet]) -> list[list[Shown]]:
    rows = {row.fields["query"]: row for row in read_table(source, "query")}
    output = []
    for hits in sets:
        if (row := rows.get(hits.query)) is None:
            raise InputError(f"The output of {name} has no row for the query {hits.query!r}.")
        try:
            clusters = [
                Shown(str(cluster["label"]), list(dict.fromkeys(map(str, cluster["documents"]))))
                for cluster in sorted(row.fields["clusters"], key=lambda cluster: -cluster.get("score", 0))
                if not cluster.get("other_topics") and cluster["documents"]
            ]
        except (AttributeError, KeyError, TypeError):
            raise InputError(
                f"{row.origin}: `clusters` must list objects with `label` and `documents`."
            ) from None
        if strangers := {id for cluster in clusters for id in cluster.documents} - set(hits.ids):
            raise InputError(
                f"{row.origin}: {min(strangers)!r} is not among the hits. Give the same result sets."
            )
        output.append(clusters)
    return output
