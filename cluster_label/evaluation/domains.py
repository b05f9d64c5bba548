"""Is ranking worse across areas than within one? Section 5.3 of Kato, Ohshima and Tanaka."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from cluster_label.errors import InputError
from cluster_label.evaluation.baselines import a_distance
from cluster_label.evaluation.judgements import Judged, Search, draw_examples
from cluster_label.evaluation.rankers import InMemory, Ranker, open_ranker
from cluster_label.evaluation.report import Table
from cluster_label.evaluation.running import temporary_index
from cluster_label.evaluation.significance import welch

FOLDS = 5
_SOURCE, _TARGET = "source ", "target "


def fold_scores(
    judged: Judged,
    methods: Sequence[str],
    examples: int | None,
    seed: int,
    measure: Callable[[str, Ranker, list[Search]], pd.DataFrame],
) -> Iterator[pd.DataFrame]:
    """The examples come from four fifths of an area, and one fifth of an area is ranked.

    Each fold is an index in which these parts are areas of their own, so no method can learn from the
    items that it is tested on, not even as negatives.
    """
    ids = sorted(judged.records)
    random.Random(seed).shuffle(ids)
    ids.sort(key=lambda id: judged.records[id].fields["area"])
    fifths = [set(ids[fold::FOLDS]) for fold in range(FOLDS)]
    folds = [
        (fifth, list(_searches(judged, fifth, examples, f"{seed} {fold}")))
        for fold, fifth in enumerate(fifths)
    ]
    if not (folds := [(fifth, searches) for fifth, searches in folds if searches]):
        raise InputError(
            f"Too few {judged.schema.kind} are relevant for five folds. Run only the experiment `methods`."
        )
    for held_out, searches in folds:
        rows = [
            {
                **record.fields,
                "id": id,
                "area": (_TARGET if id in held_out else _SOURCE) + record.fields["area"],
            }
            for id, record in judged.records.items()
        ]
        with temporary_index(judged.index.engine) as name:
            index = type(judged.index)(judged.index.engine, name)
            index.index(rows, **judged.attributes, lambda_=judged.lambda_, replicas=0)
            parts = Judged.of(index)
            for method in methods:
                with open_ranker(parts, method) as ranker:
                    scores = measure(method, ranker, searches)
                yield scores.assign(
                    source=scores["source"].str.removeprefix(_SOURCE),
                    target=scores["target"].str.removeprefix(_TARGET),
                )


def _searches(judged: Judged, held_out: set[str], examples: int | None, seed: str) -> Iterator[Search]:
    """A fifth without a relevant item has no nDCG, and is left out."""
    for intent, areas in judged.grades.items():
        for source, relevant in areas.items():
            (drawn,) = draw_examples(relevant.keys() - held_out, examples, 1, f"{seed} {intent} {source}")
            for target, grades in areas.items():
                if drawn and (held := {id: grade for id, grade in grades.items() if id in held_out}):
                    yield Search(intent, _SOURCE + source, _TARGET + target, drawn, held)


def domain_tables(judged: Judged, scores: pd.DataFrame) -> dict[str, Table]:
    """`scores` has each search's mean over the folds."""
    cells = scores.groupby(["method", "source", "target"])["ndcg"].mean()
    memory = InMemory(judged)
    distances = pd.DataFrame(
        [
            (a, b, a_distance(memory.x(a), memory.x(b)))
            for a, b in combinations(sorted({*scores["source"], *scores["target"]}), 2)
        ],
        columns=["first", "second", "a_distance"],
    )
    tests, correlations = [], []
    for method, rows in scores.groupby("method", sort=False):
        within = rows["source"] == rows["target"]
        inside, outside = rows["ndcg"][within], rows["ndcg"][~within]
        tests.append(
            {"method": method, "in_domain": inside.mean(), "out_domain": outside.mean()}
            | welch(inside, outside)
        )
        pairs = zip(distances["first"], distances["second"], strict=True)
        distances[method] = [cells[method].reindex([(a, b), (b, a)]).mean() for a, b in pairs]
        known = distances[["a_distance", method]].dropna()
        is_defined = len(known) > 2 and (known.nunique() > 1).all()
        r, p = stats.pearsonr(known["a_distance"], known[method]) if is_defined else (np.nan, np.nan)
        correlations.append({"method": method, "pairs": len(known), "r": r, "p": p})
    return {
        "source_by_target": Table(
            f"nDCG@10 by source and target, in {FOLDS} folds", cells.unstack("target").reset_index()
        ),
        "in_and_out": Table("Within an area against across areas: Welch's test", pd.DataFrame(tests)),
        "a_distance": Table("A-distance, and nDCG@10 in both directions", distances),
        "correlation": Table("Pearson's correlation of the two", pd.DataFrame(correlations)),
    }
