"""Ids made from the content, today and in format 1."""

from cluster_label.files import read_documents, with_former_ids

JANUARY = "接客,価格,ご意見\n5,1,特になし\n3,3,配送が遅い\n"
FEBRUARY = "接客,価格,ご意見\n1,5,特になし\n4,4,店員が親切\n"
FORMER = "3115b3a8d645f475"  # What the release that wrote format 1 made of both first rows.


def row(service, price):
    return {"title": "", "body": "特になし", "接客": service, "価格": price}


def ids(records, stored):
    found = with_former_ids(records, lambda wanted: {id: stored[id] for id in wanted if id in stored})
    return [record.id for record in found]


def test_the_same_values_in_other_columns_are_another_row(save):
    months = [save("jan.csv", JANUARY), save("feb.csv", FEBRUARY)]
    assert len({record.id for month in months for record in read_documents(month)}) == 4


def test_a_row_keeps_the_id_that_format_1_gave_it(save):
    january, february = (list(read_documents(save("a.csv", month))) for month in (JANUARY, FEBRUARY))
    for stored in ({FORMER: row("5", "1")}, {FORMER: row(5, 1)}):
        assert ids(january, stored) == [FORMER, january[1].id]
        assert ids(february, stored) == [record.id for record in february]


def test_copies_are_found_in_any_order_and_past_deleted_ones():
    stored = {f"{FORMER}-{copy}": row("5", "1") for copy in range(3, 30)} | {FORMER: row("1", "5")}
    records = list(read_documents([row("5", "1")] * 28 + [row("1", "5")]))
    assert ids(records, stored) == [*(f"{FORMER}-{copy}" for copy in range(3, 30)), records[27].id, FORMER]
