"""Topics to about ten themes."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from cluster_label.text.mentions import Integers
from cluster_label.topics.grouping import RELATED, joined
from cluster_label.topics.labels import Named

THEMES, MOST_THEMES = 10, 14
NAMES_JOINED, COVERED = 3, 0.7


def themes_of(sums: csr_array, sizes: Integers) -> Integers:
    """Each topic's theme. `sums` has the sum of each topic's vectors."""
    # Of few topics, only related ones share a theme. Of many, all must.
    least = RELATED if len(sizes) <= MOST_THEMES else -np.inf
    return joined(sums, sizes, fewest=THEMES, least=least, centred=True)


def theme_name(names: Sequence[Sequence[Named]], sizes: Sequence[int], whole: Sequence[Named]) -> str:
    """One name that covers the theme, or else those of its largest topics: 求人・採用・賃金.

    `names` has each topic's noun phrases, best first, and `whole` the theme's.
    """
    if whole and whole[0].coverage >= COVERED:
        return whole[0].text
    chosen: list[str] = []
    for topic in np.argsort(-np.array(sizes), kind="stable"):
        for named in names[topic][:1]:
            if not any(named.text in text or text in named.text for text in chosen):
                chosen.append(named.text)
    return (", " if "".join(chosen).isascii() else "・").join(chosen[:NAMES_JOINED])
