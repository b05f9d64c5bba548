"""What every kind of attribute does: fit, transform, similarity, filter and reason."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from cluster_label.ranking.areas import Area
from cluster_label.ranking.dimensions import Floats
from cluster_label.ranking.reasons import Reason
from cluster_label.ranking.stored import Item

Value = TypeVar("Value")
State = TypeVar("State")


@dataclass(frozen=True)
class Features:
    """One attribute of some items of one area, a row each."""

    x: Floats  # of length 1 at most
    positions: Floats  # what points are means of, and what `similarity` compares
    facts: list[Any]  # what the fit saw in each item, stored with it for the reasons
    places: Floats | None = None  # of a number


@dataclass(frozen=True)
class Comparison:
    """What a reason may speak of besides the hit."""

    liked: Sequence[Item]
    disliked: Sequence[Item]
    areas: Mapping[str, Area]  # by name
    is_relative: bool  # the method saw where items stand in their areas


class Attribute(ABC, Generic[Value, State]):
    """An attribute holds only its field's name. What `fit` learns is a `State`, which searches never load.

    `area` is the key of an area. The fit may not know it, and then all areas together stand in for it.
    """

    kind: ClassVar[str]
    length: ClassVar[float]  # of its block of x, beside the others
    state_type: type[State]
    name: str

    @abstractmethod
    def fit(self, values: Sequence[Value], areas: Mapping[str, slice]) -> State:
        """Learn from all items. `areas` has each area's rows."""

    @abstractmethod
    def transform(self, state: State, values: Sequence[Value], area: str) -> Features: ...

    @abstractmethod
    def similarity(self, state: State, area: str, positions: Floats, points: Floats) -> Floats:
        """The paper's h(x, a), with a row for each item and a column for each point."""

    def point_weights(self, state: State, values: Sequence[Value], area: str) -> dict[str, Floats]:
        """P(x | psi) over a whole area, for each kind of point that this attribute defines."""
        return {}

    @abstractmethod
    def reason(self, item: Item, contribution: float, comparison: Comparison) -> Reason | None:
        """Something true that the item has in common with the examples, if there is any."""
