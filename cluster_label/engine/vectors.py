"""Vectors that the engine stores exactly and scores by a dot product.

Elasticsearch has `dense_vector`. OpenSearch without plugins has no such type, so there a vector is packed
floats in a `binary` field, which Painless unpacks. Both are read back from doc values, never from `_source`.
"""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

_PACKED_TYPE = "<f4"
_DENSE_SCRIPT = "dotProduct(params.weights, params.field) + params.offset"
_PACKED_SCRIPT = " ".join(
    """
    BytesRef packed = doc[params.field].value;
    byte[] b = packed.bytes;
    List weights = params.weights;
    int count = weights.size();
    double sum = params.offset;
    for (int i = 0; i < count; i++) {
        int at = packed.offset + 4 * i;
        int bits = (b[at] & 255) | (b[at + 1] & 255) << 8 | (b[at + 2] & 255) << 16 | b[at + 3] << 24;
        sum += Float.intBitsToFloat(bits) * ((Number) weights.get(i)).doubleValue();
    }
    return sum;
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True)
class VectorField:
    name: str
    is_packed: bool  # true on OpenSearch

    def mapping(self, dense_mapping: Mapping[str, Any], dimensions: int) -> dict[str, Any]:
        """This engine's form of a `dense_vector` mapping."""
        if self.is_packed:
            return {"type": "binary", "doc_values": True}
        return {**dense_mapping, "dims": dimensions}

    def encode(self, vector: NDArray[np.floating]) -> Any:
        """The field's value in a document, for orjson with its NumPy option."""
        floats = np.ascontiguousarray(vector, _PACKED_TYPE)
        return base64.b64encode(floats.tobytes()).decode() if self.is_packed else floats

    def read(self, hits: Sequence[Mapping[str, Any]], dimensions: int) -> NDArray[np.floating]:
        """A row for each hit of a search that had the field in `docvalue_fields`."""
        values = [hit["fields"][self.name] for hit in hits]
        if self.is_packed:
            # OpenSearch leaves out the padding.
            values = [np.frombuffer(base64.b64decode(value[0] + "=="), _PACKED_TYPE) for value in values]
        return np.array(values, np.float64).reshape(len(hits), dimensions)

    def dot_product(
        self, query: Mapping[str, Any], weights: Sequence[float], offset: float
    ) -> dict[str, Any]:
        """Score what `query` matches by weights . vector + offset, which must never be negative."""
        script = {
            "source": _PACKED_SCRIPT if self.is_packed else _DENSE_SCRIPT,
            "params": {"field": self.name, "offset": offset, "weights": weights},
        }
        return {"script_score": {"query": query, "script": script}}
