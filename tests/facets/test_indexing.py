import numpy as np
import pytest

from cluster_label import Documents
from cluster_label.documents.stored import IndexData
from cluster_label.engine import read_manifest, rebuild, writer
from cluster_label.errors import ConflictError, InputError, NotFoundError
from cluster_label.facets.corpus import own as own_index

CAT, DOG = {"id": "1", "body": "猫が眠る"}, {"id": "2", "body": "犬が走る"}


def test_a_name_in_use_needs_replace_or_append(documents, found):
    assert documents.index([CAT], replace=True) == 1
    with pytest.raises(ConflictError, match="option `replace`"):
        documents.index([DOG])
    assert documents.index([DOG], replace=True) == 1
    assert found(documents, "") == {"2"}


def test_an_index_that_grew_has_the_statistics_of_a_fresh_one(engine, documents, articles):
    changed = {**articles[0], "body": "満濃池は讃岐のため池である。"}
    assert documents.index(articles[:1], append=True) == 1
    generation = read_manifest(engine, documents.name).generation
    assert documents.index([changed, *articles[1:]], append=True) == len(articles)
    fresh = Documents(engine, f"{documents.name}-fresh")
    fresh.index([changed, *articles[1:]])
    grown, built = (IndexData.of(read_manifest(engine, d.name)).statistics for d in (documents, fresh))
    assert grown.documents == built.documents and np.array_equal(grown.table, built.table)
    assert [c.label for c in documents.search("").clusters] == [c.label for c in fresh.search("").clusters]
    assert documents.search("満濃池").total == 1
    assert documents.delete([changed["id"]]) == len(articles) - 1
    assert documents.search("満濃池").total == 0
    assert read_manifest(engine, documents.name).generation == generation


def test_a_bad_row_in_an_append_or_an_unknown_id_changes_nothing(documents, found):
    documents.index([CAT])
    with pytest.raises(InputError, match="duplicate"):
        documents.index([DOG, DOG], append=True)
    with pytest.raises(NotFoundError, match="'9'"):
        documents.delete(["1", "9"])
    assert found(documents, "") == {"1"}


def test_other_fields_are_kept_but_are_no_features(documents):
    documents.index([{**CAT, "tag": "ペット用品"}, {**DOG, "tag": "ペット用品"}])
    facets = documents.search("")
    assert facets.clusters == []
    assert {"title": "", "body": "猫が眠る", "tag": "ペット用品"} in [hit.source for hit in facets.hits]


def test_word_lists_are_stored_and_outlive_append_and_reindex(documents, found, tmp_path):
    (tmp_path / "words.csv").write_bytes("# 社内用語\r\nほしみ台,星見台\r\n星見台\r\n".encode("cp932"))
    (tmp_path / "stop.txt").write_text("お知らせ\n", "utf-8-sig")
    notices = [
        {"id": str(n), "body": f"{town}の図書館からのお知らせ"}
        for n, town in enumerate(["星見台", "ほしみ台"])
    ]
    documents.index(notices[:1], user_dict=tmp_path / "words.csv", stopwords=tmp_path / "stop.txt")
    documents.index(notices[1:], append=True)
    assert documents.reindex() == 2
    assert found(documents, "ほしみ台") == {"0", "1"}
    documents.index([{"id": "other", "body": "図書館"}], append=True)
    (cluster,) = documents.search("図書館").clusters
    assert "お知らせ" not in [cluster.label, *(label.text for label in cluster.runners_up)]


def test_a_user_word_is_found_by_its_normal_form_and_by_its_parts(documents, found):
    texts = ["Amazon Web Servicesの料金", "AWSの設定", "東京スカイツリー駅の近く", "ほしみ台図書館"]
    words = ["Amazon Web Services,AWS,", "東京スカイツリー", "ほしみ台,星見台"]
    documents.index([{"id": n, "body": text} for n, text in enumerate(texts)], user_dict=words)
    assert found(documents, "aws") == found(documents, '"amazon web services"') == {"0", "1"}
    assert found(documents, "amazon") == {"0"}
    assert found(documents, "東京") == found(documents, "東京スカイツリー") == {"2"}
    assert found(documents, "星見台図書館") == {"3"}


def test_a_user_dictionary_of_another_shape_names_its_line(documents, tmp_path):
    (tmp_path / "words.csv").write_text("星見台\n星見台,カスタム名詞,ホシミダイ\n", "utf-8")
    with pytest.raises(InputError, match=r"words\.csv, line 2"):
        documents.index([CAT], user_dict=tmp_path / "words.csv")


def test_a_new_dictionary_warns_until_the_index_is_rebuilt(documents, monkeypatch):
    documents.index([CAT])
    assert "warning" not in documents.search("猫").info
    for module in (rebuild, writer, own_index):
        monkeypatch.setattr(module, "dictionary_version", lambda: "sudachidict-core 20991231")
    facets = documents.search("猫")
    assert facets.total == 1 and "reindex" in facets.info["warning"]
    documents.index([DOG], append=True)  # which may not mix two analyses
    assert "warning" not in documents.search("猫").info
