"""Linear models learnt from examples. Each yields one weight for each dimension of the stored vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cluster_label.ranking.bands import FEW_EXAMPLES, Band, find_band
from cluster_label.ranking.dimensions import Dimensions, Floats
from cluster_label.ranking.packing import HALF

_AXES = 64
SVM_COST = 0.03  # the best of 0.03, 0.1 and 1 on the tuning data
# The default method's settings; docs/ranking.md tells how they were chosen.
RIDGE = 10.0
PRIOR_EXAMPLES = 5
PRIOR_WEIGHT = 1.5
AGREEMENT_BOOST = 1.5
DISLIKE_WEIGHT = 0.5
OWN_EMPHASIS = {"text": 2.0, "categories": 2.4, "number": 4.0}
RELATIVE_EMPHASIS = {"text": 2.0, "categories": 0.3, "number": 0.6}
FREQ_EMPHASIS = 1.0
BAND_WEIGHT = 0.09
NUMBER_WEIGHT = 1.5  # of the numbers' part of the discriminant
# The most that a band takes from the discriminant: of words and categories, of its number, of other numbers.
EXPLAINED_TERMS, EXPLAINED_NUMBER, EXPLAINED_OTHERS = 0.9, 0.7, 0.35
EXPLAINED_BAND = 0.6  # the most that a shared category takes from the bands of a few examples
LEAST_LENGTH = 16.0  # of the discriminant of one example
USUAL_TEXT_VARIANCE = 0.14
_MOST_TEXT_BOOST = 3
_NEXT_TO_NOTHING = 1e-9


@dataclass(frozen=True)
class Spread:
    """The main axes of the covariance within areas, pooled over all of them, after `emphasis`."""

    scale: Floats  # the emphasis of each dimension
    axes: Floats  # a row each
    variances: Floats

    @classmethod
    def fit(cls, areas: Sequence[Floats], dimensions: Dimensions) -> "Spread":
        scatter = np.zeros((dimensions.count, dimensions.count))
        for vectors in areas:
            centred = vectors - vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
            scatter += centred.T @ centred
        covariance = scatter / sum(map(len, areas))
        scale = emphasis(dimensions, covariance.diagonal())
        variances, axes = np.linalg.eigh(covariance * np.outer(scale, scale))
        return cls(scale, axes.T[-_AXES:].astype(HALF), variances[-_AXES:].clip(0))

    def discounted(self, direction: Floats, ridge: float) -> Floats:
        """(covariance + ridge)^-1 direction, up to a factor: it shrinks along the axes that vary most."""
        shrinkage = self.variances / (self.variances + ridge)
        shrunk: Floats = direction - (shrinkage * (self._axes @ direction)) @ self._axes
        return shrunk

    @cached_property
    def _axes(self) -> Floats:
        return self.axes.astype(float)


@dataclass(frozen=True)
class Examples:
    vectors: Floats  # a row each
    area_means: Floats  # for each row, the mean vector of its area

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: list[int]) -> "Examples":
        return Examples(self.vectors[rows], self.area_means[rows])


def emphasis(dimensions: Dimensions, variances: Floats) -> Floats:
    """How far the discriminant trusts each dimension before it has seen any example."""
    scale = np.array(
        [
            (RELATIVE_EMPHASIS if point else OWN_EMPHASIS).get(kind, 0)
            for kind, point in zip(dimensions.kind, dimensions.point, strict=True)
        ]
    )
    scale[dimensions.phi.stop :] = 0  # places are for `find_band`
    # The larger the vocabulary, the less of the text survives reduction. The rest must speak for it.
    is_text = (dimensions.point == "") & (dimensions.kind == "text")
    boost = np.sqrt(USUAL_TEXT_VARIANCE / (variances[is_text].sum() or 1))
    scale[is_text] *= np.clip(boost, 1, _MOST_TEXT_BOOST)
    return np.where((dimensions.point == "FREQ") & (dimensions.kind == "categories"), FREQ_EMPHASIS, scale)


def default(
    liked: Examples, disliked: Examples, dimensions: Dimensions, spread: Spread, *, has_places: bool
) -> Floats:
    """A discriminant on (x, phi), and for each number the band that the examples lie in."""

    def bands_of(examples: Examples) -> list[Band]:
        vectors, means = examples.vectors, examples.area_means
        return [find_band(vectors[:, k], means[:, k], is_relative=has_places) for k in dimensions.places]

    bands, weights = bands_of(liked), discriminant(liked, disliked, dimensions, spread)
    # Examples that hardly differ from their area, such as one with just a middling price, must not be
    # scaled up into a taste for the extreme.
    length = max(float(np.linalg.norm(weights)), LEAST_LENGTH / np.sqrt(len(liked)))
    of_liked = discriminant(liked, disliked[[]], dimensions, spread) if disliked else weights
    weights = (weights - explained_away(liked, bands, dimensions) * of_liked) / length
    weights[dimensions.kind == "number"] *= NUMBER_WEIGHT
    band_weight = BAND_WEIGHT * (1 - EXPLAINED_BAND * shared_category(liked, dimensions))
    for knots, band in zip(dimensions.places, bands, strict=True):
        weights[knots] += band_weight * band.weights
    if disliked:
        for knots, band in zip(dimensions.places, bands_of(disliked), strict=True):
            weights[knots] -= DISLIKE_WEIGHT * BAND_WEIGHT * band.weights
    return weights


def explained_away(liked: Examples, bands: Sequence[Band], dimensions: Dimensions) -> Floats:
    """For each dimension, the share of the discriminant that the bands make needless.

    Where five hotels were chosen for their rating, it is chance that three are inns. Words and categories
    then count only as far as all examples are alike in them. Many examples leave less to chance.
    """
    chances = [band.chance**2 for band in bands]  # squared, so that a mere suspicion takes little
    of_numbers, of_any = iter(chances), max(chances, default=0)
    shares = [
        max(EXPLAINED_NUMBER * next(of_numbers), EXPLAINED_OTHERS * of_any)
        if kind == "number"
        else EXPLAINED_TERMS * of_any * (1 - likeness(block))
        for kind, block in _deviations(liked, dimensions)
    ]
    explained: Floats = np.take(shares, dimensions.attribute) * min(PRIOR_EXAMPLES / len(liked), 1)
    return explained


def shared_category(liked: Examples, dimensions: Dimensions) -> float:
    """How alike a few examples are in some category. Three pubs cost about the same because they are pubs."""
    if not 1 < len(liked) <= FEW_EXAMPLES:
        return 0
    blocks = [block for kind, block in _deviations(liked, dimensions) if kind == "categories"]
    return max(map(likeness, blocks), default=0)


def _deviations(liked: Examples, dimensions: Dimensions) -> list[tuple[str, Floats]]:
    """For each attribute, its kind and a row for each example: how that differs from its area's mean."""
    deviations = (liked.vectors - liked.area_means)[:, dimensions.x]
    return list(
        zip(dimensions.kinds, np.split(deviations, np.cumsum(dimensions.widths)[:-1], axis=1), strict=True)
    )


