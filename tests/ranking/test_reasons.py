"""Each statement of a reason is checked against the records, over many random rankings."""

import random
from collections import Counter, defaultdict
from string import Formatter

import pytest

from cluster_label import samples
from cluster_label.ranking import METHODS
from cluster_label.ranking.profiles import shared_analyzer
from cluster_label.ranking.reasons import LANGUAGES, NOTES, SENTENCES

BANDS = {
    "～￥999": 9,
    "￥1,000～￥1,999": 5,
    "￥3,000～￥3,999": 3,
    "￥15,000～￥19,999": 2,
    "￥60,000～": 1,
    "-": 1,
}
GENRES = ["寿司", "焼肉", "ラーメン", "カフェ", "天ぷら"]
PLACES = {"dearest": 2, "highest": 2, "typical": 1, "middle": 1, "cheapest": 0, "lowest": 0}


class Truth:
    """What the records say, from their own fields alone."""

    def __init__(self, index):
        self.everything = index.find(size=1000).items
        self.areas = {
            area.name: [i for i in self.everything if i.area == area.name] for area in index.areas()
        }
        by_key, self.holders = defaultdict(set), defaultdict(set)  # 安く and 安い are one word
        words = [(item.id, word) for item in self.everything for word in words_of(item)]
        for id, (key, _) in words:
            by_key[key].add(id)
        for key, spelling in {word for _, word in words}:
            self.holders[spelling] |= by_key[key]

    def place(self, item, field):
        """0 in the bottom quarter of its area, 2 in the top quarter, else 1. Equal values stand together."""
        if (value := item.source.get(field)) is None:
            return None
        known = [other.source[field] for other in self.areas[item.area] if field in other.source]
        lower, higher = sum(v < value for v in known), sum(v > value for v in known)
        if 2 * abs(lower - higher) >= len(known):
            return 2 if lower > higher else 0
        return 1 if lower and higher else None

    def check(self, reason, item, liked):
        field, kind = reason.field, reason.kind
        if kind in PLACES:
            assert self.place(item, field) == PLACES[kind]
            alike = [self.place(example, field) == PLACES[kind] for example in liked]
        elif kind in ("similar_budget", "similar_number"):
            ratio, value = 1.3 if kind == "similar_budget" else 1.1, item.source[field]
            alike = [value / ratio - 1e-9 <= e.source.get(field, 0) <= value * ratio + 1e-9 for e in liked]
        elif kind == "categories":
            assert reason.values and set(reason.values) <= set(item.categories)
            alike = min(([v in e.categories for e in liked] for v in reason.values), key=sum)
        elif kind == "words":
            holders = [self.holders[word] for word in reason.values]
            assert holders and all(item.id in ids and len(ids) < len(self.everything) for ids in holders)
            alike = min(([example.id in ids for example in liked] for ids in holders), key=sum)
        else:
            assert kind == "speciality" and reason.values and set(reason.values) <= set(item.categories)
            for value in reason.values:
                here, overall = (
                    self.share(items, lambda other: other.categories, value)
                    for items in (self.areas[item.area], self.everything)
                )
                assert here > overall
            return
        assert sum(alike) > (len(liked) / 2 if reason.like_examples else 0), reason

    @staticmethod
    def share(items, held_by, value):
        return sum(value in held_by(item) for item in items) / len(items)


def words_of(item):
    analyzer, texts = shared_analyzer(), (item.source.get(f, "") for f in ("name", *item.schema.texts))
    return [word for text in texts for word in analyzer.content_words(analyzer.words(text))]


def kinds_seen(index, rankings=40):
    truth, rng, seen = Truth(index), random.Random(0), Counter()
    for number in range(rankings):
        disliked, *liked = rng.sample(truth.everything, rng.choice([2, 3, 4, 6]))
        ranking = index.rank(
            [example.id for example in liked],
            rng.choice(list(truth.areas)),
            unlike=[disliked.id] * (number % 3 == 0),
            size=30,
            method=METHODS[number // 4 % 4] if number % 4 == 0 else None,
        )
        for hit in ranking.hits:
            seen.update(reason.kind for reason in hit.reasons)
            if [reason.kind for reason in hit.reasons] != ["weak"]:
                for reason in hit.reasons:
                    assert reason.contribution > 0
                    truth.check(reason, hit.item, liked)
            elif not ranking.disliked:
                sharing = max((sum(c in e.categories for e in liked) for c in hit.item.categories), default=0)
                assert "variety" not in hit.contributions
                assert sharing <= len(liked) / 2
    return set(seen)


def test_on_described_restaurants(restaurants):
    restaurants.index(samples.RESTAURANTS)
    assert kinds_seen(restaurants) >= {"dearest", "cheapest", "typical", "speciality", "categories", "words"}
    assert restaurants.find("ラーメ").total == restaurants.find("ラーメン").total > 0


def test_on_hotels(hotels):
    assert kinds_seen(hotels) >= {"highest", "lowest", "middle", "similar_number", "categories", "words"}


def test_on_listings_with_only_a_genre_and_a_price_band(restaurants):
    rng = random.Random(0)
    rows = [
        {"id": f"{area}{n}", "name": f"{area}{n}", "area": area, "genre": rng.choice(GENRES), "budget": band}
        for area in "甲乙丙"
        for n, band in enumerate(rng.choices(list(BANDS), BANDS.values(), k=60))
    ]
    restaurants.index(rows)
    seen = kinds_seen(restaurants)
    assert seen >= {"dearest", "cheapest", "categories", "weak"}
    assert "words" not in seen
    for item in restaurants.find(size=200).items:
        assert item.to_json()["numbers"]["budget"]["text"] in BANDS
        assert (item.budget_percentile == 0) == (item.budget_text == "～￥999")


def test_bland_words_are_no_reason(restaurants):
    texts = [
        "駅の近くの人気の店。テラスがある。",
        "テラスが人気のお店。",
        "近くの人気の店。",
        "Good places with a terrace.",
    ]
    texts += ["A terrace, and good places.", *["静かな個室。"] * 5]
    restaurants.index({"id": n, "name": f"{n}", "area": "町", "description": t} for n, t in enumerate(texts))

    def shared(liked):
        hits = restaurants.rank(liked, "町").hits
        return {hit.item.id: r.values for hit in hits for r in hit.reasons if r.kind == "words"}

    assert (shared("0"), shared("3")) == ({"1": ["テラス"]}, {"4": ["terrace"]})


@pytest.mark.parametrize("messages", [*SENTENCES.values(), *NOTES.values()])
def test_each_language_states_the_same_values(messages):
    assert tuple(messages) == LANGUAGES
    english, japanese = ({part[1] for part in Formatter().parse(text)} - {None} for text in messages.values())
    assert english == japanese
    assert not messages["ja"].isascii()
