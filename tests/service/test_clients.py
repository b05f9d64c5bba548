"""Elasticsearch's own clients, of 7.17 and of today, against a service that listens on a port."""

import os
import socket
import threading

import elasticsearch
import elasticsearch7
import httpx
import pytest
import uvicorn

from cluster_label.service import peers
from cluster_label.service.app import create_app

JSON = {"accept": "application/json", "content-type": "application/json"}


@pytest.fixture(scope="module")
def address(engine):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(
            uvicorn.Config(create_app(engine), log_config=None, lifespan="off", ws="none")
        )
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = server.force_exit = True
        thread.join()


@pytest.mark.filterwarnings("error::elasticsearch7.exceptions.ElasticsearchWarning")
@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize("library", [elasticsearch7, elasticsearch])
def test_carrot2s_routes(address, foreign, body, library, compress):
    client = library.Elasticsearch(address, http_compress=compress)
    send = client.transport.perform_request if library is elasticsearch7 else client.perform_request
    assert "Lingo" in send("GET", "/_algorithms", headers=JSON)["algorithms"]
    for path in (f"/{foreign}", f"/{foreign}/_doc"):
        answer = send("POST", f"{path}/_search_with_clusters", headers=JSON, body=body)
        assert sorted(len(cluster["documents"]) for cluster in answer["clusters"]) == [4, 4, 4]
    with pytest.raises(library.NotFoundError):
        send("POST", "/no-such-index/_search_with_clusters", headers=JSON, body=body)
    assert client.ping() and client.info()["name"] == "cluster-label"


@pytest.mark.parametrize(
    ("headers", "kind"),
    [
        ({"accept": "*/*"}, "text/html"),
        ({"accept": "text/html,application/xml;q=0.9,*/*;q=0.8"}, "text/html"),
        ({"user-agent": "elasticsearch-js/7.17.14"}, "application/json"),
    ],
)
def test_the_root_is_the_page_for_all_but_search_clients(address, headers, kind):
    assert httpx.get(address, headers=headers).headers["content-type"].startswith(kind)


@pytest.mark.skipif(not hasattr(socket, "AF_NETLINK"), reason="only Linux names another's account")
def test_a_connection_has_an_owner_only_while_it_is_held():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(listener.getsockname()) as connection:
            ends = connection.getsockname(), listener.getsockname()
            assert peers._owner_of(*ends) == os.geteuid() and peers._is_held_by_own_process(*ends)
        assert peers._owner_of(*ends) is None and not peers._is_held_by_own_process(*ends)
