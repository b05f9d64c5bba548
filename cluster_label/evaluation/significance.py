"""Tests of significance, on tables with one column for each method and one row for each case."""

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.multitest import multipletests

_ROUNDING = 1e-12  # a smaller difference is a tie


def paired_tests(scores: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Two-sided paired t-tests of one method against each other, under Holm's correction.

    Cohen's d is the mean difference over the differences' standard deviation.
    """
    rows = []
    for other in scores.columns.drop(reference):
        differences = (scores[reference] - scores[other]).dropna()
        d = p = np.nan
        if differences.std() > _ROUNDING:
            d, p = differences.mean() / differences.std(), stats.ttest_1samp(differences, 0).pvalue
        wins, losses = (differences > _ROUNDING).sum(), (differences < -_ROUNDING).sum()
        rows.append((reference, other, differences.mean(), wins, losses, d, p))
    tests = pd.DataFrame(rows, columns=["method", "against", "difference", "wins", "losses", "d", "p"])
    tests["p_holm"] = multipletests(tests["p"].fillna(1), method="holm")[1] if rows else []
    return tests.assign(p_holm=tests["p_holm"].where(tests["p"].notna()))


def welch(first: pd.Series, second: pd.Series) -> dict[str, float]:
    """Welch's two-sided t-test, and Cohen's d with the pooled standard deviation."""
    squares = (len(first) - 1) * first.var() + (len(second) - 1) * second.var()
    if not squares > 0:
        return dict.fromkeys(("t", "df", "p", "d"), np.nan)
    test = stats.ttest_ind(first, second, equal_var=False)
    d = (first.mean() - second.mean()) / np.sqrt(squares / (len(first) + len(second) - 2))
    return {"t": test.statistic, "df": test.df, "p": test.pvalue, "d": d}


def anova(scores: pd.DataFrame) -> pd.DataFrame:
    """One row, or none if there is nothing to compare. Eta squared is the methods' share of the variance."""
    cases, methods = scores.shape
    between, within = methods - 1, methods * (cases - 1)
    rows = []
    if between and (scores.std() > 0).any():
        f, p = stats.f_oneway(*scores.to_numpy().T)
        rows.append((f, between, within, p, f * between / (f * between + within)))
    return pd.DataFrame(rows, columns=["f", "df_between", "df_within", "p", "eta_squared"])
