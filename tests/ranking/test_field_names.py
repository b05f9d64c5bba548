"""Fields of the schema whose names the engine reads as paths."""

import pytest

from cluster_label.errors import InputError
from cluster_label.ranking import Items


@pytest.fixture
def items(engine, index_name):
    return Items(engine, index_name)


def row(n, **fields):
    return {"id": str(n), "name": f"宿{n}", "area": "町", **fields}


def found(items, filters):
    return sorted(item.id for item in items.find(filters=filters).items)


def test_a_number_beside_a_column_that_is_its_parent(items):
    rows = [row(n, **{"room": f"r{n}", "room.size": n, "No.": 10 - n, "No": "x"}) for n in range(4)]
    items.index(rows[:3], numbers=["room.size", "No."])
    items.index(rows[3:], append=True)
    assert [item.source | {"id": item.id} for item in items.find(sort="No.:desc").items] == rows
    assert found(items, ["room.size=2..", "No=x"]) == ["2", "3"]
    assert found(items, ["room=r1", "No.=9"]) == ["1"]


@pytest.mark.parametrize("named", ["room.size", "room"])
def test_an_append_makes_a_number_of_one_of_the_two(items, named):
    rows = [row(n, **{"room": 100 + n, "room.size": n}) for n in range(4)]
    items.index(rows[:3])
    items.index(rows[3:], numbers=named, append=True)
    assert [item.source | {"id": item.id} for item in items.find().items][:3] == rows[:3]
    assert found(items, ["room.size=1..", "room=..102"]) == ["1", "2"]


def test_an_append_adds_a_number_inside_a_column(items):
    items.index([row(0, room=100)])
    items.index([row(1, **{"room": 101, "room.size": 20})], numbers="room.size", append=True)
    assert (found(items, "room=100..101"), found(items, "room.size=20")) == (["0", "1"], ["1"])


@pytest.mark.parametrize(
    ("named", "message"),
    [
        ({"numbers": "room.size", "categories": "room"}, "both the field 'room' and 'room.size'"),
        ({"numbers": "area.size"}, "both the field 'area' and 'area.size'"),
        ({"numbers": ["No", "No."]}, "both the field 'No' and 'No.'"),
        ({"texts": "a..b"}, "empty step"),
        ({"numbers": "a." * 20 + "b"}, "more than 10 dots"),
        ({"categories": "_source"}, "meaning of its own"),
        ({"numbers": "cluster_label.vector"}, "meaning of its own"),
    ],
)
def test_names_that_the_engine_cannot_have_are_refused_with_the_cause(items, named, message):
    with pytest.raises(InputError, match=message):
        items.index([row(0)], **named)
    assert not items.live.exists()
