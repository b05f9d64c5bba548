"""The experiment of Yoshida et al. (section 3): at which rank does a cluster's gold label come?"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cluster_label.documents.query import parse_query, sought_phrases
from cluster_label.errors import InputError
from cluster_label.evaluation.collection import Collection, ResultSet
from cluster_label.evaluation.measures import label_match
from cluster_label.evaluation.report import Report, Table
from cluster_label.evaluation.running import Progress, chosen, tracked
from cluster_label.evaluation.significance import paired_tests
from cluster_label.facets import FacetOptions
from cluster_label.facets.corpus.concordance import EngineQueries
from cluster_label.facets.options import DEFAULTS
from cluster_label.facets.steps import formulas
from cluster_label.facets.steps.candidates import AndQueries, Answer, Candidates, Question, keys_of_query
from cluster_label.facets.steps.features import Cells, Floats, Hits
from cluster_label.facets.steps.methods import METHODS
from cluster_label.facets.summaries import Summariser
from cluster_label.text import mentions

RANKS = 10
PURITY = 0.8
MIN_SIZE = 2  # one document is pure whatever it holds
CONCORDANCE_WEIGHTS = (0.0, 0.5, 1.0, 2.0, 4.0, 8.0)
LABELLERS = {"crw": 1.0, "ctf-cdf-idf": 0.0, "w": 0.0, "default": DEFAULTS.concordance_weight}
"""Each with the power to which it raises CR."""


def evaluate_labels(
    collection: Collection,
    sets: Sequence[ResultSet],
    *,
    clustering: str = "paper",
    concordance_weights: Sequence[float] = CONCORDANCE_WEIGHTS,
    progress: Progress = None,
) -> Report:
    """Every labeller gets the same clusters, made by the method `clustering`.

    The paper's protocol takes `sets` from `collection.result_sets(self_naming=True)`.
    """
    chosen("method", [clustering], list(METHODS))
    swept = [(name, float(weight)) for name in ("crw", "default") for weight in concordance_weights]
    settings = list(dict.fromkeys([*LABELLERS.items(), *swept]))
    scores = pd.DataFrame(
        {"set": number, "query": hits.query, **row}
        for number, hits in enumerate(tracked(sets, progress))
        for row in _label_clusters(collection, hits, clustering, settings)
    )
    if scores.empty:
        raise InputError(
            f"No cluster has a class that {PURITY:.0%} of its documents hold, so none has a gold label."
        )
    usual = scores[scores["cr_weight"] == scores["method"].map(LABELLERS)]
    by_method = dict(list(usual.groupby("method", sort=False)))
    ranks = pd.concat({name: by_rank(rows) for name, rows in by_method.items()}, names=["method"])
    ranks = ranks.reset_index(level="method")
    means = ["precision_at_1", "reciprocal_rank", "label_match", "cr"]
    sweep = scores.groupby(["method", "cr_weight"])[means].mean().loc[sorted(set(swept))].reset_index()
    paired = usual.pivot(index=["set", "cluster"], columns="method", values="reciprocal_rank")

    def ranks_across(*measures: str) -> pd.DataFrame:
        rows = {
            (measure.removeprefix("cumulative_"), name): table.set_index("rank")[measure]
            for measure in measures
            for name, table in ranks.groupby("method", sort=False)
        }
        return pd.DataFrame(rows).T.rename_axis(index=["measure", "method"], columns=None).reset_index()

    counts = f"{len(paired):,} clusters with {by_method['crw']['gold'].map(len).sum():,} gold labels"
    tables = {
        "at_rank": Table(f"At each rank: {counts}", ranks_across("recall", "precision")),
        "cumulative": Table(
            "Down to each rank: what showing so many labels gives",
            ranks_across("cumulative_recall", "cumulative_precision", "f1", "named"),
        ),
        "cr_weight": Table("By the power of CR; all but the reciprocal rank are of the first label", sweep),
        "tests": Table(
            "Paired t-tests on the first gold label's reciprocal rank",
            pd.concat([paired_tests(paired, name) for name in ("crw", "default")]),
        ),
    }
    return Report(tables, scores, lambda figure: _draw(figure, ranks, sweep))


def gold_labels(classes: Sequence[Sequence[str]]) -> list[str]:
    """The classes that at least 80% of a cluster's documents hold (section 3.2)."""
    holders = Counter(name for names in classes for name in set(names))
    return sorted(name for name, count in holders.items() if count / len(classes) >= PURITY)


