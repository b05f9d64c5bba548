"""Sentence embeddings, from the extra `model`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from cluster_label.errors import ClusterLabelError, InputError
from cluster_label.facets.steps.graph import NEIGHBOURS
from cluster_label.topics.terms import Floats

Model = str | Path | Callable[[list[str]], ArrayLike]
"""A Sentence Transformers model's name or folder, or a function from texts to a row of numbers for each."""

EMBEDDING_SHARE = 0.6  # of the likeness of two texts; the rest is that of their words
_CELLS_AT_ONCE = 10_000_000


def embed(model: Model, texts: Sequence[str]) -> Floats:
    """Rows of length one, around their mean: what all answers have in common tells none apart."""
    rows = np.array((model if callable(model) else _load(str(model)))(list(texts)), np.float32)
    if rows.ndim != 2 or len(rows) != len(texts) or not np.isfinite(rows).all():
        raise InputError(f"The model must give a row of numbers for each of the {len(texts):,} texts.")
    rows -= rows.mean(axis=0)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return rows


def with_embeddings(vectors: csr_array, embeddings: Floats) -> csr_array:
    """Each text's likeness to its nearest others, by words and embeddings together."""
    size, by_feature = len(embeddings), vectors.T.tocsr()
    count, step = min(NEIGHBOURS, size - 1), max(_CELLS_AT_ONCE // size, 1)
    nearest, values = [], []
    for start in range(0, size, step):
        block = slice(start, start + step)
        likeness = EMBEDDING_SHARE * (embeddings[block] @ embeddings.T)
        likeness += (1 - EMBEDDING_SHARE) * (vectors[block] @ by_feature).toarray()
        np.fill_diagonal(likeness[:, start:], -1)
        nearest.append(np.argpartition(-likeness, count)[:, :count].astype(np.int32))
        values.append(np.take_along_axis(likeness, nearest[-1], axis=1).clip(min=0))
    starts = np.arange(size + 1, dtype=np.int32) * count
    found = csr_array((np.concatenate(values).ravel(), np.concatenate(nearest).ravel(), starts), (size, size))
    found.eliminate_zeros()
    return found


def _load(name: str) -> Callable[[list[str]], ArrayLike]:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise ClusterLabelError(
            "A model needs an extra. In the project's folder: pip install '.[model]'"
        ) from None
    try:
        encode: Callable[[list[str]], ArrayLike] = SentenceTransformer(name).encode
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"Cannot load the model {name}. Check its name or folder. {cause:.300}") from error
    return encode
