"""The options of a results page, as URL parameters."""

from cluster_label import Documents


def test_facets_take_the_options_of_a_page(client, engine, ours):
    params = {
        "q": "ウイルス",
        "from": 2,
        "size": 3,
        "sort": "year:desc",
        "count": "year",
        "filter": "year=2020..",
    }
    answer = client.get(f"/{ours}/_facets", params=params).json()
    everything = Documents(engine, ours).search("ウイルス").hits
    years = sorted((hit.source["year"] for hit in everything if hit.source["year"] >= 2020), reverse=True)
    assert [hit["_source"]["year"] for hit in answer["hits"]["hits"]] == years[2:5] != []
    assert answer["clustered"] == answer["hits"]["total"]["value"] == len(years)
    counts = {bucket["key"]: bucket["doc_count"] for bucket in answer["aggregations"]["year"]["buckets"]}
    assert counts == {year: years.count(year) for year in years}
    assert all("<em>ウイルス</em>" in str(hit["highlight"]) for hit in answer["hits"]["hits"])


def test_a_question_says_that_its_matches_are_partial(client, ours):
    relaxed, strict = (
        client.get(f"/{ours}/_facets", params={"q": "ウイルスは火星にいますか", "match": match}).json()
        for match in ("auto", "all")
    )
    assert (relaxed["match"], relaxed["notices"][0]["code"]) == ("partial", "partial") and relaxed["hits"][
        "hits"
    ]
    assert (strict["match"], strict["notices"][0]["code"], strict["hits"]["hits"]) == (
        "all",
        "missing_words",
        [],
    )


def test_a_suggestion_finds_what_it_counts(client, ours):
    best = client.get(f"/{ours}/_suggest", params={"q": "ういる"}).json()["suggestions"][0]
    assert best == {
        "text": "ウイルス",
        "count": client.get(f"/{ours}/_facets?q=ウイルス").json()["hits"]["total"]["value"],
    }
