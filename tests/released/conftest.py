import gzip
import json
from pathlib import Path

import pytest


@pytest.fixture
def format_1(engine, index_name):
    """Write `index_name` with the very requests that commit be54a74 sent, which scripts/record-format saved.

    Takes "documents" or "restaurants", and returns what that release then read from the index.
    """

    def replay(kind):
        if kind == "restaurants":
            kind += "-opensearch" if engine.is_opensearch else "-elasticsearch"
        text = gzip.decompress((Path(__file__).parent / "format-1" / f"{kind}.json.gz").read_bytes()).decode()
        recording = json.loads(text.replace("recorded-index", index_name))
        for request in recording.pop("requests"):
            body = None if request["body"] == "null" else request["body"].encode()
            engine.request(request["method"], *request["path"], params=request["params"], body=body)
        return recording

    return replay
