"""Which dimension of a stored vector (x, lambda phi(x)) means what."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

POINT_KINDS = ("AVG", "MAX", "MIN", "FREQ", "CLS")
ASPECTS = ("text", "categories", "budget")
BUDGET_DIMENSIONS = 2


@dataclass(frozen=True)
class Layout:
    """x is a remainder, the text, the categories and the budget. phi has each aspect for each point.

    The remainder, in the first dimension, brings x to length 1. It stands for what matches no other place,
    such as rare words, so no model gives it a weight, and the slice `x` leaves it out.
    """

    text: int
    categories: int
    points: tuple[str, ...]  # the kind of each point

    @property
    def x(self) -> slice:
        return slice(1, 1 + self.text + self.categories + BUDGET_DIMENSIONS)

    @property
    def phi(self) -> slice:
        return slice(self.x.stop, self.dimensions)

    @property
    def x_and_phi(self) -> slice:
        return slice(self.x.start, self.dimensions)

    @property
    def dimensions(self) -> int:
        return len(self.aspect)

    @cached_property
    def aspect(self) -> NDArray[np.str_]:
        """For each dimension, whether it is about the text, the categories or the budget."""
        own = np.repeat(["remainder", *ASPECTS], [1, self.text, self.categories, BUDGET_DIMENSIONS])
        return np.concatenate([own, np.tile(ASPECTS, len(self.points))])

    @cached_property
    def point(self) -> NDArray[np.str_]:
        """For each dimension, the kind of point that it compares with. Empty in x."""
        return np.array([""] * self.x.stop + [kind for kind in self.points for _ in ASPECTS])


def unit(vectors: Floats) -> Floats:
    """L2-normalise along the last axis. Zero stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    normalised: Floats = vectors / np.where(lengths > 0, lengths, 1)
    return normalised
