import random
from dataclasses import replace

import numpy as np
import orjson
import pytest

from cluster_label.files import read_restaurants
from cluster_label.ranking import learners
from cluster_label.ranking.layout import Layout
from cluster_label.ranking.model import Model
from cluster_label.ranking.places import Place, analyse_places
from cluster_label.ranking.space import build_space


@pytest.fixture(scope="module")
def places(records):
    return analyse_places(list(read_restaurants(records)))


def examples(space, ids):
    rows = [row for row, place in enumerate(space.places) if place.id in ids]
    means = [space.model.means[space.places[row].area] for row in rows]
    return learners.Examples(space.vectors[rows], np.array(means))


def top_ten(space, ids, area):
    weights = learners.rap_lda(examples(space, ids), None, space.model.layout, space.model.spread)
    rows = space.rows[area]
    return {space.places[rows][row].id for row in np.argsort(-space.vectors[rows] @ weights)[:10]}


@pytest.mark.parametrize("lambda_", [0, 1, 2.5])
def test_each_part_is_normalised(places, lambda_):
    space = build_space(places, lambda_)
    phi = space.model.layout.phi
    assert np.linalg.norm(space.vectors[:, : phi.start], axis=1) == pytest.approx(1, abs=1e-5)
    assert np.linalg.norm(space.vectors[:, phi], axis=1) == pytest.approx(lambda_, abs=1e-5)


def test_kinds_of_point_can_be_chosen(places):
    assert build_space(places).model.layout.points == ("AVG", "MAX", "MIN", "FREQ", *["CLS"] * 30)
    for kinds in (["MAX", "FREQ"], []):
        space = build_space(places, kinds=kinds)
        assert space.vectors[:, space.model.layout.phi].shape == (180, 3 * len(kinds))


def test_the_order_of_the_input_is_of_no_account(records, places):
    shuffled = analyse_places(list(read_restaurants(random.Random(0).sample(records, len(records)))))
    assert np.array_equal(build_space(shuffled).vectors, build_space(places).vectors)


@pytest.mark.parametrize("mistyped", ["札幌-30", "東京-30", "京都-30"])
def test_a_mistyped_budget_barely_changes_a_top_ten(places, mistyped):
    wrong = build_space([replace(p, budget=1_000_000) if p.id == mistyped else p for p in places])
    right = build_space(places)
    for liked in (["札幌-57", "札幌-58", "札幌-59"], ["札幌-00", "札幌-01"], ["札幌-40"]):
        assert len(top_ten(wrong, liked, "東京") & top_ten(right, liked, "東京")) >= 9
    assert wrong.model.areas["東京"].dearest_budget == pytest.approx(
        right.model.areas["東京"].dearest_budget, rel=0.02
    )


@pytest.mark.parametrize(
    "odd",
    [
        [Place("a", "x")],
        [Place("a", "x", ["鮨"], ["寿司"], 3000)],
        [Place(str(n), "x", ["鮨"], ["寿司"], 3000) for n in range(40)],
        [Place(str(n), str(n), [f"語{n}"]) for n in range(3)],
        [
            Place("a", "x", ["鮨"], ["寿司"], 3000),
            Place("b", "x", [], ["寿司"], 900),
            Place("c", "y", ["鮨"]),
        ],
    ],
    ids=["empty", "one place", "all alike", "nothing shared", "an area with no budgets or categories"],
)
@pytest.mark.filterwarnings("error")
def test_odd_collections_give_finite_vectors_and_weights(odd):
    space = build_space(odd)
    model = Model.from_json(orjson.loads(orjson.dumps(space.model.to_json())))
    liked = examples(space, [odd[0].id])
    assert np.linalg.norm(space.vectors, axis=1) == pytest.approx(2**0.5, abs=1e-5)
    assert np.isfinite(learners.rap_lda(liked, None, model.layout, model.spread)).all()
    assert np.isfinite(learners.svm(liked.vectors, space.vectors[1:], None, model.layout.x)).all()


def test_a_vocabulary_of_50000_words_fits():
    rng = random.Random(0)
    wordy = [
        Place(
            f"{n:04}", "xy"[n % 2], [f"語{25 * n % 50_000 + k}" for k in range(25)] + [f"味{n // 2 % 20}"] * 9
        )
        for n in rng.sample(range(4000), 4000)
    ]
    space = build_space(wordy)
    assert space.vectors.shape[1] <= 457
    assert all(int(id) // 2 % 20 == 0 for id in top_ten(space, ["0000", "0040", "0080"], "y"))


def test_text_that_reduction_has_shrunk_gets_its_weight_back():
    layout = Layout(text=1, categories=1, points=())

    def text_emphasis(variance):
        return learners.emphasis(layout, np.full(layout.dimensions, variance))[1]

    assert [text_emphasis(variance) for variance in (0.5, 0.14, 0.035, 1e-9)] == pytest.approx([2, 2, 4, 6])


def test_the_default_is_the_ridge_discriminant(places):
    space = build_space(places)
    layout, liked = space.model.layout, examples(space, ["札幌-10", "札幌-33", "京都-05"])
    scale = space.model.spread.scale
    centred = np.vstack(
        [space.vectors[rows] - space.vectors[rows].mean(axis=0) for rows in space.rows.values()]
    )
    covariance = np.cov(centred * scale, rowvar=False, bias=True)
    share_of_area = np.where((layout.aspect == "budget") | (layout.point == "FREQ"), 1, 3 / (3 + 5))
    difference = scale * (liked.vectors.mean(axis=0) - share_of_area * liked.area_means.mean(axis=0))
    expected = scale * np.linalg.solve(
        covariance + np.eye(len(scale)), difference
    )  # a ridge of 3 / 3 examples
    assert learners.rap_lda(liked, None, layout, space.model.spread) == pytest.approx(expected, abs=1e-3)
