"""Which band of a number the examples were chosen for, if any.

Five hotels that all lie in the top fifth of their city by size are 5^5 times as likely if they were chosen
for that band than if size played no part. So every band is a hypothesis, weighed by Bayes' rule: bands of
the place in an area ("large for this city") and bands of the overall place ("30 to 40 square metres").
A place's weight is its log-likelihood ratio, averaged over the hypotheses. Such ratios add up over numbers,
and level off inside a band, so an item cannot make up for one number by excelling in another.
"""

import numpy as np

from cluster_label.ranking.dimensions import KNOTS, Floats

NO_BAND = 0.5  # the prior chance that a number played no part
# The rest of the prior, by scale and by where the band lies. Examples from one area cannot tell the scales
# apart. An end or the middle then more often means "for this area", and any other band an amount.
PRIOR = {
    ("place", "end"): 0.56,
    ("place", "middle"): 0.06,
    ("place", "aside"): 0.01,
    ("overall", "end"): 0.25,
    ("overall", "middle"): 0.02,
    ("overall", "aside"): 0.1,
}
# The share of the examples that lie anywhere. A mere leaning gets no weight here, as the discriminant follows
# it. It is a hypothesis so that many examples that lean one way do not pass for a band.
STRAYS_OF_A_BAND, STRAYS_OF_A_LEANING = 0.01, 0.8
SURE_OF_A_BAND = 0.9
_NARROWEST = 2  # knots
_LEAST_MASS = 0.02  # no band is taken to hold less of an area


def _where(span: range) -> str:
    below, above = span.start, KNOTS - span.stop
    return "end" if not (below and above) else "middle" if abs(below - above) <= 1 else "aside"


def _hypotheses() -> tuple[Floats, Floats, Floats]:
    """For each: a row of ones on its band's knots, its share of strays, and its prior.

    With three knots to a scale, the top two of the place would be (0, 1, 1, 0, 0, 0).
    """
    spans = [range(a, b) for a in range(KNOTS) for b in range(a + _NARROWEST, KNOTS + 1) if b - a < KNOTS]
    shares = STRAYS_OF_A_BAND, STRAYS_OF_A_LEANING
    rows, strays, priors = [], [], []
    for (scale, where), prior in PRIOR.items():
        chosen = [span for span in spans if _where(span) == where]
        narrowness = np.array([1 / len(span) for span in chosen])  # people ask for narrow bands more often
        first = 0 if scale == "place" else KNOTS
        for share in shares:
            rows += [[knot - first in span for knot in range(2 * KNOTS)] for span in chosen]
            strays += [share] * len(chosen)
            priors += list((1 - NO_BAND) * prior / len(shares) * narrowness / narrowness.sum())
    return np.array(rows, float), np.array(strays), np.array(priors)


_BANDS, _STRAYS, _PRIORS = _hypotheses()
_IS_OVERALL, _IS_BAND = _BANDS[:, KNOTS:].any(axis=1), _STRAYS == STRAYS_OF_A_BAND


def band_weights(places: Floats, area_means: Floats, *, is_relative: bool) -> Floats:
    """A weight for each knot of one number, from a row for each example and the mean row of its area."""
    mass = np.maximum(area_means.mean(axis=0) @ _BANDS.T, _LEAST_MASS)
    inside_over_outside = np.log((1 - _STRAYS) / mass / _STRAYS + 1)
    weights: Floats = (_IS_BAND * _posterior(places, area_means, is_relative) * inside_over_outside) @ _BANDS
    return weights


def agree_on_a_band(places: Floats, area_means: Floats) -> bool:
    return bool(_posterior(places, area_means, is_relative=True)[_IS_BAND].sum() > SURE_OF_A_BAND)


def _posterior(places: Floats, area_means: Floats, is_relative: bool) -> Floats:
    """The chance of each hypothesis. What they leave of 1 is the chance that the number played no part.

    An unknown value has its area's mean for a row, and so a likelihood ratio of 1 under every hypothesis.
    """
    inside, mass = places @ _BANDS.T, area_means @ _BANDS.T  # an example a row, a hypothesis a column
    ratios = (1 - _STRAYS) * inside / np.maximum(mass, _LEAST_MASS) + _STRAYS
    log_odds = np.log(ratios).sum(axis=0) + np.log(_PRIORS / NO_BAND)
    if not is_relative:
        log_odds[~_IS_OVERALL] = -np.inf
    posterior: Floats = np.exp(log_odds - np.logaddexp.reduce(log_odds, initial=0))
    return posterior