def likeness(deviations: Floats) -> float:
    """The mean dot product of two different rows over its root mean square, if that is positive.

    It is 1 if all pairs have equally much in common, however little, and near 0 if only chance joins them.
    """
    pairs = (deviations @ deviations.T)[np.triu_indices(len(deviations), 1)]
    if not len(pairs):
        return 1
    return max(float(pairs.mean() / max(np.sqrt(np.square(pairs).mean()), _NEXT_TO_NOTHING)), 0)


def discriminant(liked: Examples, disliked: Examples, dimensions: Dimensions, spread: Spread) -> Floats:
    """A shrunken linear discriminant between the examples and the rest of their areas.

    With few examples it is close to their centroid; with many it discounts what varies much anyway.
    """
    count = len(liked)
    deviations = liked.vectors - liked.area_means
    difference = deviations.mean(axis=0)
    # A word that all five examples have is more than five times as telling as a word that one has.
    difference[dimensions.x] *= 1 + AGREEMENT_BOOST * agreement(deviations[:, dimensions.x])
    # That a few examples lack a word says little, so the area's usual words count against an item only
    # as examples accumulate.
    is_term = (dimensions.point != "FREQ") & (dimensions.kind != "number")
    prior = PRIOR_WEIGHT * PRIOR_EXAMPLES / (PRIOR_EXAMPLES + count)
    difference += prior * is_term * liked.area_means.mean(axis=0)
    if disliked:
        difference -= DISLIKE_WEIGHT * (disliked.vectors - disliked.area_means).mean(axis=0)
    return spread.scale * spread.discounted(spread.scale * difference, RIDGE / count)


def agreement(deviations: Floats) -> Floats:
    """For each column, the mean product of two different rows over the mean square, if that is positive.

    It is 1 for the column (2, 2, 2), 1/2 for (2, 2, 0), and 0 for (2, 0, 0) and for (2, -2, 0).
    """
    squares = np.square(deviations).sum(axis=0)
    products = np.square(deviations.sum(axis=0)) - squares
    shares: Floats = products / np.maximum(squares * (len(deviations) - 1), _NEXT_TO_NOTHING)
    return shares.clip(0)


def nns(liked: Floats, disliked: Floats | None, dimensions: Dimensions) -> Floats:
    """The paper's nearest-neighbour search: the cosine of x with the examples' centroid."""
    centroid = liked.mean(axis=0)
    if disliked is not None and len(disliked):
        centroid = centroid - DISLIKE_WEIGHT * disliked.mean(axis=0)
    weights = np.zeros(dimensions.count)
    weights[dimensions.x] = centroid[dimensions.x]
    return weights


def svm(liked: Floats, rest: Floats, disliked: Floats | None, used: slice) -> Floats:
    """A linear SVM on `dimensions.x` for the paper's SVM, or on `dimensions.x_and_phi` for its RAP + SVM."""
    from sklearn.svm import LinearSVC

    disliked = liked[:0] if disliked is None else disliked
    weights = np.zeros(liked.shape[1])
    if not len(rest) + len(disliked):  # the examples are their whole area
        weights[used] = liked[:, used].mean(axis=0)
        return weights
    groups = [liked, rest, disliked]
    sizes = [len(group) for group in groups]
    # The few examples weigh as much as all the rest; a disliked item weighs as much as a liked one.
    example_weight = max(len(rest) / len(liked), 1)
    model = LinearSVC(C=SVM_COST, dual=False).fit(
        np.vstack(groups)[:, used],
        np.repeat([1, -1, -1], sizes),
        sample_weight=np.repeat([example_weight, 1, example_weight], sizes),
    )
    weights[used] = model.coef_[0]
    return weights
