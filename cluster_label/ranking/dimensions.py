"""Which dimension of a stored vector means what.

A vector is the paper's (x, lambda phi(x)), and then each number's places. With one number and two points:

    block     | remainder | x                       | phi                           | place  | overall
    attribute |           | text  categories budget | text categories budget, twice | budget | budget
    point     |           |                         | AVG AVG AVG, then MAX MAX MAX |        |

The remainder brings x to length 1. It stands for what matches no other item, such as rare words, so no model
gives it a weight. `place` is where a number stands in its area, and `overall` where it stands in the index.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]

POINT_KINDS = ("AVG", "MAX", "MIN", "FREQ", "CLS")
RELATIVE_PARTS = (*POINT_KINDS, "PLACE")  # all that depends on an item's area
KNOTS = 17  # the dimensions of one place


@dataclass(frozen=True)
class Dimensions:
    kinds: list[str]  # of each attribute: text, categories or number
    widths: list[int]  # of each attribute in x
    points: list[str]  # the kind of each point

    @property
    def count(self) -> int:
        return len(self.attribute)

    @property
    def x(self) -> slice:
        return slice(1, 1 + sum(self.widths))

    @property
    def phi(self) -> slice:
        return slice(self.x.stop, self.x.stop + len(self.points) * len(self.kinds))

    @property
    def x_and_phi(self) -> slice:
        return slice(self.x.start, self.phi.stop)

    @cached_property
    def places(self) -> list[slice]:
        """For each number, its place and then its overall place."""
        starts = self.phi.stop + 2 * KNOTS * np.arange(self.kinds.count("number"))
        return [slice(start, start + 2 * KNOTS) for start in starts.tolist()]

    @cached_property
    def attribute(self) -> NDArray[np.integer]:
        """For each dimension, the attribute that it is about. -1 for the remainder."""
        attributes = np.arange(len(self.kinds))
        numbers = attributes[np.array(self.kinds) == "number"]
        in_x, in_phi = attributes.repeat(self.widths), np.tile(attributes, len(self.points))
        return np.concatenate([[-1], in_x, in_phi, numbers.repeat(2 * KNOTS)])

    @cached_property
    def kind(self) -> NDArray[np.str_]:
        """For each dimension, the kind of its attribute."""
        return np.array([*self.kinds, "remainder"]).take(self.attribute)

    @cached_property
    def point(self) -> NDArray[np.str_]:
        """For each dimension, the kind of point that it compares with. Empty outside phi."""
        in_phi = [kind for kind in self.points for _ in self.kinds]
        return np.array([""] * self.phi.start + in_phi + [""] * (self.count - self.phi.stop))


def unit(vectors: Floats) -> Floats:
    """L2-normalise along the last axis. Zero stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    normalised: Floats = vectors / np.where(lengths > 0, lengths, 1)
    return normalised
