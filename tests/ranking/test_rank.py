import numpy as np
import orjson
import pytest

from cluster_label.errors import InputError, NotFoundError
from cluster_label.ranking import METHODS, limits
from cluster_label.ranking.fit import fit

DEAREST = ["札幌-55", "札幌-57", "札幌-58", "札幌-59"]


def ids(ranking):
    return [hit.restaurant.id for hit in ranking.hits]


def numbers(ranking):
    return [int(id[-2:]) for id in ids(ranking)]


def weights_of(ranking):
    weights = ranking.query["query"]["script_score"]["script"]["params"]["weights"]
    is_packed = isinstance(weights, str)  # as OpenSearch gets them
    return np.array([(ord(weight) - 0x7600) / 1e4 for weight in weights] if is_packed else weights)


@pytest.fixture(scope="module")
def space(profiles, schema):
    return fit(profiles, schema)


@pytest.mark.parametrize("method", METHODS)
def test_the_engine_orders_as_numpy_does(indexed, space, method):
    ranking = indexed.rank(["札幌-10", "京都-35"], "東京", unlike="札幌-03", size=60, method=method)
    scores = space.vectors[space.rows["東京"]] @ weights_of(ranking)
    order = np.argsort(-scores, kind="stable")
    assert numbers(ranking) == order.tolist()
    offset = ranking.hits[0].score - scores.max()  # which keeps scores positive
    assert offset == pytest.approx(round(offset), abs=1e-4)
    assert [hit.score - offset for hit in ranking.hits] == pytest.approx(scores[order], abs=1e-4)
    leads = [sum(hit.contributions.values()) for hit in ranking.hits]
    assert leads == pytest.approx(scores[order] - scores.mean(), abs=1e-3)
    assert weights_of(ranking)[space.model.dimensions.phi].any() == (method in ("default", "rap-svm"))


def test_a_cheap_areas_dearest_find_a_dear_areas_dearest(indexed):
    def among_the_dearest(method):
        return sum(number >= 52 for number in numbers(indexed.rank(DEAREST, "東京", size=5, method=method)))

    assert among_the_dearest("default") >= 4
    assert among_the_dearest("rap-svm") >= 4
    assert among_the_dearest("nns") <= 1
    assert (
        indexed.rank(DEAREST, "東京").hits[0].reasons[0].text == "among the dearest here, like your examples"
    )


def test_one_areas_speciality_finds_anothers(indexed):
    liked = ["京都-08", "京都-32", "京都-50"]
    hits = indexed.rank(liked, "札幌", size=5).hits
    assert len(hits) == 5
    assert all("local speciality: ジンギスカン" in [reason.text for reason in hit.reasons] for hit in hits)


def test_a_speciality_carries_over_without_a_shared_word(restaurants, records):
    restaurants.index({key: row[key] for key in ("id", "name", "area", "categories")} for row in records)
    hits = restaurants.rank(["京都-08", "京都-32", "京都-50"], "札幌").hits
    assert [hit.reasons[0].text for hit in hits] == ["local speciality: ジンギスカン"] * 10


def test_a_speciality_is_not_named_again_as_a_related_category(indexed):
    hits = indexed.rank(["京都-08", "京都-32", "京都-50"], "札幌", size=5, method="rap-svm").hits
    naming = [[reason.kind for reason in hit.reasons if "ジンギスカン" in reason.values] for hit in hits]
    assert naming == [["speciality"]] * 5


def test_reasons_name_what_is_shared_and_only_what_raised_the_score(indexed):
    hits = indexed.rank("札幌-30", "京都", size=60).hits
    best = {reason.kind: reason.values for hit in hits[:5] for reason in hit.reasons}
    assert best["categories"] == ["寿司"]
    assert {"鮪", "穴子"} <= set(best["words"])
    assert all(reason.contribution > 0 for hit in hits for reason in hit.reasons if reason.kind != "weak")
    assert hits[-1].reasons[0].kind == "weak"


@pytest.mark.parametrize("method", METHODS)
def test_a_dislike_pushes_its_kind_down(indexed, method):
    def places_of_ramen(**unlike):
        hits = indexed.rank("札幌-30", "東京", size=60, method=method, **unlike).hits
        return sum(at for at, hit in enumerate(hits) if hit.restaurant.categories == ["ラーメン"])

    assert places_of_ramen(unlike="札幌-31") > places_of_ramen()


