"""Which band of a number the examples were chosen for, if any.

Five hotels that all lie in the top fifth of their city by size are 5^5 times as likely if they were chosen
for that band than if size played no part. So every band is a hypothesis, weighed by Bayes' rule: bands of
the place in an area ("large for this city") and bands of the overall place ("30 to 40 square metres").
A place's weight is its log-likelihood ratio, averaged over the hypotheses. Such ratios add up over numbers,
and level off inside a band, so an item cannot make up for one number by excelling in another.
"""

from typing import NamedTuple

import numpy as np

from cluster_label.ranking.dimensions import KNOTS, Floats

NO_BAND = 0.5  # the prior chance that a number played no part
FEW_EXAMPLES = 4
# The rest of the prior, by scale and by where the band lies, for a few examples and for more. Examples from
# one area cannot tell the scales apart. A few say "one like these", and the same amount would lead to the
# extreme of a dearer or cheaper area. More outline a range: at an end or in the middle that more often means
# "for this area", and anywhere else an amount.
PRIOR = {
    ("place", "end"): (0.56, 0.57),
    ("place", "middle"): (0.06, 0.06),
    ("place", "aside"): (0.3, 0.012),
    ("overall", "end"): (0.06, 0.24),
    ("overall", "middle"): (0.01, 0.02),
    ("overall", "aside"): (0.01, 0.098),
}
# People ask for narrow bands more often, so a band's prior falls with its width. "About this place" is
# narrow by nature, and its prior falls with this power of the width.
_NARROWNESS_OF_A_PLACE = 3
# An area that lists price ranges may have nothing at that place. For a few examples the weight falls by this
# much with each knot away from it, so that the nearest come first and not the extreme.
_FALL_FROM_A_PLACE = 0.7
# The share of the examples that lie anywhere. A mere leaning gets no weight here, as the discriminant follows
# it. It is a hypothesis so that many examples that lean one way do not pass for a band.
STRAYS_OF_A_BAND, STRAYS_OF_A_LEANING = 0.01, 0.8
SURE_OF_A_BAND = 0.9
_NARROWEST = 2  # knots
_LEAST_MASS = 0.02  # no band is taken to hold less of an area
# A dear area's cheapest also lie in a band of amounts that holds little else of it. With a few examples that
# must count for no more than the narrowest band of places.
_LEAST_MASS_FOR_FEW = (_NARROWEST - 0.5) / (KNOTS - 1)


def _where(span: range) -> str:
    below, above = span.start, KNOTS - span.stop
    return "end" if not (below and above) else "middle" if abs(below - above) <= 1 else "aside"


def _hypotheses() -> tuple[Floats, Floats, Floats, Floats]:
    """For each: a row of ones on its band's knots, a row of falls, its share of strays, and its two priors.

    With three knots to a scale, the top two of the place would be (0, 1, 1, 0, 0, 0).
    """
    spans = [range(a, b) for a in range(KNOTS) for b in range(a + _NARROWEST, KNOTS + 1) if b - a < KNOTS]
    shares = STRAYS_OF_A_BAND, STRAYS_OF_A_LEANING
    knots = np.arange(2 * KNOTS)
    rows, falls, strays, priors = [], [], [], []
    for (scale, where), prior in PRIOR.items():
        chosen = [span for span in spans if _where(span) == where]
        is_a_place = scale == "place" and where != "end"
        power, fall = (_NARROWNESS_OF_A_PLACE, _FALL_FROM_A_PLACE) if is_a_place else (1, 0)
        narrowness = np.array([1 / len(span) ** power for span in chosen])
        first = 0 if scale == "place" else KNOTS
        for share in shares:
            rows += [[knot - first in span for knot in range(2 * KNOTS)] for span in chosen]
            falls += [fall * (knots < KNOTS) * abs(knots - knots.clip(s[0], s[-1])) for s in chosen]
            strays += [share] * len(chosen)
            priors += list(np.outer(narrowness / narrowness.sum(), prior) * (1 - NO_BAND) / len(shares))
    return np.array(rows, float), np.array(falls), np.array(strays), np.array(priors)


_BANDS, _FALLS, _STRAYS, _PRIORS = _hypotheses()
_IS_OVERALL, _IS_BAND = _BANDS[:, KNOTS:].any(axis=1), _STRAYS == STRAYS_OF_A_BAND


class Band(NamedTuple):
    """What the examples say of one number."""

    weights: Floats  # for each knot
    chance: float  # that they were chosen for some band of it


def find_band(places: Floats, area_means: Floats, *, is_relative: bool) -> Band:
    """From a row of knots for each example, and the mean row of its area."""
    mass = np.maximum(area_means.mean(axis=0) @ _BANDS.T, _LEAST_MASS)
    inside_over_outside = np.log((1 - _STRAYS) / mass / _STRAYS + 1)
    chances = _IS_BAND * _posterior(places, area_means, is_relative)
    weights = (chances * inside_over_outside) @ _BANDS
    if len(places) <= FEW_EXAMPLES:
        weights -= chances @ _FALLS
    return Band(weights, float(chances.sum()))


def agree_on_a_band(places: Floats, area_means: Floats) -> bool:
    return find_band(places, area_means, is_relative=True).chance > SURE_OF_A_BAND


def _posterior(places: Floats, area_means: Floats, is_relative: bool) -> Floats:
    """The chance of each hypothesis. What they leave of 1 is the chance that the number played no part.

    An unknown value has its area's mean for a row, and so a likelihood ratio of 1 under every hypothesis.
    """
    inside, mass = places @ _BANDS.T, area_means @ _BANDS.T  # an example a row, a hypothesis a column
    are_few = is_relative and len(places) <= FEW_EXAMPLES
    priors, least_mass = (_PRIORS[:, 0], _LEAST_MASS_FOR_FEW) if are_few else (_PRIORS[:, 1], _LEAST_MASS)
    ratios = (1 - _STRAYS) * inside / np.maximum(mass, least_mass) + _STRAYS
    log_odds = np.log(ratios).sum(axis=0) + np.log(priors / NO_BAND)
    if not is_relative:
        log_odds[~_IS_OVERALL] = -np.inf
    posterior: Floats = np.exp(log_odds - np.logaddexp.reduce(log_odds, initial=0))
    return posterior
