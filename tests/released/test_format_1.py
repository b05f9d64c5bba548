"""Indices as commit be54a74 wrote them open whole."""

from cluster_label import ClusterLabelError, Documents, Restaurants, list_indices


def found(documents, query, **options):
    return sorted(hit.id for hit in documents.search(query, **options).hits)


def stored(documents):
    return {hit.id: hit.source for hit in documents.search("", hits=1000).hits}


def test_documents_are_searched_as_they_stand(engine, index_name, format_1):
    released, documents = format_1("documents"), Documents(engine, index_name)
    assert {query: found(documents, query) for query in released["found"]} == released["found"]
    assert stored(documents) == released["stored"]
    assert found(documents, "", filters={"shop.town": "北町"}) == ["nested"]
    clusters = documents.search("クラブ").clusters
    assert any("ゴルフ" in cluster.label for cluster in clusters)
    for cluster in clusters:
        assert len(found(documents, "クラブ", within=cluster.label)) == cluster.total
    (info,) = (info for info in list_indices(engine) if info.name == index_name)
    assert (info.kind, info.count, info.format) == ("documents", len(released["stored"]), 1)


def test_a_write_keeps_every_document_and_the_word_lists(engine, index_name, format_1):
    released, documents = format_1("documents"), Documents(engine, index_name)
    new = {"title": "新着", "body": "彗星の観測会を開く。"}
    assert documents.index([{"id": "new", **new}], append=True) == len(released["stored"]) + 1
    assert stored(documents) == {**released["stored"], "new": new}
    for query, ids in released["found"].items():
        assert set(found(documents, query)) >= set(ids), query


def test_rows_without_ids_do_not_double_when_appended_again(engine, index_name, format_1):
    released, documents = format_1("documents"), Documents(engine, index_name)
    for _ in range(2):
        assert documents.index(released["without_ids"], append=True) == len(released["stored"])


def test_restaurants_open_as_they_are_or_after_the_reindex_that_is_named(engine, index_name, format_1):
    released, restaurants = format_1("restaurants")["stored"], Restaurants(engine, index_name)
    try:
        restaurants.rank(["kyoto-010"], "札幌")
    except ClusterLabelError as error:
        assert "reindex" in str(error)
        restaurants.reindex()
    assert [hit.restaurant.area for hit in restaurants.rank(["kyoto-010"], "札幌").hits] == ["札幌"] * 10
    for place in restaurants.get(list(released)).restaurants:
        was = released.pop(place.id)
        assert (place.source, place.budget_text) == (was["_source"], was["budget_text"])
    assert released == {}
