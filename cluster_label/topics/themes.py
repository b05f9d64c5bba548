"""Topics to about ten themes."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from cluster_label.text.mentions import Integers
from cluster_label.topics.labels import Named

THEMES = 10
NAMES_JOINED, COVERED = 3, 0.7


def themes_of(centres: csr_array, sizes: Integers) -> Integers:
    """Each topic's theme. `centres` has the sum of each topic's vectors.

    The two most alike groups are joined each time. Small ones go first, so that no theme takes all.
    """
    total = centres.sum(axis=0) / sizes.sum()
    products = (centres @ centres.T).toarray().astype(np.float64)
    # Around the mean of all texts, since the words that all have would make large groups look alike.
    shifts = np.outer(centres @ total, sizes)
    products += np.outer(sizes, sizes) * (total @ total) - shifts - shifts.T
    into, shares = np.arange(len(sizes)), sizes / sizes.sum()
    for _ in range(len(sizes) - THEMES):
        lengths = np.sqrt(np.maximum(products.diagonal(), 1e-12))
        joint = shares + shares[:, None]
        gains = products / lengths / lengths[:, None] - joint / 2
        alive = shares > 0
        gains[~np.triu(alive & alive[:, None], 1)] = -np.inf
        kept, gone = np.unravel_index(gains.argmax(), gains.shape)
        products[kept] += products[gone]
        products[:, kept] += products[:, gone]
        shares[kept], shares[gone] = joint[kept, gone], 0
        into[into == gone] = kept
    return into


def theme_name(names: Sequence[Sequence[Named]], sizes: Sequence[int], whole: Sequence[Named]) -> str:
    """One name that covers the theme, or else those of its largest topics: 求人・採用・賃金.

    `names` has each topic's noun phrases, best first, and `whole` the theme's.
    """
    if whole and whole[0].concordance >= COVERED:
        return whole[0].text
    chosen: list[str] = []
    for topic in np.argsort(-np.array(sizes), kind="stable"):
        for named in names[topic][:1]:
            if not any(named.text in text or text in named.text for text in chosen):
                chosen.append(named.text)
    return (", " if "".join(chosen).isascii() else "・").join(chosen[:NAMES_JOINED])
