"""The web page and the viewer of the OpenAPI description. Neither loads anything from another host."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from cluster_label.service.wire import json_response

PAGE = Path(__file__).with_name("page")

# Elasticsearch's 7.x clients ask for this before their first request. The number is that of the protocol:
# the last version for which there was a Carrot2 plugin.
_INFO = {
    "name": "cluster-label",
    "cluster_name": "cluster-label",
    "cluster_uuid": "_na_",
    "version": {
        "number": "7.17.7",
        "build_flavor": "default",
        "build_type": "unknown",
        "build_hash": "unknown",
        "build_date": "unknown",
        "build_snapshot": False,
        "lucene_version": "8.11.1",
        "minimum_wire_compatibility_version": "6.8.0",
        "minimum_index_compatibility_version": "6.0.0-beta1",
    },
    "tagline": "You Know, for Search",
}
_VARY = {"vary": "Accept, User-Agent"}

# FastAPI's own page for this has an inline script, which our Content-Security-Policy forbids.
_VIEWER = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>cluster-label API</title>
<link rel="stylesheet" href="docs/swagger-ui.css">
<link rel="icon" href="docs/favicon-32x32.png">
<div id="viewer"></div>
<script src="docs/swagger-ui-bundle.js"></script>
<script src="docs/start.js"></script>
</html>
"""
_START_VIEWER = 'SwaggerUIBundle({url: "openapi.json", dom_id: "#viewer", validatorUrl: null});'


def _is_search_client(request: Request) -> bool:
    """Those for Java and JavaScript send no Accept header."""
    accept, agent = (request.headers.get(name, "").lower() for name in ("accept", "user-agent"))
    return "text/html" not in accept and ("json" in accept or agent.startswith(("elastic", "opensearch")))


def add_assets(app: FastAPI) -> None:
    """Call it after adding the routes, so that an index may be named `static` or `docs`."""
    # Browsers refuse a module of another type, and the Windows registry may call .js plain text.
    mimetypes.add_type("text/javascript", ".js")
    page_files = StaticFiles(directory=PAGE, check_dir=False)

    async def page(request: Request) -> Response:
        if _is_search_client(request):
            return json_response(_INFO, headers=_VARY)
        response = await page_files.get_response("index.html", request.scope)
        response.headers.update(_VARY)
        return response

    async def viewer(request: Request) -> Response:
        return HTMLResponse(_VIEWER)

    async def start_viewer(request: Request) -> Response:
        return Response(_START_VIEWER, media_type="text/javascript")

    for path, endpoint in (("/", page), ("/docs", viewer), ("/docs/start.js", start_viewer)):
        app.add_route(path, endpoint, include_in_schema=False)
    app.mount("/static", page_files)
    app.mount("/docs", StaticFiles(packages=[("fastapi_swagger", "resources")]))
