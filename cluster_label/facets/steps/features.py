"""The hits' nouns and compounds, as a sparse table of hits by features.

The hits 猫と猫と犬 and 犬と魚 have five mentions, four entries and three features. If the keys' order is
猫, 犬, 魚:

    mentions          猫  猫  犬  犬  魚     ordered by feature, then by hit
    mention_rows       0   0   0   1   1

    entries           猫      犬  犬  魚     one hit's mentions of one feature
    columns            0       1   1   2
    rows               0       0   1   1
    counts             2       1   1   1

    holders            1       2       1     how many hits have each feature

An assignment has each hit's cluster, counted from 0, or -1 for none.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluster_label.documents.statistics import CorpusStatistics
from cluster_label.facets.summaries import Summary
from cluster_label.text import mentions, unbroken
from cluster_label.text.mentions import Integers, Mentions

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
_SPELLINGS_COMPARED = 3
_DENSE_CELLS = 500_000  # a table up to this size is quicker without SciPy


class Hits(NamedTuple):
    summaries: Sequence[Summary]
    query_keys: Integers  # of the query's words and phrases
    statistics: CorpusStatistics | None = None
    total: int | None = None  # all matches of the search, if known


class Features:
    """The features are those that at least `min_holders` hits have, except for the keys `without`."""

    def __init__(
        self,
        summaries: Sequence[Summary],
        *,
        min_holders: int = 1,
        keep: Callable[[Mentions], Mask] | None = None,
        without: Integers | None = None,
    ) -> None:
        self.summaries = summaries
        self.hits = len(summaries)
        each = [summary.mentions for summary in summaries]
        found, rows = np.concatenate(each), np.arange(self.hits).repeat(list(map(len, each)))
        if keep is not None:
            found, rows = found[kept := keep(found)], rows[kept]
        keys, order = _sorted_with_places(mentions.keys(found))
        rows = rows[order]
        opens_feature = _changes(keys)
        opens_entry = opens_feature | _changes(rows)
        (firsts,) = opens_feature.nonzero()
        holders, sizes = np.add.reduceat(opens_entry, firsts), _gaps(firsts, len(keys))
        wanted = holders >= min_holders
        if without is not None:
            wanted &= ~np.isin(keys[firsts], without)
        (places,) = wanted.repeat(sizes).nonzero()

        self.keys: Integers = keys[firsts[wanted]]
        self.holders: Integers = holders[wanted]
        self.mentions: Mentions = found[order[places]]
        self.mention_rows: Integers = rows[places]
        self._mention_counts = sizes[wanted]
        self._first_mentions = self._mention_counts.cumsum() - self._mention_counts  # of each feature
        (self._entry_starts,) = opens_entry[places].nonzero()
        self.rows: Integers = self.mention_rows[self._entry_starts]
        self.columns: Integers = np.arange(len(self.keys)).repeat(self.holders)
        self.counts: Integers = _gaps(self._entry_starts, len(places))

    def sum_by_entry(self, per_mention: Floats) -> Floats:
        return np.add.reduceat(per_mention, self._entry_starts)

    def mean_by_feature(self, per_mention: Mask | Floats) -> Floats:
        means: Floats = np.add.reduceat(per_mention, self._first_mentions) / self._mention_counts
        return means

    def sparse(self, per_entry: Floats) -> Any:
        """Hits by features, as SciPy's `csr_array`."""
        from scipy.sparse import csc_array

        pointers = np.concatenate([[0], self.holders.cumsum()])
        return csc_array((per_entry, self.rows, pointers), shape=(self.hits, len(self.keys))).tocsr()

    def table(self, per_entry: Floats) -> Any:
        """The same, but a NumPy array if it is small."""
        if self.hits * len(self.keys) > _DENSE_CELLS:
            return self.sparse(per_entry)
        table = np.zeros((self.hits, len(self.keys)), np.float32)
        table[self.rows, self.columns] = per_entry
        return table

    def first_mentions(self) -> Mentions:
        firsts: Mentions = self.mentions[self._first_mentions]
        return firsts

    def among(self, keys: Integers) -> Mask:
        """Which features have one of these keys."""
        places = self.keys.searchsorted(keys)
        inside = places < len(self.keys)
        marked = np.zeros(len(self.keys), np.bool_)
        marked[places[inside][self.keys[places[inside]] == keys[inside]]] = True
        return marked

    def contain(self, keys: Integers) -> Mask:
        """Which features' first mention has a mention of one of these keys in it.

        In 黒部ダムの放水, ダム starts at 2. That is after 黒部ダム's start, and before its end at 4.
        """
        (theirs,) = self.among(keys).repeat(self._mention_counts).nonzero()
        inner = np.append(np.sort(self._places(theirs)), np.iinfo(np.int64).max)
        starts = self._places(self._first_mentions)
        ends = starts + mentions.lengths(self.first_mentions())
        contains: Mask = inner[inner.searchsorted(starts)] < ends
        return contains

    def texts(self, entries: Integers) -> list[str]:
        """Each entry's first mention, as its hit spells it."""
        found, summaries = self.mentions[self._entry_starts[entries]], self.summaries
        starts = mentions.starts(found)
        places = self.rows[entries].tolist(), starts.tolist(), (starts + mentions.lengths(found)).tolist()
        return [summaries[row].text[start:end] for row, start, end in zip(*places, strict=True)]

    def _places(self, which: Integers) -> Integers:
        """Where these mentions start, as if all texts stood in a row."""
        places: Integers = self.mention_rows[which] << 32 | mentions.starts(self.mentions[which])
        return places


