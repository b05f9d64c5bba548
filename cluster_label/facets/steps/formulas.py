"""The formulas of Yoshida, Matsuhara, Chakraborty and Mabuchi, on labelling by concordance ratio."""

import numpy as np

from cluster_label.facets.steps.features import Cells, Features, Floats
from cluster_label.text.mentions import Integers


def idf(documents: int, holders: Integers) -> Floats:
    """One is added so that a feature of every hit still weighs a little, and identical hits have a label."""
    weights: Floats = np.log((documents + 1) / np.maximum(holders, 1))
    return weights


def normalised(features: Features, per_entry: Floats) -> Floats:
    """Scale each hit's weights to length one (section 2.1)."""
    lengths = np.sqrt(np.bincount(features.rows, per_entry**2, features.hits))
    scaled: Floats = per_entry / np.maximum(lengths, 1e-12)[features.rows]
    return scaled


def tf_idf(features: Features) -> Floats:
    """w(t, d) for each entry (section 2.1)."""
    return normalised(features, features.counts * idf(features.hits, features.holders)[features.columns])


def cr(found_again: float, cluster_size: int) -> float:
    """Equation 1: the share of a cluster that the search for query AND feature finds, from 0 to 1."""
    return found_again / cluster_size


def w(cells: Cells, weights: Floats) -> Floats:
    """Equation 2: the sum of each feature's normalised weights in each cluster."""
    return cells.sum(weights)


def crw(cr: float, w: float, concordance_weight: float = 1.0) -> float:
    """Equation 3. The paper's closing section proposes to weigh CR more, which the exponent does."""
    return float(cr**concordance_weight * w)


def ctf_cdf_idf(cells: Cells) -> Floats:
    """The paper's baseline (section 3.2), which it does not define. We read it as a feature's mean frequency
    in the cluster's hits, times log(1 + the cluster's hits that hold it), times idf."""
    features = cells.features
    ctf = cells.sum(features.counts) / cells.sizes[cells.clusters]
    weights: Floats = ctf * np.log1p(cells.holders) * idf(features.hits, features.holders)[cells.columns]
    return weights