def test_examples_are_left_out_of_their_own_area(indexed):
    ranking = indexed.rank("札幌-30", "札幌", unlike="札幌-31", size=60)
    assert set(numbers(ranking)) == set(range(60)) - {30, 31}


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"max_budget": "1,200円"}, [0, 1, 2, 3]),
        ({"category": "もんじゃ"}, range(2, 60, 6)),
        ({"category": ["もんじゃ", "ｶﾌｪ"], "max_budget": 2000}, [2, 3, 8]),
        ({"text": "穴子 まぐろ"}, [n for n in range(0, 60, 5) if n % 6 != 2]),
        ({"text": "穴子の寿司"}, [n for n in range(0, 60, 5) if n % 6 != 2]),
        ({"near": "35.010,140", "radius": "250m"}, range(8, 13)),  # a thousandth of a degree is 111 m
        ({"near": (35, 140)}, range(9)),
        ({"among": ["東京-07", "京都-09"]}, [7]),
        ({"among": "東京-07"}, [7]),
        ({"text": "該当なし"}, []),
    ],
)
def test_filters(indexed, filters, expected):
    assert sorted(numbers(indexed.rank("札幌-30", "東京", size=60, **filters))) == list(expected)


def test_the_query_runs_from_any_client(indexed, engine):
    ranking = indexed.rank(DEAREST, "東京", max_budget=20_000)
    answer = engine.search(indexed.name, orjson.dumps(ranking.query))
    assert [hit["_id"] for hit in answer["hits"]["hits"]] == ids(ranking)


def test_the_default_takes_two_requests(indexed, engine, monkeypatch):
    indexed.areas()
    sent, request = [], engine.request
    monkeypatch.setattr(engine, "request", lambda *path, **rest: sent.append(path) or request(*path, **rest))
    indexed.rank(["札幌-30", "京7番館"], "東京", text="鮪")
    assert sent == [("POST", indexed.name, "_search")] * 2


def test_an_svm_learns_against_a_sample_of_a_large_area(indexed, monkeypatch):
    whole = indexed.rank("札幌-30", "東京", method="svm")
    monkeypatch.setattr(limits, "MAX_NEGATIVES", 30)
    assert 0.9 < weights_of(indexed.rank("札幌-30", "東京", method="svm")) @ weights_of(whole) < 0.9999


def test_a_name_serves_as_an_id(indexed):
    assert ids(indexed.rank(["札３０番館", "札幌-30"], "東京")) == ids(indexed.rank("札幌-30", "東京"))


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"like": "札30番店"}, NotFoundError, "nearest are: 札幌-30"),
        ({"to": "東京都内"}, NotFoundError, "nearest are: 東京"),
        ({"like": []}, InputError, "at least one"),
        ({"like": map(str, range(1001))}, InputError, "1,000"),
        ({"unlike": "札30番館"}, InputError, "both liked and disliked"),
        ({"size": 0}, InputError, "size"),
        ({"method": "magic"}, InputError, "rap-svm"),
        ({"max_budget": "安め"}, InputError, "positive amount"),
        ({"text": "あ" * 201}, InputError, "200"),
        ({"near": "140,35"}, InputError, "latitude"),
        ({"near": "nan,35"}, InputError, "latitude"),
        ({"radius": "1km"}, InputError, "LAT,LON"),
        ({"near": "35,140", "radius": "far"}, InputError, "500m"),
    ],
)
def test_a_mistake_is_named(indexed, changes, error, message):
    with pytest.raises(error, match=message):
        indexed.rank(**{"like": "札幌-30", "to": "東京"} | changes)


def test_areas(indexed):
    sapporo = next(area for area in indexed.areas() if area.name == "札幌")
    assert (sapporo.count, sapporo.specialities) == (60, ["ジンギスカン"])
    assert sum(bar["count"] for bar in sapporo.histogram) == 60
    # Log budgets are uniform, and the largest of 20 uniform draws is expected at 20/21.
    expected = [1000 * 10**share for share in (1 / 21, 1 / 2, 20 / 21)]
    budgets = [sapporo.cheapest_budget, sapporo.typical_budget, sapporo.dearest_budget]
    assert budgets == pytest.approx(expected, rel=0.03)


def test_find_and_get(indexed):
    assert indexed.find("ジンギスカン").total == 10
    assert indexed.find("ジンギスカン", "東京").total == 0
    assert indexed.find("札3番館").restaurants[0].id == "札幌-03"
    assert [place.id for place in indexed.find("", "京都", size=2, offset=5).restaurants] == [
        "京都-05",
        "京都-06",
    ]
    assert [place.id for place in indexed.get(["東京-02", "無い", "京都-01"]).restaurants] == [
        "東京-02",
        "京都-01",
    ]
