"""A Python user's own clusterer and labeller, and the checks on what they return."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from cluster_label.errors import InputError
from cluster_label.text.mentions import Integers

MAX_LABEL_LENGTH = 200


class Estimator(Protocol):
    def fit_predict(self, vectors: Any, /) -> ArrayLike: ...


Clusterer = Callable[[Any, list[str]], ArrayLike] | Estimator
"""Takes a SciPy `csr_array` with a row of length one for each text, and the texts. Returns each text's
cluster as a whole number, negative for none. A scikit-learn estimator gets the vectors alone."""

Labeller = Callable[[list[str], list[str]], str | Iterable[str] | None]
"""Takes one cluster's texts and the labels that the method chose, best first. Returns a label, or several,
best first, or None to keep the method's."""


def clusters_from(clusterer: Clusterer, vectors: Any, texts: Sequence[str]) -> Integers:
    """Each text's cluster, counted from 0 without gaps, or -1. `vectors` is any SciPy sparse array."""
    rows = for_scikit_learn(vectors)
    given = clusterer.fit_predict(rows) if hasattr(clusterer, "fit_predict") else clusterer(rows, list(texts))
    numbers = np.asarray(given)
    if numbers.shape != (len(texts),) or numbers.dtype.kind not in "iub":
        raise InputError(
            f"The clusterer must return a whole number for each of the {len(texts):,} texts, "
            f"but returned {given!r:.60}."
        )
    assignment = np.full(len(texts), -1)
    assignment[numbers >= 0] = np.unique(numbers[numbers >= 0], return_inverse=True)[1]
    return assignment


def labels_from(labeller: Labeller, texts: Sequence[str], ours: Sequence[str]) -> list[str]:
    """One cluster's labels, best first. Empty if the labeller leaves the choice to the method."""
    given = labeller(list(texts), list(ours))
    several = isinstance(given, Iterable) and not isinstance(given, str)
    labels: list[Any] = [] if given is None else list(given) if several else [given]
    for label in labels:
        if not isinstance(label, str) or len(label) > MAX_LABEL_LENGTH:
            raise InputError(
                f"The labeller must return texts of at most {MAX_LABEL_LENGTH} characters, or None, "
                f"but returned {label!r:.60}."
            )
    return list(dict.fromkeys(label.strip() for label in labels if label.strip()))


def for_scikit_learn(vectors: Any) -> Any:
    """It takes only 32-bit indices."""
    rows = vectors.tocsr(copy=True)
    rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return rows
