"""Mappings for users' own fields, so that query DSL and aggregations work on them.

The types are settled over the whole input before any document is sent, so no value can clash with them.
"""

import re
from collections.abc import Mapping
from typing import Any

MAX_FIELDS = 200
UNMAPPED = "unmapped"  # it stays in the source, and `field_filter` still finds it
_TYPES: dict[type, str] = {bool: "boolean", int: "long", float: "double", str: "keyword"}
_PLAIN_NAME = re.compile(r"(?!cluster_label|url\Z)[^\W_][\w-]*")


def widen_types(types: dict[str, str], fields: Mapping[str, Any]) -> None:
    """Change `types` as little as lets them hold these fields too."""
    for name, value in fields.items():
        if name in ("title", "body") or (name not in types and len(types) >= MAX_FIELDS):
            continue
        for item in value if isinstance(value, list) else (value,):
            if item is None:
                continue
            found = _TYPES.get(type(item), UNMAPPED)
            if (known := types.setdefault(name, found)) != found:
                both = {known, found}
                types[name] = (
                    UNMAPPED if UNMAPPED in both else "double" if both == {"long", "double"} else "keyword"
                )


def to_properties(types: Mapping[str, str]) -> dict[str, Any]:
    return {
        name: {"type": kind, **({"ignore_above": 256} if kind == "keyword" else {})}
        for name, kind in types.items()
        if kind != UNMAPPED and _PLAIN_NAME.fullmatch(name)
    }
