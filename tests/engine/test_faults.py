"""Failures in mid-indexing, met through the command and the Python API."""

import json
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cluster_label import Documents, Restaurants
from cluster_label.errors import InputError, UnavailableError


def found(documents):
    return sorted(hit["_id"] for hit in documents.search("ダム").to_json()["hits"]["hits"])


@pytest.fixture
def documents(engine, index_name, documents_file):
    documents = Documents(engine, index_name)
    documents.index(documents_file("old", 2))
    return documents


@pytest.fixture
def stalled_run(run_cli, proxy, index_name, documents_file):
    """Starts the command, and returns once the engine has its first records. The answer is held back
    until `resume` is set."""
    resume, processes = threading.Event(), []

    def start(mode):
        written = threading.Event()

        def stall(body, forward):
            reply = forward(body)
            written.set()
            resume.wait()
            return reply

        proxy.on_bulk = stall
        file = documents_file("new", 3)
        processes.append(run_cli("index", file, "--index", index_name, mode, url=proxy.url, wait=False))
        assert written.wait(120)
        return processes[-1]

    start.resume = resume
    yield start
    resume.set()
    for process in processes:
        with process:
            process.kill()


def test_the_next_run_clears_a_killed_run_but_not_a_live_one(
    documents, workshop, stalled_run, documents_file
):
    process = stalled_run("--replace")
    assert found(documents) == ["old0", "old1"]
    documents.index(documents_file("second", 1), replace=True)
    assert len(workshop.indices()) == 2

    process.kill()
    process.wait()
    assert found(documents) == ["second0"]
    documents.index(documents_file("third", 1), replace=True)
    assert (found(documents), len(workshop.indices())) == (["third0"], 1)


def test_ctrl_c_leaves_the_old_index_and_nothing_else(documents, workshop, stalled_run):
    process = stalled_run("--replace")
    os.killpg(process.pid, signal.SIGINT)  # the engine is silent all the while
    _, stderr = process.communicate(timeout=60)
    assert process.returncode != 0 and "Traceback" not in stderr
    assert (found(documents), len(workshop.indices())) == (["old0", "old1"], 1)


def test_two_commands_on_one_name_leave_one_whole_result(documents, workshop, stalled_run, documents_file):
    slower = stalled_run("--replace")
    documents.index(documents_file("faster", 5), replace=True)
    stalled_run.resume.set()
    stdout, _ = slower.communicate()
    assert "3 documents" in stdout
    assert (found(documents), len(workshop.indices())) == (["new0", "new1", "new2"], 1)


def test_an_engine_that_dies_in_mid_indexing_comes_back_with_the_old_index(
    engine_process, documents, workshop, documents_file
):
    try:
        with pytest.raises(UnavailableError, match="Cannot reach"), workshop.start() as run:
            run.write([("first", {})])
            engine_process.kill()
            run.write([("second", {})])
    finally:
        engine_process.start()
    assert (found(documents), len(workshop.indices())) == (["old0", "old1"], 2)
    documents.index(documents_file("new", 1), replace=True)
    assert (found(documents), len(workshop.indices())) == (["new0"], 1)


def test_a_full_disk_is_reported_at_once(
    documents, workshop, proxy, run_cli, documents_file, assert_plain_failure
):
    published = workshop.indices()

    def fill_the_disk(body, forward):
        (building,) = set(workshop.indices()) - set(published)
        flood_stage_block = {"index.blocks.read_only_allow_delete": True}
        workshop.engine.request("PUT", building, "_settings", body=flood_stage_block)
        return forward(body)

    proxy.on_bulk = fill_the_disk
    result = run_cli("index", documents_file("new", 3), "--index", workshop.name, "--replace", url=proxy.url)
    assert_plain_failure(result, "is full", "Free some space")
    assert sum("_bulk" in path for path in proxy.paths) == 1
    assert (found(documents), workshop.indices()) == (["old0", "old1"], published)


def test_a_bad_row_or_an_empty_input_changes_nothing(documents, workshop, documents_file):
    published = workshop.indices()
    bad = documents_file("new", 3)
    bad.write_text(bad.read_text() + '{"id": "cut off\n')
    with pytest.raises(InputError, match="line 4"):
        documents.index(bad, append=True)
    with pytest.raises(InputError):
        documents.index(documents_file("empty", 0), replace=True)
    assert (found(documents), workshop.indices()) == (["old0", "old1"], published)


def answers_during_swaps(build, ask):
    """What `ask` gives in three threads while the index goes back and forth between two inputs."""
    expected = set()
    for version in (0, 1):
        build(version)
        expected.add(ask())
    assert len(expected) == 2
    finished = threading.Event()

    def keep_asking():
        answers = {ask()}
        while not finished.wait(0.005):
            answers.add(ask())
        return answers

    with ThreadPoolExecutor(3) as pool:
        askers = [pool.submit(keep_asking) for _ in range(3)]
        try:
            for version in (0, 1, 0):
                build(version)
        finally:
            finished.set()
    return set().union(*(asker.result() for asker in askers)), expected


@pytest.fixture
def no_grace(monkeypatch):
    """The old generation vanishes under the searches, as it would under a slow one."""
    monkeypatch.setattr("cluster_label.engine.generation.GRACE_SECONDS", 0)


def test_searches_during_swaps_never_fail_or_mix(engine, index_name, no_grace):
    documents = Documents(engine, index_name)
    topics = [["水力発電", "洪水調節"], ["観光放流", "農業用水", "堆砂対策"]]

    def build(version):
        texts = [f"ダムの{topic}について" for topic in topics[version] for _ in range(3 + version)]
        documents.index([{"id": f"d{n}", "title": t, "body": t} for n, t in enumerate(texts)], replace=True)

    def ask():
        answer = documents.search("ダム").to_json()
        return json.dumps([answer["clusters"], [hit["_source"] for hit in answer["hits"]["hits"]]])

    seen, expected = answers_during_swaps(build, ask)
    assert seen == expected


def test_rankings_during_swaps_never_fail_or_mix(engine, index_name, no_grace):
    restaurants = Restaurants(engine, index_name)
    genres = [["寿司", "そば", "焼肉"], ["カレー", "寿司", "喫茶", "洋食"]]

    def build(version):
        rows = [
            {
                "id": f"{area}{n}",
                "name": f"{genre}の店",
                "area": area,
                "genre": genre,
                "budget": 900 * (n + 1),
            }
            for area in ("京都", "札幌")
            for n, genre in enumerate(genres[version] * 2)
        ]
        restaurants.index(rows, replace=True)

    def ask():
        return tuple(
            (hit.restaurant.id, round(hit.score, 4)) for hit in restaurants.rank("京都0", "札幌").hits
        )

    seen, expected = answers_during_swaps(build, ask)
    assert seen == expected
