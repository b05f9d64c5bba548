"""Arrays inside JSON: {"array": base64, "type": "<f2", "shape": [2, 3]}."""

import base64
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

# Three significant digits are enough for axes and statistics, and halve what is stored.
HALF = np.dtype("<f2")
_KEYS = {"array", "type", "shape"}


def pack(value: Any) -> Any:
    """Plain JSON for dataclasses, lists and dictionaries that hold arrays."""
    if isinstance(value, np.ndarray):
        data = base64.b64encode(value.tobytes()).decode()
        return {"array": data, "type": value.dtype.str, "shape": list(value.shape)}
    if is_dataclass(value):
        return {field.name: pack(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {name: pack(inner) for name, inner in value.items()}
    return [pack(inner) for inner in value] if isinstance(value, list | tuple) else value


def unpack(value: Any) -> Any:
    """What `pack` was given, with a dictionary for each dataclass."""
    if isinstance(value, dict):
        if value.keys() == _KEYS and isinstance(value["array"], str):
            return np.frombuffer(base64.b64decode(value["array"]), value["type"]).reshape(value["shape"])
        return {name: unpack(inner) for name, inner in value.items()}
    return [unpack(inner) for inner in value] if isinstance(value, list) else value
