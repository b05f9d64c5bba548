import itertools

import pytest

from cluster_label.engine import bulk
from cluster_label.errors import InputError, UnavailableError

IDS = sorted(f"id{n}" for n in range(40))
REJECTION = {"type": "es_rejected_execution_exception", "reason": "queue is full"}


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(bulk, "BUSY_PAUSES", [0.001] * len(bulk.BUSY_PAUSES))


@pytest.mark.parametrize("status", [429, 502, 503])
def test_a_rejected_request_is_sent_again(workshop, proxy, status):
    calls = itertools.count()
    proxy.on_bulk = lambda body, forward: forward(body) if next(calls) % 3 == 2 else (status, b"Busy")
    assert workshop.through(proxy).build(IDS) == 40
    assert workshop.ids() == IDS


def test_rejected_items_are_sent_again(workshop, proxy):
    def take_two(body, forward):
        lines = body.splitlines(keepends=True)
        status, answer = forward(b"".join(lines[:4]))
        answer["items"] += [{"index": {"status": 429, "error": REJECTION}}] * (len(lines[4:]) // 2)
        return status, answer

    proxy.on_bulk = take_two
    assert workshop.through(proxy).build(IDS) == 40
    assert workshop.ids() == IDS


@pytest.mark.parametrize("status", [413, 429])
def test_a_request_that_is_too_large_is_split(workshop, proxy, status):
    proxy.on_bulk = lambda body, forward: forward(body) if len(body) < 500 else (status, b"")
    assert workshop.through(proxy).build(IDS) == 40
    assert workshop.ids() == IDS


def test_a_lost_answer_does_not_spoil_the_count(workshop, proxy):
    calls = itertools.count()

    def lose_the_first(body, forward):
        reply = forward(body)
        return reply if next(calls) else None

    proxy.on_bulk = lose_the_first
    assert workshop.through(proxy).build(IDS) == 40
    assert workshop.ids() == IDS


def test_what_the_engine_will_not_take_stops_the_run_and_is_named(workshop, proxy):
    workshop.build(["old"])
    proxy.on_bulk = lambda body, forward: forward(body) if len(body) < 500 else (413, b"")
    for source, message in (({"number": "many"}, "cannot be indexed"), ({"text": "a" * 600}, "too large")):
        with pytest.raises(InputError, match=f"'bad'.*{message}"), workshop.through(proxy).start() as run:
            run.write([("good", {}), ("bad", source)])
    proxy.on_bulk = lambda body, forward: (429, {"error": REJECTION})
    with pytest.raises(UnavailableError, match="queue is full"):
        workshop.through(proxy).build(IDS)
    assert (workshop.ids(), len(workshop.indices())) == (["old"], 1)
