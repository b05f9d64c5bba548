"""A field that holds one or several labels, such as cuisines or kinds of room."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from cluster_label.ranking import points, stored
from cluster_label.ranking.attributes.base import Attribute, Comparison, Features
from cluster_label.ranking.attributes.terms import Vocabulary, count_terms
from cluster_label.ranking.dimensions import Floats, unit
from cluster_label.ranking.reasons import MOST_VALUES, Reason
from cluster_label.ranking.stored import Item
from cluster_label.text import fold_name

if TYPE_CHECKING:
    from scipy import sparse

DIMENSIONS = 96
MOST_SPECIALITIES = 8
SPECIALITY_LIFT = 1.25  # how many times as frequent as overall
_FEWEST_HOLDERS = 2

Labels = Sequence[str]


@dataclass(frozen=True)
class CategoriesState(Vocabulary):
    frequency: Floats  # of each term, over all areas


@dataclass(frozen=True)
class Categories(Attribute[Labels, CategoriesState]):
    name: str
    or_else: str = ""  # a field that serves where this one is empty, as a restaurant's genre does
    kind = "categories"
    length = 0.7
    state_type = CategoriesState

    def read(self, fields: Mapping[str, Any]) -> list[str]:
        given = (fields.get(name) for name in (self.name, self.or_else))
        labels: Any = next((value for value in given if value not in (None, "", [])), [])
        # A field that an append has made a category may hold other values, 0 and false among them.
        return list(map(str, labels)) if isinstance(labels, list) else [str(labels)]

    def fit(self, values: Sequence[Labels], areas: Mapping[str, slice]) -> CategoriesState:
        uses = Counter(label for labels in values for label in labels)
        spellings = {fold_name(label): label for label in sorted(uses, key=lambda name: (uses[name], name))}
        vocabulary = Vocabulary.fit(_keys(values), spellings, DIMENSIONS)
        frequency = points.category_frequency(_holders(vocabulary, values))[:-1]
        return CategoriesState(**vocabulary.learnt(), frequency=frequency)

    def transform(self, state: CategoriesState, values: Sequence[Labels], area: str) -> Features:
        rows = state.reduced(state.weights(_keys(values)))
        seen = [[label for label in labels if fold_name(label) in state.column] for labels in values]
        return Features(rows, rows, seen)

    def similarity(self, state: CategoriesState, area: str, positions: Floats, points: Floats) -> Floats:
        return unit(positions) @ unit(points).T

    def point_weights(self, state: CategoriesState, values: Sequence[Labels], area: str) -> dict[str, Floats]:
        return {"FREQ": points.p_freq(_holders(state, values), np.append(state.frequency, 0))}

    def specialities(self, state: CategoriesState, values: Sequence[Labels]) -> list[str]:
        """Those that are clearly more frequent in a whole area, by their share of its divergence."""
        holders = _holders(state, values)
        here = points.category_frequency(holders)[:-1]
        lift = here / state.frequency
        columns = np.flatnonzero((lift >= SPECIALITY_LIFT) & (holders.sum(axis=0)[:-1] >= _FEWEST_HOLDERS))
        order = np.argsort(-here[columns] * np.log(lift[columns]), kind="stable")
        return [state.spellings[column] for column in columns[order[:MOST_SPECIALITIES]]]

    def terms(self, fields: Mapping[str, Any]) -> list[str]:
        """What is indexed for `filter`, which finds a genre too."""
        return self._terms([*self.read(fields), *self.read({self.name: fields.get(self.or_else)})])

    def _terms(self, labels: Labels) -> list[str]:
        return [f"{self.name}={fold_name(label)}" for label in labels]

    def filter(self, labels: Labels) -> dict[str, Any]:
        """Any of the labels, whatever their width, case and spacing."""
        return {"terms": {stored.CATEGORIES_FIELD: self._terms(labels)}}

    def reason(self, item: Item, contribution: float, comparison: Comparison) -> Reason | None:
        holders = Counter(
            key for example in comparison.liked for key in set(map(fold_name, example.facts[self.name]))
        )
        shared = [label for label in item.facts[self.name] if fold_name(label) in holders]
        usual = [label for label in shared if holders[fold_name(label)] > len(comparison.liked) / 2]
        values = (usual or shared)[:MOST_VALUES]
        return Reason("categories", contribution, values, bool(usual), self.name) if shared else None

    def speciality(self, item: Item, contribution: float, comparison: Comparison) -> Reason | None:
        area = comparison.areas.get(item.area)
        local = set(map(fold_name, area.categories[self.name])) if area else set()
        values = [label for label in item.facts[self.name] if fold_name(label) in local][:MOST_VALUES]
        return Reason("speciality", contribution, values, field=self.name) if values else None


def _keys(values: Sequence[Labels]) -> list[list[str]]:
    return [list(dict.fromkeys(map(fold_name, labels))) for labels in values]


def _holders(vocabulary: Vocabulary, values: Sequence[Labels]) -> "sparse.csr_array":
    """Which item has which term. A last column stands for all the labels that one item alone has."""
    known = [{key if key in vocabulary.column else "" for key in keys} for keys in _keys(values)]
    return count_terms(list(map(list, known)), {**vocabulary.column, "": len(vocabulary.terms)})
