"""A results page on an index of format 1, which has neither copies of its texts nor readings."""

from cluster_label import Documents


def test_pages_questions_and_suggestions(engine, index_name, format_1):
    format_1("documents")
    documents = Documents(engine, index_name)
    whole, page = documents.search("クラブ"), documents.search("クラブ", from_=2, size=3)
    assert page.hits == whole.hits[2:5] and page.clusters == whole.clusters != []
    assert all("<em>クラブ</em>" in str(hit.highlight) for hit in page.hits)
    assert "ゴルフ" in documents.search("ゴルフのクラブはどう選びますか").hits[0].body
    assert "ゴルフ" in documents.suggest("ゴル")[0].text
