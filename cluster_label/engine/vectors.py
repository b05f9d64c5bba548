"""Vectors that the engine stores and scores by a dot product.

Elasticsearch has `dense_vector`. OpenSearch without plugins has no such type, so there a vector is packed in
a `binary` field, which Painless unpacks: a float for the step, then each value as a 16-bit count of steps.
(1, -0.5) would be 1/32767, 32767, -16384. Both kinds are read back from doc values, never from `_source`.
"""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

WEIGHT_DECIMALS = 4
_STEP_TYPE, _COUNT_TYPE = np.dtype("<f4"), np.dtype("<i2")
_MOST_STEPS = np.iinfo(_COUNT_TYPE).max
# Painless would unbox a list of weights again for every document, which is slow. So each weight is one
# character of a string. From -1 to 1 around this one they are all kanji, which JSON carries as they are.
_ZERO_WEIGHT = 0x7600
_DENSE_SCRIPT = "dotProduct(params.weights, params.field) + params.offset"
_PACKED_SCRIPT = " ".join(
    f"""
    BytesRef packed = doc[params.field].value;
    byte[] b = packed.bytes;
    int start = packed.offset;
    int step = (b[start] & 255) | (b[start + 1] & 255) << 8 | (b[start + 2] & 255) << 16 | b[start + 3] << 24;
    String weights = params.weights;
    int count = weights.length();
    long sum = 0;
    for (int i = 0; i < count; i++) {{
        int at = start + 4 + 2 * i;
        sum += ((b[at] & 255) | b[at + 1] << 8) * (weights.charAt(i) - {_ZERO_WEIGHT});
    }}
    return sum / 1e{WEIGHT_DECIMALS} * Float.intBitsToFloat(step) + params.offset;
    """.split()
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
        return _packed(vector) if self.is_packed else np.ascontiguousarray(vector, np.float32)

    def read(self, hits: Sequence[Mapping[str, Any]], dimensions: int) -> NDArray[np.floating]:
        """A row for each hit of a search that had the field in `docvalue_fields`."""
        values = [hit["fields"][self.name] for hit in hits]
        if self.is_packed:
            values = [_unpacked(value[0]) for value in values]
        return np.array(values, np.float64).reshape(len(hits), dimensions)

    def dot_product(
        self, query: Mapping[str, Any], weights: Sequence[float], offset: float
    ) -> dict[str, Any]:
        """Score what `query` matches by weights . vector + offset, which must never be negative.

        The weights lie between -1 and 1, and have `WEIGHT_DECIMALS` decimals.
        """
        sent = _as_characters(weights) if self.is_packed else weights
        script = {
            "source": _PACKED_SCRIPT if self.is_packed else _DENSE_SCRIPT,
            "params": {"field": self.name, "offset": offset, "weights": sent},
        }
        return {"script_score": {"query": query, "script": script}}


def _packed(vector: NDArray[np.floating]) -> str:
    step = np.array((np.abs(vector).max() or 1) / _MOST_STEPS, _STEP_TYPE)
    return base64.b64encode(step.tobytes() + np.rint(vector / step).astype(_COUNT_TYPE).tobytes()).decode()


def _unpacked(text: str) -> NDArray[np.floating]:
    packed = base64.b64decode(text + "==")  # OpenSearch leaves out the padding
    (step,) = np.frombuffer(packed, _STEP_TYPE, count=1)
    return np.frombuffer(packed, _COUNT_TYPE, offset=_STEP_TYPE.itemsize) * float(step)


def _as_characters(weights: Sequence[float]) -> str:
    codes = np.rint(np.multiply(weights, 10**WEIGHT_DECIMALS)) + _ZERO_WEIGHT
    return str(codes.astype("<u2").tobytes(), "utf-16-le")
