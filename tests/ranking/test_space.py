import random

import numpy as np
import orjson
import pytest

from cluster_label.ranking import linear_models
from cluster_label.ranking.attributes.text import Words
from cluster_label.ranking.dimensions import Dimensions
from cluster_label.ranking.fit import Fit, fit
from cluster_label.ranking.model import Model
from cluster_label.ranking.profiles import Profile


def place(id, area, words=(), categories=(), budget=None):
    return Profile(id, area, (Words([(word, word) for word in words]), list(categories), budget))


def examples(space, ids):
    rows = [row for row, profile in enumerate(space.profiles) if profile.id in ids]
    means = [space.model.mean(space.profiles[row].area) for row in rows]
    return linear_models.Examples(space.vectors[rows], np.array(means))


def weights(space, model, ids):
    liked = examples(space, ids)
    return linear_models.default(liked, liked[[]], model.dimensions, model.spread, has_places=True)


def top_ten(space, ids, area):
    rows = space.rows[area]
    order = np.argsort(-space.vectors[rows] @ weights(space, space.model, ids))
    return {space.profiles[rows][row].id for row in order[:10]}


def through_json(model):
    return Model.from_json(orjson.loads(orjson.dumps(model.to_json())))


@pytest.fixture(scope="module")
def space(profiles, schema):
    return fit(profiles, schema)


@pytest.mark.parametrize("lambda_", [0, 1, 2.5])
def test_each_part_is_normalised(profiles, schema, lambda_):
    space = fit(profiles, schema, lambda_)
    phi = space.model.dimensions.phi
    assert np.linalg.norm(space.vectors[:, : phi.start], axis=1) == pytest.approx(1, abs=1e-5)
    assert np.linalg.norm(space.vectors[:, phi], axis=1) == pytest.approx(lambda_, abs=1e-5)


def test_kinds_of_point_can_be_chosen(profiles, schema, space):
    assert sorted(space.model.dimensions.points) == ["AVG", *["CLS"] * 30, "FREQ", "MAX", "MIN"]
    for kinds in (["MAX", "FREQ"], []):
        chosen = fit(profiles, schema, parts=kinds)
        assert chosen.vectors[:, chosen.model.dimensions.phi].shape == (180, 3 * len(kinds))


def test_the_order_of_the_input_is_of_no_account(records, profiles_of, schema, space):
    shuffled = profiles_of(random.Random(0).sample(records, len(records)))
    assert np.array_equal(fit(shuffled, schema).vectors, space.vectors)


def test_the_stored_fit_gives_an_item_the_vector_that_the_build_gave_it(space):
    stored = Fit.from_bytes(space.fit.to_bytes(), through_json(space.model))
    for row in range(0, 180, 7):
        ((vector, facts),) = stored.transform([space.profiles[row]])
        assert vector == pytest.approx(space.vectors[row], abs=1e-5)
        assert facts == space.facts[row]


@pytest.mark.parametrize("mistyped", ["札幌-30", "東京-30", "京都-30"])
def test_a_mistyped_budget_barely_changes_a_top_ten(records, profiles_of, schema, space, mistyped):
    wrong = fit(
        profiles_of([r | {"budget": 1_000_000} if r["id"] == mistyped else r for r in records]), schema
    )
    for liked in (["札幌-57", "札幌-58", "札幌-59"], ["札幌-00", "札幌-01"], ["札幌-40"]):
        assert len(top_ten(wrong, liked, "東京") & top_ten(space, liked, "東京")) >= 9
    assert wrong.model.areas["東京"].dearest_budget == pytest.approx(
        space.model.areas["東京"].dearest_budget, rel=0.02
    )


ODD = {
    "empty": [place("a", "x")],
    "one place": [place("a", "x", ["鮨"], ["寿司"], 3000)],
    "all alike": [place(str(n), "x", ["鮨"], ["寿司"], 3000) for n in range(40)],
    "nothing shared": [place(str(n), str(n), [f"語{n}"]) for n in range(3)],
    "an area with no budgets or categories": [
        place("a", "x", ["鮨"], ["寿司"], 3000),
        place("b", "x", [], ["寿司"], 900),
        place("c", "y", ["鮨"]),
    ],
}


@pytest.mark.parametrize("name", ODD)
@pytest.mark.filterwarnings("error")
def test_odd_collections_give_finite_vectors_and_weights(schema, name):
    space, first = fit(ODD[name], schema), ODD[name][0].id
    model = through_json(space.model)
    lengths = np.linalg.norm(space.vectors[:, : model.dimensions.phi.stop], axis=1)
    assert lengths == pytest.approx(2**0.5, abs=1e-5)
    assert np.isfinite(weights(space, model, [first])).all()
    liked = examples(space, [first]).vectors
    assert np.isfinite(linear_models.svm(liked, space.vectors[1:], None, model.dimensions.x)).all()
    later = [place("z", area, ["鮨", "新"], ["寿司", "新"], budget) for area in "xz" for budget in (None, 5)]
    for vector, _ in Fit.from_bytes(space.fit.to_bytes(), model).transform(later):
        assert np.isfinite(vector).all()


def test_a_vocabulary_of_50000_words_fits(schema):
    def words(n):
        return [f"語{25 * n % 50_000 + k}" for k in range(25)] + [f"味{n // 2 % 20}"] * 9

    space = fit([place(f"{n:04}", "xy"[n % 2], words(n)) for n in range(4000)], schema)
    assert space.vectors.shape[1] <= 500
    assert all(int(id) // 2 % 20 == 0 for id in top_ten(space, ["0000", "0040", "0080"], "y"))


def test_text_that_reduction_has_shrunk_gets_its_weight_back():
    dimensions = Dimensions(["text", "categories"], [1, 1], [])

    def emphasis(share_of_usual):
        variances = np.full(dimensions.count, share_of_usual * linear_models.USUAL_TEXT_VARIANCE)
        return linear_models.emphasis(dimensions, variances)[1] / linear_models.OWN_EMPHASIS["text"]

    assert [emphasis(share) for share in (4, 1, 1 / 4, 1e-9)] == pytest.approx([1, 1, 2, 3])


def test_the_default_rests_on_the_ridge_discriminant(space):
    dimensions, spread = space.model.dimensions, space.model.spread
    liked = examples(space, ["札幌-10", "札幌-33", "京都-05"])
    centred = np.vstack([space.vectors[r] - space.vectors[r].mean(axis=0) for r in space.rows.values()])
    covariance = np.cov(centred * spread.scale, rowvar=False, bias=True)
    is_relative = (dimensions.kind == "number") | (dimensions.point == "FREQ")
    first, second, third = deviations = liked.vectors - liked.area_means
    agreement = (first * second + first * third + second * third) / (
        np.square(deviations).sum(axis=0) + 1e-12
    )
    difference = deviations.mean(axis=0)
    difference[dimensions.x] *= 1 + linear_models.AGREEMENT_BOOST * agreement[dimensions.x].clip(0)
    prior = linear_models.PRIOR_WEIGHT * linear_models.PRIOR_EXAMPLES / (3 + linear_models.PRIOR_EXAMPLES)
    difference = spread.scale * (difference + np.where(is_relative, 0, prior) * liked.area_means.mean(axis=0))
    ridge = linear_models.RIDGE / 3
    expected = (
        ridge * spread.scale * np.linalg.solve(covariance + ridge * np.eye(dimensions.count), difference)
    )
    found = linear_models.discriminant(liked, liked[[]], dimensions, spread)
    assert found == pytest.approx(expected, abs=2e-3)
