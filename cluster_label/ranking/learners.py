"""Linear models learnt from examples. Each yields one weight for each dimension of the stored vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cluster_label.ranking.layout import Floats, Layout

_AXES = 64
SVM_COST = 0.03  # the best of 0.03, 0.1 and 1 on the tuning data
# The default method's settings; docs/ranking.md tells how they were chosen.
RIDGE = 3.0
PRIOR_EXAMPLES = 5
DISLIKE_WEIGHT = 0.5
OWN_EMPHASIS = {"text": 2.0, "categories": 1.5, "budget": 2.5}
RELATIVE_EMPHASIS = {"text": 1.0, "categories": 0.3, "budget": 1.2}
FREQ_EMPHASIS = 3.0
USUAL_TEXT_VARIANCE = 0.14
_MOST_TEXT_BOOST = 3


@dataclass(frozen=True)
class Spread:
    """The main axes of the covariance within areas, pooled over all of them, after `emphasis`."""

    scale: Floats  # the emphasis of each dimension
    axes: Floats  # a row each
    variances: Floats

    @classmethod
    def fit(cls, areas: Sequence[Floats], layout: Layout) -> "Spread":
        scatter = np.zeros((layout.dimensions, layout.dimensions))
        for vectors in areas:
            centred = vectors - vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
            scatter += centred.T @ centred
        covariance = scatter / sum(map(len, areas))
        scale = emphasis(layout, covariance.diagonal())
        variances, axes = np.linalg.eigh(covariance * np.outer(scale, scale))
        return cls(scale, axes.T[-_AXES:], variances[-_AXES:].clip(0))


@dataclass(frozen=True)
class Examples:
    vectors: Floats  # a row each
    area_means: Floats  # for each row, the mean vector of its area


def emphasis(layout: Layout, variances: Floats) -> Floats:
    """How far the default method trusts each dimension before it has seen any example."""
    scale = np.array(
        [
            (RELATIVE_EMPHASIS if point else OWN_EMPHASIS).get(aspect, 0)
            for aspect, point in zip(layout.aspect, layout.point, strict=True)
        ]
    )
    # The larger the vocabulary, the less of the text survives reduction. The rest must speak for it.
    is_text = (layout.point == "") & (layout.aspect == "text")
    boost = np.sqrt(USUAL_TEXT_VARIANCE / (variances[is_text].sum() or 1))
    scale[is_text] *= np.clip(boost, 1, _MOST_TEXT_BOOST)
    return np.where((layout.point == "FREQ") & (layout.aspect == "categories"), FREQ_EMPHASIS, scale)


def rap_lda(liked: Examples, disliked: Examples | None, layout: Layout, spread: Spread) -> Floats:
    """The default: a shrunken linear discriminant between the examples and the rest of their areas.

    With few examples it is close to their centroid; with many it discounts what varies much anyway.
    """
    count = len(liked.vectors)
    difference = (liked.vectors - liked.area_means).mean(axis=0)
    # That a few examples lack a word says little, so the area's usual words count against a place only
    # as examples accumulate.
    is_term = (layout.point != "FREQ") & (layout.aspect != "budget")
    difference += is_term * liked.area_means.mean(axis=0) * PRIOR_EXAMPLES / (PRIOR_EXAMPLES + count)
    if disliked is not None and len(disliked.vectors):
        difference -= DISLIKE_WEIGHT * (disliked.vectors - disliked.area_means).mean(axis=0)
    difference *= spread.scale
    # (covariance + ridge)^-1, up to a factor, from the covariance's main axes.
    discount = spread.variances / (spread.variances + RIDGE / count)
    weights: Floats = spread.scale * (difference - (discount * (spread.axes @ difference)) @ spread.axes)
    return weights


def nns(liked: Floats, disliked: Floats | None, layout: Layout) -> Floats:
    """The paper's nearest-neighbour search: the cosine of x with the examples' centroid."""
    centroid = liked.mean(axis=0)
    if disliked is not None and len(disliked):
        centroid = centroid - DISLIKE_WEIGHT * disliked.mean(axis=0)
    weights = np.zeros(layout.dimensions)
    weights[layout.x] = centroid[layout.x]
    return weights


def svm(liked: Floats, rest: Floats, disliked: Floats | None, dimensions: slice) -> Floats:
    """A linear SVM on `layout.x` for the paper's SVM, or on `layout.x_and_phi` for its RAP + SVM."""
    from sklearn.svm import LinearSVC

    disliked = liked[:0] if disliked is None else disliked
    weights = np.zeros(liked.shape[1])
    if not len(rest) + len(disliked):  # the examples are their whole area
        weights[dimensions] = liked[:, dimensions].mean(axis=0)
        return weights
    groups = [liked, rest, disliked]
    sizes = [len(group) for group in groups]
    # The few examples weigh as much as all the rest; a disliked place weighs as much as a liked one.
    example_weight = max(len(rest) / len(liked), 1)
    model = LinearSVC(C=SVM_COST, dual=False).fit(
        np.vstack(groups)[:, dimensions],
        np.repeat([1, -1, -1], sizes),
        sample_weight=np.repeat([example_weight, 1, example_weight], sizes),
    )
    weights[dimensions] = model.coef_[0]
    return weights
