"""The experiments of Kato, Ohshima and Tanaka (section 5), and an ablation of their points."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from cluster_label.errors import check_range
from cluster_label.evaluation.domains import FOLDS, domain_tables, fold_scores
from cluster_label.evaluation.judgements import Judged, Search
from cluster_label.evaluation.measures import ndcg
from cluster_label.evaluation.rankers import METHODS, InMemory, Ranker, open_ranker
from cluster_label.evaluation.report import Report, Table
from cluster_label.evaluation.running import Progress, chosen, tracked
from cluster_label.evaluation.significance import anova, paired_tests
from cluster_label.ranking.dimensions import RELATIVE_PARTS
from cluster_label.ranking.limits import MAX_EXAMPLES

EXPERIMENTS = ("methods", "domains", "ablation")
WITH_POINTS = ("default", "rap-svm")
ABLATIONS = {
    "none": (),
    **{f"only {kind}": (kind,) for kind in RELATIVE_PARTS},
    **{f"all but {kind}": tuple(k for k in RELATIVE_PARTS if k != kind) for kind in RELATIVE_PARTS},
    "all": RELATIVE_PARTS,
}
_SEARCH = ["intent", "source", "target"]
_BARS = {"methods": "method", "domains": ["setting", "method"], "ablation": ["points", "method"]}
Measure = Callable[[str, Ranker, list[Search]], pd.DataFrame]


def evaluate_ranking(
    judged: Judged,
    *,
    experiments: Sequence[str] = (),
    methods: Sequence[str] = (),
    examples: int | None = None,
    draws: int = 5,
    seed: int = 0,
    progress: Progress = None,
) -> Report:
    """Run the `experiments`, by default all. With `examples`, a search is the mean of `draws` samples.

    Unless `methods` are named, "methods" compares all, and "domains" takes the paper's SVM and the default.
    """
    experiments, compared = chosen("experiment", experiments, EXPERIMENTS), chosen("method", methods, METHODS)
    folded = compared if methods else ["svm", "default"]
    check_range("The number of examples", 1 if examples is None else examples, 1, MAX_EXAMPLES)
    check_range("The number of draws", draws, 1, 1_000)
    searches = judged.searches(examples, draws, seed)
    runs = {
        "methods": len(compared),
        "domains": FOLDS * len(folded),
        "ablation": len(ABLATIONS) * len(WITH_POINTS),
    }
    measure = _measuring(sum(runs[name] for name in experiments), progress)

    def compare() -> Iterator[pd.DataFrame]:
        for method in compared:
            with open_ranker(judged, method) as ranker:
                scores = measure(method, ranker, searches)
            yield scores

    def ablate() -> Iterator[pd.DataFrame]:
        for points, kinds in ABLATIONS.items():
            memory = InMemory(judged, kinds)
            for method in WITH_POINTS:
                yield measure(method, partial(memory.rank, method), searches).assign(points=points)

    steps: dict[
        str, tuple[Callable[[], Iterator[pd.DataFrame]], Callable[[pd.DataFrame], dict[str, Table]]]
    ] = {
        "methods": (compare, _method_tables),
        "domains": (
            partial(fold_scores, judged, folded, examples, seed, measure),
            partial(domain_tables, judged),
        ),
        "ablation": (ablate, _ablation_tables),
    }
    tables: dict[str, Table] = {}
    scores = {}
    with threadpool_limits(1):  # the matrices are too small to share out
        for name in experiments:
            run, tabulate = steps[name]
            rows = pd.concat(run())
            scores[name] = rows.groupby(list(rows.columns.drop("ndcg")), sort=False).mean().reset_index()
            tables |= tabulate(scores[name])
    everything = pd.concat(scores, names=["experiment"]).reset_index(level="experiment")
    return Report(tables, everything, partial(_draw, scores))


def _measuring(runs: int, progress: Progress) -> Measure:
    done = 0

    def report(share: float) -> None:
        if progress:
            progress((done + share) / runs)

    def measure(method: str, ranker: Ranker, searches: list[Search]) -> pd.DataFrame:
        nonlocal done
        rankings = [ranker(search) for search in tracked(searches, report)]
        values = ndcg([search.grades for search in searches], rankings)
        done += 1
        return pd.DataFrame(searches)[_SEARCH].assign(method=method, ndcg=values)

    return measure


def _side_by_side(scores: pd.DataFrame, column: str) -> pd.DataFrame:
    return scores.pivot(index=_SEARCH, columns=column, values="ndcg")[scores[column].unique()]


def _method_tables(scores: pd.DataFrame) -> dict[str, Table]:
    by_search = _side_by_side(scores, "method")
    by_intent = by_search.groupby("intent").mean()
    means = pd.concat([by_intent, by_search.mean().to_frame("all searches").T]).rename_axis("intent")
    references = [method for method in WITH_POINTS if method in by_search] or by_search.columns[:1]
    # Searches of one intent are not independent, so the same test on the intents' means is the cautious one.
    tests = [
        paired_tests(by_search, method).assign(p_holm_by_intent=paired_tests(by_intent, method)["p_holm"])
        for method in references
    ]
    return {
        "by_intent": Table(f"nDCG@10 across areas: {len(by_search):,} searches", means.reset_index()),
        "anova": Table("One-way ANOVA of the methods", anova(by_search)),
        "tests": Table("Paired t-tests", pd.concat(tests)),
    }


def _ablation_tables(scores: pd.DataFrame) -> dict[str, Table]:
    columns = {}
    for method, rows in scores.groupby("method", sort=False):
        by_search = _side_by_side(rows, "points")
        columns[method] = by_search.mean()
        columns[f"gain {method}"] = by_search.mean() - by_search["none"].mean()
        columns[f"p_holm {method}"] = paired_tests(by_search, "none").set_index("against")["p_holm"]
    table = pd.DataFrame(columns).loc[list(ABLATIONS)].rename_axis("points").reset_index()
    ends = scores[scores["points"].isin(["none", "all"])]
    by_intent = ends.assign(column=ends["method"] + ", " + ends["points"]).pivot_table(
        "ndcg", "intent", "column", sort=False
    )
    return {
        "ablation": Table("nDCG@10 by the kinds of point, and the gain over none", table),
        "ablation_by_intent": Table("nDCG@10 with no points and with all", by_intent.reset_index()),
    }


def _draw(scores: dict[str, pd.DataFrame], figure: Any) -> None:
    for axes, (name, rows) in zip(
        figure.subplots(1, len(scores), squeeze=False)[0], scores.items(), strict=True
    ):
        if name == "domains":
            rows = rows.assign(
                setting=(rows["source"] == rows["target"]).map({True: "within", False: "across"})
            )
        groups = rows.groupby(_BARS[name], sort=False)["ndcg"]
        means, errors = groups.mean(), groups.sem().fillna(0)
        if name != "methods":
            means, errors = means.unstack(sort=False), errors.unstack(sort=False)
        means.plot.barh(ax=axes, xerr=errors, title=name, xlabel="nDCG@10 (± standard error)", ylabel="")
        axes.invert_yaxis()
        if name != "methods":
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
