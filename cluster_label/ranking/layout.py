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
    """x is the text, the categories and the budget. phi is a similarity for each point and each of those."""

    text: int
    categories: int
    points: tuple[str, ...]  # the kind of each point

    @property
    def x(self) -> slice:
        return slice(0, self.text + self.categories + BUDGET_DIMENSIONS)

    @property
    def phi(self) -> slice:
        return slice(self.x.stop, self.dimensions)

    @property
    def dimensions(self) -> int:
        return self.text + self.categories + BUDGET_DIMENSIONS + len(ASPECTS) * len(self.points)

    @cached_property
    def aspect(self) -> NDArray[np.str_]:
        """For each dimension, whether it is about the text, the categories or the budget."""
        own = np.repeat(ASPECTS, [self.text, self.categories, BUDGET_DIMENSIONS])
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
