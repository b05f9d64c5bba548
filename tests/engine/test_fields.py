from cluster_label.engine import field_filter, field_terms, new_generation

LONG = "長" * 40_000
RECORDS = {
    "number": {"year": 2020, "open": True, "stars": 4.0, "code": 7},
    "text": {"year": "2020", "open": "TRUE", "stars": "4.5", "code": "007"},
    "wide": {"year": " ２０２０", "open": False, "note": None},
    "nested": {"tags": ["a", ["b"]], "shop": {"city": "京都", "staff": [{"name": "x"}, {"name": "y"}]}},
    "odd": {"a=b": "c", "": "blank", "note": LONG, "shop.city": "奈良"},
    "twin": {"a": "b=c", "note": LONG + "い"},
}
FOUND = {
    ("year", "2020"): {"number", "text", "wide"},
    ("year", 2020): {"number", "text", "wide"},
    ("open", "true"): {"number", "text"},
    ("open", "false"): {"wide"},
    ("stars", "4"): {"number"},
    ("stars", "4.0"): {"number"},
    ("stars", ("4", "4.5")): {"number", "text"},
    ("code", "007"): {"text"},
    ("tags", "b"): {"nested"},
    ("shop.city", "京都"): {"nested"},
    ("shop.city", "奈良"): {"odd"},
    ("shop.staff.name", "y"): {"nested"},
    ("a=b", "c"): {"odd"},
    ("a", "b=c"): {"twin"},
    ("note", LONG): {"odd"},
    ("note", "None"): set(),
    ("id", "wide"): {"wide"},
}


def test_filters_find_what_a_user_would_expect(engine, index_name):
    body = {"mappings": {"dynamic": False, "properties": {"cluster_label.fields": {"type": "keyword"}}}}
    with new_generation(engine, index_name, "documents", body, dictionary="", overwrite=False) as generation:
        generation.write((id, {"cluster_label": {"fields": field_terms(row)}}) for id, row in RECORDS.items())
        generation.publish({})
    for (field, value), expected in FOUND.items():
        hits = engine.search(index_name, {"query": field_filter(field, value)})["hits"]["hits"]
        assert {hit["_id"] for hit in hits} == expected, field