class Cells:
    """A cell is a feature that a cluster has. Cells are ordered by cluster, then by feature.

    With both hits above in cluster 0, `clusters` is [0, 0, 0], `columns` [0, 1, 2] and `holders` [1, 2, 1].
    """

    def __init__(self, features: Features, assignment: Integers) -> None:
        self.features, self.assignment = features, assignment
        self.sizes: Integers = np.bincount(assignment[assignment >= 0])  # of the clusters
        clusters, entries = _sorted_with_places(assignment[features.rows])
        first = clusters.searchsorted(0)  # past the hits in no cluster
        clusters, self._entries = clusters[first:], entries[first:]
        columns = features.columns[self._entries]
        (self._starts,) = (_changes(clusters) | _changes(columns)).nonzero()
        self.clusters: Integers = clusters[self._starts]
        self.columns: Integers = columns[self._starts]
        self.holders: Integers = _gaps(self._starts, len(columns))

    def sum(self, per_entry: Floats | Integers) -> Floats:
        return np.add.reduceat(per_entry[self._entries], self._starts, dtype=np.float64)

    def best(self, scores: Floats, count: int) -> Integers:
        """The cells with each cluster's `count` highest scores above 0: by cluster, best first.

        The scores [2, 5, 3, 0, 1] in the clusters [0, 0, 0, 1, 1] give [1, 2, 4] for a count of 2.
        """
        (cells,) = (scores > 0).nonzero()
        cells = cells[np.argsort(-scores[cells])]
        clusters, places = _sorted_with_places(self.clusters[cells])
        firsts = clusters.searchsorted(np.arange(len(self.sizes)))
        return cells[places[np.arange(len(cells)) - firsts[clusters] < count]]

    def first_spellings(self, cells: Integers) -> list[str]:
        return self.features.texts(self._entries[self._starts[cells]])

    def spellings(self, cells: Integers) -> list[str]:
        """How the first few of each cell's hits spell its feature."""
        # Cells that start at 0 and 7, with 2 and 3 holders, have the entries at 0, 1, 7, 8 and 9.
        counts = np.minimum(self.holders[cells], _SPELLINGS_COMPARED)
        ends = counts.cumsum()
        places = np.arange(counts.sum()) + (self._starts[cells] - (ends - counts)).repeat(counts)
        texts = self.features.texts(self._entries[places])
        return [unbroken(_commonest(texts[first:end])) for first, end in pairwise([0, *ends.tolist()])]


def _sorted_with_places(values: Integers) -> tuple[Integers, Integers]:
    """[7, 5, 7] gives [5, 7, 7] and [1, 0, 2]. This is several times faster than a stable argsort."""
    both = np.sort(values << 32 | np.arange(len(values)))
    return both >> 32, both & 0xFFFFFFFF


def _commonest(texts: list[str]) -> str:
    """Of equally common spellings, the shortest."""
    if texts.count(texts[0]) * 2 > len(texts):
        return texts[0]
    return max(texts, key=lambda text: (texts.count(text), -len(text), text))


def _changes(values: Integers) -> Mask:
    """[5, 5, 7] gives [True, False, True]."""
    changes = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return changes


def _gaps(starts: Integers, end: int) -> Integers:
    """[0, 2] and 3 give [2, 1]."""
    gaps: Integers = np.concatenate([starts[1:], [end]])[: len(starts)] - starts
    return gaps