def by_rank(clusters: pd.DataFrame) -> pd.DataFrame:
    """Equations 4 and 5, at each rank and down to it. The last row has all later ranks together.

    `named` is the share of clusters that have a gold label so far. Two clusters that show two labels each,
    with `gold_ranks` [1] and [2], give:

        rank   right   candidates   recall   precision   cumulative_recall   named
        1      1       2            .5       .5          .5                  .5
        2      1       2            .5       .5          1                   1
    """
    ranks = np.arange(1, RANKS + 2)
    right = np.array([sum(found.count(rank) for found in clusters["gold_ranks"]) for rank in ranks])
    shown = clusters["labels"].map(len)
    candidates = np.array(
        [*((shown >= rank).sum() for rank in ranks[:-1]), (clusters["candidates"] - shown).sum()]
    )
    gold = clusters["gold"].map(len).sum()
    first = clusters["gold_ranks"].map(lambda found: min(found, default=np.inf))
    with np.errstate(invalid="ignore"):
        table = pd.DataFrame(
            {
                "rank": [*map(str, ranks[:-1]), f"{RANKS + 1}+"],
                "recall": right / gold,
                "precision": right / candidates,
                "cumulative_recall": right.cumsum() / gold,
                "cumulative_precision": right.cumsum() / candidates.cumsum(),
                "f1": 2 * right.cumsum() / (gold + candidates.cumsum()),
                "named": [(first <= rank).mean() for rank in ranks],
            }
        )
    return table


def _label_clusters(
    collection: Collection, hits: ResultSet, clustering: str, settings: Sequence[tuple[str, float]]
) -> Iterator[dict[str, Any]]:
    target, analyzer = collection.target, collection.target.analyzer
    sought = sought_phrases(parse_query(hits.query), analyzer)
    response, _, summaries = target.fetch(hits.request, {}, Summariser(analyzer, sought))
    if not any(len(summary.mentions) for summary in summaries):
        return
    found = response["hits"]["hits"]
    classes = {document.id: document.classes for document in hits.documents}
    analysed = Hits(summaries, keys_of_query(analyzer, sought), target.statistics)
    weights = {name: method.weigh(analysed, DEFAULTS) for name, method in METHODS.items()}
    assignment = METHODS[clustering].cluster(weights[clustering], DEFAULTS)
    if assignment.max() < 0:
        return
    paper, default = weights["paper"], weights["default"]
    labellers: dict[str, tuple[str, Callable[[Cells], Floats]]] = {  # a method, and the weights of its labels
        "crw": ("paper", paper.of_labels),
        "w": ("paper", paper.of_labels),
        "ctf-cdf-idf": ("paper", formulas.ctf_cdf_idf),
        "default": ("default", default.of_labels),
    }
    for cluster in range(assignment.max() + 1):
        members = np.flatnonzero(assignment == cluster).tolist()
        gold = gold_labels([classes[found[place]["_id"]] for place in members])
        if len(members) < MIN_SIZE or not gold:
            continue
        and_queries = _remembering(EngineQueries(target, hits.request, {}, found))
        gold_keys = set(mentions.feature_keys(map(analyzer.normal_form, gold)).tolist())
        # As in the paper, two clusters of one class may both have its name, so each is labelled alone.
        alone = np.where(assignment == cluster, 0, -1)
        for name, weight in settings:
            method, of_labels = labellers[name]
            cells = Cells(weights[method].features, alone)
            options = FacetOptions(method, labels=RANKS, concordance_weight=weight)
            candidates = Candidates(analysed, cells, of_labels(cells), and_queries, options, analyzer, sought)
            (labels,) = METHODS[method].label(candidates)
            keys = cells.features.keys
            ranks = dict.fromkeys(keys[cells.columns].tolist(), RANKS + 1)
            ranks |= {int(keys[label.feature]): rank for rank, label in enumerate(labels, 1)}
            gold_ranks = sorted(ranks[key] for key in gold_keys if key in ranks)
            best = min(gold_ranks, default=RANKS + 1)
            yield {
                "cluster": cluster,
                "size": len(members),
                "method": name,
                "cr_weight": weight,
                "gold": gold,
                "labels": [label.text for label in labels],
                "candidates": len(ranks),
                "gold_ranks": gold_ranks,
                "precision_at_1": float(best == 1),
                "reciprocal_rank": (best <= RANKS) / best,
                "label_match": max(label_match(g, labels[0].text) for g in gold) if labels else 0.0,
                "cr": labels[0].concordance if labels else np.nan,
            }


def _remembering(and_queries: AndQueries) -> AndQueries:
    """For one cluster, whose labellers ask much the same."""
    known: dict[str, Answer] = {}

    def ask(questions: list[Question]) -> list[list[Answer]]:
        ((members, labels),) = questions
        if new := [label for label in labels if label not in known]:
            known.update(zip(new, and_queries([Question(members, new)])[0], strict=True))
        return [[known[label] for label in labels]]

    return ask


def _draw(figure: Any, ranks: pd.DataFrame, sweep: pd.DataFrame) -> None:
    recall, precision, power = figure.subplots(1, 3)
    colours = {name: f"C{number}" for number, name in enumerate(LABELLERS)}
    for name, rows in ranks.groupby("method", sort=False):
        for axes, measure in ((recall, "recall"), (precision, "precision")):
            axes.plot(
                rows["rank"][:RANKS],
                rows[f"cumulative_{measure}"][:RANKS],
                "o-",
                color=colours[name],
                label=name,
            )
            axes.set(xlabel="labels shown", ylabel=measure)
    for name, rows in sweep.groupby("method"):
        power.plot(rows["cr_weight"], rows["precision_at_1"], "o-", color=colours[name])
    power.set(xlabel="power of CR", ylabel="precision of the first label")
    recall.legend()
