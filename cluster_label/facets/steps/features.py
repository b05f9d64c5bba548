"""The hits' nouns and compounds, as a sparse table of hits by features."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from cluster_label.facets.summaries import Summary
from cluster_label.text import mentions
from cluster_label.text.mentions import Integers, Mentions

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
_SPELLINGS_COMPARED = 5


class Features:
    """An entry is one hit's mentions of one feature. Mentions and entries are ordered by feature, then hit.

    The features are `keys` if given, or else those that at least `min_holders` hits have.
    """

    def __init__(
        self,
        summaries: Sequence[Summary],
        *,
        min_holders: int = 1,
        keys: Integers | None = None,
        keep: Callable[[Mentions], Mask] | None = None,
    ) -> None:
        self.summaries = summaries
        self.hits = len(summaries)
        found = np.concatenate([summary.mentions for summary in summaries])
        rows = np.repeat(np.arange(self.hits), [len(summary.mentions) for summary in summaries])
        if keep is not None:
            found, rows = found[kept := keep(found)], rows[kept]
        # Sorting the place along with the key is several times faster than a stable argsort.
        ordered = np.sort(mentions.keys(found) << 32 | np.arange(len(found)))
        order, found_keys = ordered & 0xFFFFFFFF, ordered >> 32
        rows = rows[order]
        opens_feature = _changes(found_keys)
        opens_entry = opens_feature | _changes(rows)
        all_keys, all_columns = found_keys[opens_feature], np.cumsum(opens_feature) - 1
        if keys is None:
            wanted = np.bincount(all_columns[opens_entry]) >= min_holders
            keys = all_keys[wanted]
        else:
            wanted = np.isin(all_keys, keys)
        kept = wanted[all_columns]

        self.keys = keys
        self.mentions: Mentions = found[order[kept]]
        self.mention_rows: Integers = rows[kept]
        self.mention_columns: Integers = np.searchsorted(keys, all_keys)[all_columns[kept]]
        self._entry_starts = np.flatnonzero(opens_entry[kept])
        self.rows: Integers = self.mention_rows[self._entry_starts]
        self.columns: Integers = self.mention_columns[self._entry_starts]
        self.counts: Integers = np.diff(self._entry_starts, append=len(self.mentions))
        self.holders: Integers = np.bincount(self.columns, minlength=len(keys))
        self._mention_counts = np.maximum(np.bincount(self.mention_columns, minlength=len(keys)), 1)

    def sum_by_entry(self, per_mention: Floats) -> Floats:
        return np.add.reduceat(per_mention, self._entry_starts)

    def mean_by_feature(self, per_mention: Mask | Integers | Floats) -> Floats:
        return np.bincount(self.mention_columns, per_mention, len(self.keys)) / self._mention_counts

    def share_with(self, traits: int) -> Floats:
        """For each feature, the share of its mentions that have these traits."""
        return self.mean_by_feature(mentions.have(self.mentions, traits))

    def sum_by_cluster(self, per_entry: Floats | Integers | None, assignment: Integers) -> Floats:
        """A table of clusters by features. `assignment` has each hit's cluster, or -1. None counts hits."""
        clusters, width = assignment.max() + 2, len(self.keys)
        cells = (assignment[self.rows] + 1) * width + self.columns
        sums: Floats = np.bincount(cells, per_entry, clusters * width).astype(np.float64, copy=False)
        return sums.reshape(clusters, width)[1:]

    def matrix(self, per_entry: Floats) -> csc_array:
        pointers = np.concatenate([[0], np.cumsum(self.holders)])
        return csc_array((per_entry, self.rows, pointers), shape=(self.hits, len(self.keys)))

    def spellings(self, wanted: Mask, assignment: Integers) -> dict[tuple[int, int], str]:
        """How a few of a cluster's hits spell a feature, for each wanted cell of clusters by features."""
        clusters = assignment[self.rows]
        entries = np.flatnonzero(wanted[clusters, self.columns] & (clusters >= 0))
        cells = clusters[entries] * len(self.keys) + self.columns[entries]
        by_cell = np.argsort(cells, kind="stable")
        entries, cells = entries[by_cell], cells[by_cell]
        entries = entries[np.arange(len(cells)) - np.searchsorted(cells, cells) < _SPELLINGS_COMPARED]
        found = self.mentions[self._entry_starts[entries]]
        starts = mentions.starts(found)
        places = zip(
            self.rows[entries].tolist(),
            starts.tolist(),
            (starts + mentions.lengths(found)).tolist(),
            strict=True,
        )
        texts = [self.summaries[row].text[start:end] for row, start, end in places]
        firsts = np.flatnonzero(_changes(clusters[entries] * len(self.keys) + self.columns[entries]))
        named = zip(clusters[entries[firsts]].tolist(), self.columns[entries[firsts]].tolist(), strict=True)
        bounds = pairwise([*firsts.tolist(), len(texts)])
        return {
            cell: _commonest(texts[first:last]) for cell, (first, last) in zip(named, bounds, strict=True)
        }


def _commonest(texts: list[str]) -> str:
    if texts.count(texts[0]) * 2 > len(texts):
        return texts[0]
    counts = Counter(texts)
    return max(counts, key=lambda text: (counts[text], -len(text), text))


def _changes(values: Integers) -> Mask:
    changes = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return changes
