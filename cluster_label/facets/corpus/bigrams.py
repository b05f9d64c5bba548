"""Fields that index Japanese as pairs of characters, as the `cjk` analyzer does.

They hold 消費税 as 消費 and 費税, and a character alone only where it stands alone. So a phrase query finds
neither 税, nor 第3条 in 法第3条の規定.
"""

import re
from collections.abc import Sequence

from cluster_label.documents.query import Query
from cluster_label.engine import Engine, EngineError

_PAIRED = "々ぁ-ゖァ-ヺー㐀-鿿豈-﫿가-힣\U00020000-\U0003ffff"
LONE_CHARACTER = re.compile(f"[{_PAIRED}]")
LONE_AT_AN_END = re.compile(f"^[{_PAIRED}](?![{_PAIRED}])|(?<![{_PAIRED}])[{_PAIRED}]$")
_PROBE = "丂丄丅"  # no dictionary has a word of these


def paired_fields(engine: Engine, index: str, fields: Sequence[str]) -> list[str]:
    """Those of `fields` that hold pairs. A profile shows the tokens; `_analyze` needs more than `read`."""
    probes = [{"match": {field: _PROBE}} for field in fields]
    try:
        answer = engine.search(index, {"size": 0, "profile": True, "query": {"bool": {"should": probes}}})
    except EngineError as error:
        if error.status not in (400, 403):
            raise
        return list(fields)  # an account with document-level security may not profile
    shards = answer.get("profile", {}).get("shards", ())
    tokens = {
        token
        for shard in shards
        for search in shard["searches"]
        for query in search["query"]
        for token in re.findall(r"[^\s(]+:\w+", query["description"])
    }
    # An alias shows under the name of its field.
    names = {token.rpartition(":")[0] for token in tokens}
    paired = {name for name in names if {f"{name}:{_PROBE[:2]}", f"{name}:{_PROBE[1:]}"} <= tokens}
    return [field for field in fields if field in paired or (field not in names and paired - set(fields))]


def in_any_pair(character: str, fields: Sequence[str]) -> list[Query]:
    patterns = (f"{character}?", f"?{character}")
    return [{"wildcard": {field: pattern}} for field in fields for pattern in patterns]
