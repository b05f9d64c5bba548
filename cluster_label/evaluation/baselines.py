"""The baselines of Kato, Ohshima and Tanaka (section 5.2) that `rank` lacks, and the A-distance.

Each baseline takes the source's vectors, a mask of the examples among them and the target's vectors, and
returns the target's scores. The two-class ones have the loss, cost and class weights of the SVM of `rank`.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC, OneClassSVM

from cluster_label.ranking import linear_models
from cluster_label.ranking.dimensions import Floats

Mask = NDArray[np.bool_]

PIVOTS, SHARED_DIMENSIONS = 50, 25
SHARED_LENGTH = 0.1  # the mean length of SCL's features: the best of 0.1, 0.25, 0.5 and 1
_FEWEST_PIVOT_HOLDERS = 3  # in each area
_ANNEALING = 2.0 ** np.arange(-10, 1)
_MOST_SWITCHES = 20  # rounds at one cost; each lowers the objective, so this only guards against rounding


def svm(source: Floats, liked: Mask, target: Floats) -> Floats:
    return target @ linear_models.svm(source[liked], source[~liked], None, slice(None))


def one_class_svm(source: Floats, liked: Mask, target: Floats) -> Floats:
    """Learns from the examples alone. These settings did best; an RBF kernel scored half as much."""
    scores: Floats = OneClassSVM(kernel="linear", nu=0.9).fit(source[liked]).decision_function(target)
    return scores


def rcm(source: Floats, liked: Mask, target: Floats) -> Floats:
    """Relative cluster mapping: an SVM on the vectors from each area's centroid to its restaurants."""
    return svm(source - source.mean(axis=0), liked, target - target.mean(axis=0))


def transductive_svm(source: Floats, liked: Mask, target: Floats) -> Floats:
    """Joachims's algorithm, switching many pairs of labels at once.

    The target is given the source's share of positives. Its cost doubles up to the source's, and at each
    cost labels are switched until no positive scores below a negative.
    """
    points = np.vstack([source, target], dtype=np.float64)
    points = np.column_stack([points, np.ones(len(points))])
    unlabelled = points[len(source) :]
    positives = max(1, round(liked.mean() * len(target)))

    def best_labels(weights: Floats) -> Mask:
        labels = np.zeros(len(target), np.bool_)
        labels[np.argsort(-unlabelled @ weights, kind="stable")[:positives]] = True
        return labels

    weights = fit_svm(points[: len(source)], liked, costs_of(liked), np.zeros(points.shape[1]))
    guessed = best_labels(weights)
    for share in _ANNEALING:
        for _ in range(_MOST_SWITCHES):
            costs = np.concatenate([costs_of(liked), share * costs_of(guessed)])
            weights = fit_svm(points, np.concatenate([liked, guessed]), costs, weights)
            before, guessed = guessed, best_labels(weights)
            if (before == guessed).all():
                break
    return unlabelled @ weights


def fit_svm(points: Floats, positive: Mask, costs: Floats, start: Floats) -> Floats:
    """The objective of scikit-learn's LinearSVC, which cannot start from an earlier solution."""
    signs = np.where(positive, 1.0, -1.0)

    def objective(weights: Floats) -> tuple[float, Floats]:
        slack = np.maximum(1 - signs * (points @ weights), 0)
        return float(weights @ weights / 2 + costs @ slack**2), weights - 2 * (costs * slack * signs) @ points

    weights: Floats = minimize(objective, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x
    return weights


def costs_of(positive: Mask) -> Floats:
    return linear_models.SVM_COST * np.where(positive, max((~positive).sum() / positive.sum(), 1), 1)


def scl_features(source_terms: sparse.csr_array, target_terms: sparse.csr_array) -> tuple[Floats, Floats]:
    """Structural correspondence learning (Blitzer et al.): the features to append in each area.

    The pivots are the terms most frequent in both areas. A linear classifier predicts each from the other
    terms, and the main singular vectors of the classifiers' positive weights project those terms.
    """
    in_both = np.minimum((source_terms > 0).sum(axis=0), (target_terms > 0).sum(axis=0))
    terms = sparse.vstack([source_terms, target_terms], format="csr") > 0
    holders = terms.sum(axis=0)
    eligible = np.flatnonzero((in_both >= _FEWEST_PIVOT_HOLDERS) & (holders < terms.shape[0]))
    pivots = eligible[np.argsort(-in_both[eligible], kind="stable")][: min(PIVOTS, len(eligible) // 2)]
    shared = np.zeros((terms.shape[0], 0))
    if len(pivots):
        others = normalize(terms[:, np.setdiff1d(np.flatnonzero(holders > 1), pivots)].astype(np.float64))
        predictor = SGDClassifier("modified_huber", alpha=1e-3, random_state=0)
        weights = [predictor.fit(others, held).coef_[0] for held in terms[:, pivots].toarray().T]
        theta = np.linalg.svd(np.maximum(weights, 0), full_matrices=False).Vh[:SHARED_DIMENSIONS]
        shared = others @ theta.T
        shared *= SHARED_LENGTH / (np.linalg.norm(shared, axis=1).mean() or 1)
    return shared[: source_terms.shape[0]], shared[source_terms.shape[0] :]


def a_distance(first: Floats, second: Floats) -> float:
    """2(1 - 2e), where e is the cross-validated balanced error of a linear SVM that tells two areas apart.

    It is 0 for areas that look alike, and 2 for those that share nothing.
    """
    folds = min(5, len(first), len(second))
    if folds < 2:
        return float("nan")
    accuracy = cross_val_score(
        LinearSVC(class_weight="balanced", dual=False),
        np.vstack([first, second]),
        np.repeat([0, 1], [len(first), len(second)]),
        scoring="balanced_accuracy",
        cv=StratifiedKFold(folds, shuffle=True, random_state=0),
    ).mean()
    return max(0.0, float(2 * (2 * accuracy - 1)))
