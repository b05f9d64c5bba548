"""Tests of significance, on tables with one column for each method and one row for each case."""

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.multitest import multipletests


def paired_tests(scores: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Two-sided paired t-tests of one method against each other, under Holm's correction.

    Cohen's d is the mean difference over the differences' standard deviation.
    """
    rows = []
    for other in scores.columns.drop(reference):
        differences = (scores[reference] - scores[other]).dropna()
        d = p = np.nan
        if differences.std() > 1e-12:
            d, p = differences.mean() / differences.std(), stats.ttest_1samp(differences, 0).pvalue
        wins, losses = (differences > 1e-12).sum(), (differences < -1e-12).sum()
        rows.append((reference, other, differences.mean(), wins, losses, d, p))
    tests = pd.DataFrame(rows, columns=["method", "against", "difference", "wins", "losses", "d", "p"])
    tests["p_holm"] = multipletests(tests["p"].fillna(1), method="holm")[1] if rows else []
    return tests.assign(p_holm=tests["p_holm"].where(tests["p"].notna()))
