"""Average linkage: merge the two groups whose hits are most alike on average, again and again.

SciPy has it, but importing that takes longer than all the rest of a `search` command.

Four hits with these similarities,

           1    2    3
      0   .8   .1   .1        give the merges  (0, 1) at .8,  (2, 3) at .6  and  (0, 2) at .15,
      1        .3   .1        where a group is named by its first hit, and .15 is the mean of .1, .1, .3
      2             .6        and .1. After two merges, `groups` is [0, 0, 2, 2].
"""

from typing import NamedTuple

import numpy as np

from cluster_label.facets.steps.features import Floats
from cluster_label.text.mentions import Integers

_TIE_BREAK = 1e-12


class Tree(NamedTuple):
    """Merges, closest first."""

    hits: int
    kept: Integers  # the group that takes the other in
    absorbed: Integers
    closeness: Floats
    clusters: Integers  # how many groups of two or more hits there are after it, less those at the start

    def merges_above(self, closeness: float) -> int:
        return int(np.count_nonzero(self.closeness > closeness))

    def groups(self, merges: int) -> Integers:
        """Each hit's group after the first merges."""
        groups = np.arange(self.hits)
        groups[self.absorbed[:merges]] = self.kept[:merges]
        for _ in range(self.hits.bit_length()):  # each pass halves the way to the group that was kept last
            groups = groups[groups]
        return groups


def average_linkage(similarities: Floats, floor: float, sizes: Floats | None = None) -> Tree:
    """The merges that are closer than `floor`. With `sizes`, each row stands for so many hits.

    Two groups that are each other's nearest will merge whatever merges first, so a round merges all such.
    """
    hits = len(similarities)
    places, sizes = np.arange(hits), np.ones(hits) if sizes is None else sizes.copy()
    # Identical hits would all choose the first, and merge one in a round. This pairs them off.
    table = similarities - (places ^ places[:, None]) * _TIE_BREAK
    table[places, places] = -np.inf
    rounds = [(places[:0], places[:0], sizes[:0], sizes[:0], sizes[:0])]
    while True:
        nearest = table.argmax(axis=1)
        closeness = table[places, nearest]
        (a,) = ((nearest[nearest] == places) & (places < nearest) & (closeness > floor)).nonzero()
        if not len(a):
            break
        b = nearest[a]
        of_a, of_b = sizes[a], sizes[b]
        rounds.append((a, b, closeness[a], of_a, of_b))
        sizes[a] = together = of_a + of_b
        shares_a, shares_b = of_a / together, of_b / together
        rows = table[a] * shares_a[:, None] + table[b] * shares_b[:, None]
        among = rows[:, a] * shares_a + rows[:, b] * shares_b
        rows[:, a] = np.maximum(among, among.T)  # equal but for rounding, which could leave no mutual pair
        table[a], table[:, a], table[:, b] = rows, rows.T, -np.inf
    kept, absorbed, closeness, of_a, of_b = map(np.concatenate, zip(*rounds, strict=True))
    order = np.argsort(-closeness, kind="stable")
    gained = 1 - (of_a > 1) - (of_b > 1)
    return Tree(hits, kept[order], absorbed[order], closeness[order], np.cumsum(gained[order]))
