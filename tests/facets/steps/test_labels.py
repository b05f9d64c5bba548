"""Choosing labels, with given clusters and AND queries that look for a label's letters."""

import numpy as np
import pytest

from cluster_label import FacetOptions
from cluster_label.facets.steps.candidates import Answer, Candidates, keys_of_query
from cluster_label.facets.steps.features import Cells
from cluster_label.facets.steps.methods import METHODS
from cluster_label.facets.summaries import Summariser
from cluster_label.text import Analyzer


@pytest.fixture
def label(hits_of, analyzer):
    def label(clusters, sought=(), *, others=(), unfound=(), analyzer=analyzer, **options):
        """`others` are the search's matches beyond the hits."""
        texts = [text for cluster in clusters for text in cluster]
        hits = hits_of(texts, total=len(texts) + len(others))._replace(
            summaries=Summariser(analyzer, sought).from_texts([("", text) for text in texts]),
            query_keys=keys_of_query(analyzer, sought),
        )

        def answer(members, phrase):
            found = {n for n, text in enumerate([*texts, *others]) if phrase.lower() in text.lower()}
            return Answer(0, 0) if phrase in unfound else Answer(len(found & set(members)), len(found))

        def and_queries(questions):
            return [[answer(members, phrase) for phrase in labels] for members, labels in questions]

        options = FacetOptions(**options)
        method = METHODS[options.method]
        weights = method.weigh(hits, options)
        cells = Cells(weights.features, np.repeat(range(len(clusters)), list(map(len, clusters))))
        candidates = Candidates(hits, cells, weights.of_labels(cells), and_queries, options, analyzer, sought)
        return method.label(candidates)

    return label


def texts(ranking):
    return [[label.text for label in labels] for labels in ranking]


def firsts(ranking):
    return [labels[0].text if labels else None for labels in ranking]


ELSE = ["昼食と蕎麦", "蕎麦と昼食"]


def test_a_whole_name_beats_its_parts(label):
    tax = ["自動車重量税の還付", "自動車重量税の税率", "車検と自動車重量税"]
    dam = ["佐久間ダムの放水", "観光と佐久間ダム", "佐久間ダムは高い。佐久間の湖", "佐久間の歴史"]
    assert firsts(label([tax, dam])) == ["自動車重量税", "佐久間ダム"]


def test_what_texts_begin_with_beats_a_longer_word(label):
    texts = ["彗星とカメラ", "彗星をカメラで", "彗星にカメラを"]
    assert firsts(label([texts, ELSE]))[0] == "彗星"
    assert firsts(label([[f"その{text}" for text in texts], ELSE]))[0] == "カメラ"


def test_a_general_word_gives_way(label):
    assert firsts(label([["区分と温泉", "区分の温泉", "区分は温泉"], ELSE]))[0] == "温泉"


def test_english_labels_are_names_with_the_query_and_no_page_furniture(label):
    cars = [
        "Home | Official site of Jaguar Cars. Review our models online.",
        "Home - Used Jaguar Cars for sale. Read a review online.",
        "Review: the history of Jaguar Cars. Home page.",
        "Home. Find cars by Jaguar online, with a review.",
    ]
    cats = ["The jaguar runs in the rainforest.", "A jaguar runs and hunts in the rainforest."]
    assert firsts(label([cars, cats], ["jaguar"])) == ["Jaguar Cars", "rainforest"]


@pytest.mark.parametrize("method", METHODS)
def test_a_label_that_every_match_holds_is_not_shown(label, method):
    clusters = [["温泉の彗星", "温泉と彗星"], ["温泉の売店", "温泉と売店"]]
    assert texts(label(clusters, method=method)) == [["彗星"], ["売店"]]
    # Every hit holds it here too, so only the AND query can tell.
    assert texts(label(clusters, method=method, others=["温泉"])) == [["彗星"], ["売店"]]
    assert "温泉" in firsts(label(clusters, method=method, others=["海"], excluded_labels=["売店"]))


@pytest.mark.parametrize("method", METHODS)
def test_no_label_is_the_query_its_part_or_its_synonym(label, method):
    clusters = [["住宅借入金の書類", "住宅借入金と書類"], ELSE]
    assert texts(label(clusters, ["住宅借入金等特別控除"], method=method))[0] == ["書類"]
    synonyms = Analyzer([("親友", "友達"), ("友人", "友達")])
    clusters = [["親友の手紙", "友人と手紙", "親友と手紙"], ELSE]
    assert texts(label(clusters, ["友達"], method=method, analyzer=synonyms))[0] == ["手紙"]


@pytest.mark.parametrize("method", METHODS)
def test_a_label_goes_to_the_cluster_where_it_scores_highest(label, method):
    small, large = ["彗星と彗星と虹"] * 2, ["彗星"] * 5
    assert texts(label([small, large, ELSE], method=method))[:2] == [["虹"], ["彗星"]]


def test_a_fragment_is_neither_a_runner_up_nor_a_stand_in_for_a_taken_label(label):
    small, large = ["望遠鏡と望遠鏡と虹"] * 2, ["望遠鏡"] * 5
    assert texts(label([small, large, ELSE]))[:2] == [["虹"], ["望遠鏡"]]


def test_the_search_goes_on_while_no_label_is_found(label):
    words = ["温泉", "銀河", "彗星", "星雲", "日食", "惑星", "流星", "虹"]
    clusters = [["と".join(words)] * 2, ELSE]
    assert texts(label(clusters, unfound=words[:-1]))[0] == ["虹"]
    assert label(clusters, unfound=words)[0] == []


def test_the_ratio_is_the_querys_and_not_the_predicted_one(label):
    ((best,), _) = label([["プリン", "プリン", "スプリング", "虹"], ELSE], others=["プリン"])
    assert (best.text, best.concordance, best.total) == ("プリン", 3 / 4, 4)
    assert best.score == pytest.approx(best.weight * 3 / 4)
