"""Naming groups by what their texts say, and checking each name by its concordance ratio."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from cluster_label.facets.options import FacetOptions
from cluster_label.facets.steps import formulas
from cluster_label.text import fold_spelling, unbroken
from cluster_label.text.mentions import Integers
from cluster_label.topics.corpus import Corpus, Places
from cluster_label.topics.phrases import Phrase, Phrases, query_of
from cluster_label.topics.roles import listed

TEXTS_READ, PHRASES_CHECKED = 150, 20  # of each group
TEXTS_REMEMBERED = 2_000
GROWTH_UNREAD = 1.1
COVERAGE_POWER, PRECISION_POWER = 0.7, 0.5
# What each form is worth, a short noun being 1. Half a label is 猫, 楽しい or 対応が悪い.
STATEMENT, LONGER_NAME, HALF_A_LABEL, GENERAL = 2.4, 1.4, 0.6, 0.25
FEWEST_FOR_STATEMENT, LEAST_FOR_STATEMENT = 3, 0.1  # rows, and their share of the group
LEAST_CONCORDANCE = 0.2  # of a statement, for it to count as one
CONTRADICTED = 0.5  # a statement is no label if this many say the opposite, for each that says it
# A group with no phrase of such a coverage and score is no topic.
ENOUGH_FOR_A_TOPIC = ((0.23, 0.2), (0.14, 0.24))

Said = tuple[tuple[str, ...], str]  # a phrase's keys and mood


class Named(NamedTuple):
    score: float
    text: str
    keys: tuple[str, ...]
    coverage: float  # between the share of the group that says it, and its concordance ratio
    is_statement: bool  # and one that enough of the group make
    is_telling: bool  # unlike 場所 and 話を聞く

    @property
    def meaning(self) -> frozenset[str | int]:
        """The same for 物価が上昇 and 物価の高騰."""
        return frozenset(_direction(key, "fact") or key for key in self.keys)

    @property
    def makes_a_topic(self) -> bool:
        return self.is_telling and any(self.coverage >= c and self.score >= s for c, s in ENOUGH_FOR_A_TOPIC)


class Offer(NamedTuple):
    phrase: Phrase
    share: float  # of the rows read, those that say it
    is_common: bool  # a statement that enough of them make
    is_telling: bool


class Reading(NamedTuple):
    """What a group's texts say most."""

    texts: int  # in the group, of which a sample was read
    phrases: list[Offer]
    names: list[Offer]  # without statements


class Namer:
    def __init__(self, corpus: Corpus, repeats: Integers, options: FacetOptions, hint: Sequence[str]) -> None:
        """`repeats` counts each text's rows. The words of `hint` are what all texts are about."""
        self._corpus, self._repeats, self._options = corpus, repeats, options
        self._phrases, normal_form = Phrases(), corpus.analyzer.normal_form
        self._excluded = {normal_form(label) for label in (*options.excluded_labels, *hint, " ".join(hint))}
        self._excluded |= {word.key for phrase in hint for word in corpus.analyzer.words(phrase)}
        self._of = lru_cache(TEXTS_REMEMBERED)(self._phrases_of)

    def read(self, members: Integers, earlier: Reading | None = None) -> Reading:
        """Reading is slow, so an `earlier` one stands if its group has only gained a few texts since."""
        if earlier and len(members) <= earlier.texts * GROWTH_UNREAD:
            return earlier
        sample = members[:TEXTS_READ].tolist()
        support: Counter[Said] = Counter()
        phrases = list(map(self._of, sample))
        for own, rows in zip(phrases, self._repeats[sample].tolist(), strict=True):
            support.update(own.keys() if rows == 1 else dict.fromkeys(own, rows))
        read = int(self._repeats[sample].sum())
        common = _common_statements(support, read)
        # A phrase of one row is a last resort, for texts that a model or a user's clusterer has grouped.
        fewest = min(2, max(support.values(), default=0))
        ranked = sorted(
            (said for said, count in support.items() if count >= fewest),
            key=lambda said: (
                -_worth(said[0], said[1], said in common) * support[said] ** COVERAGE_POWER,
                said,
            ),
        )
        best, best_names = ranked[:PHRASES_CHECKED], [s for s in ranked if not s[1]][:PHRASES_CHECKED]
        offers = {}
        for said in {*best, *best_names}:
            spellings = Counter([own[said] for own in phrases if said in own])
            phrase = max(spellings, key=lambda p: (spellings[p], p.query == p.keys, -len(p.text), p.text))
            if self._allows(phrase := phrase._replace(text=unbroken(phrase.text))):
                is_telling = _is_telling(*said) and fewest > 1
                offers[said] = Offer(phrase, support[said] / read, said in common, is_telling)
        return Reading(len(members), *([offers[s] for s in own if s in offers] for own in (best, best_names)))

    def checked(self, offers: Sequence[Offer], members: Integers, among: Integers) -> list[Named]:
        """Best first. `among` is each text's weight in telling how well a phrase keeps to the members."""
        inside = np.zeros(len(among), np.int64)
        inside[members] = self._repeats[members]
        named, size = [], int(self._repeats[members].sum())
        for phrase, share, is_common, is_telling in offers:
            holders = and_query(self._corpus, phrase.query)
            if found := int(inside[holders].sum()):
                cr, precision = formulas.cr(found, size), found / max(int(among[holders].sum()), found)
                # Its words may meet in a text that does not say the phrase, so both shares count.
                coverage = (cr**self._options.concordance_weight * min(cr, share)) ** 0.5
                is_statement = is_common and cr >= LEAST_CONCORDANCE
                worth = _worth(phrase.keys, phrase.mood, is_statement)
                score = coverage**COVERAGE_POWER * precision**PRECISION_POWER * worth
                named.append(Named(score, phrase.text, phrase.keys, coverage, is_statement, is_telling))
        return _with_predicate_first(sorted(named, key=lambda one: (-one.score, -len(one.text), one.text)))

    def _phrases_of(self, text: int) -> dict[Said, Phrase]:
        return {(p.keys, p.mood): p for p in self._phrases.of(self._corpus.words(text))}

    def _allows(self, phrase: Phrase) -> bool:
        analyzer, options = self._corpus.analyzer, self._options
        words = analyzer.words(phrase.text)
        keys = {*phrase.keys, *(word.key for word in words)}
        return not (
            self._excluded & {"".join(word.key for word in words), "".join(phrase.keys)}
            or keys & analyzer.stop_keys
            or (options.reject_label and options.reject_label(phrase.text))
            or (options.ignore_word and any(map(options.ignore_word, phrase.query)))
        )


def and_query(corpus: Corpus, query: Sequence[str]) -> Places:
    return reduce(lambda a, b: np.intersect1d(a, b, assume_unique=True), map(corpus.holders, query))


def found_by(corpus: Corpus, label: str) -> Places:
    """The texts that hold every noun, verb and adjective of a label."""
    return and_query(corpus, query_of(corpus.analyzer.words(label)))


def distinct(candidates: Sequence[Sequence[Named]], count: int) -> list[list[Named]]:
    """Each label goes to the group where it scores highest. Runners-up are labels that none has taken."""
    offers = [(named, group) for group, own in enumerate(candidates) for named in own]
    offers.sort(key=lambda offer: -offer[0].score)
    chosen: dict[int, list[Named]] = defaultdict(list)
    taken: set[object] = set()
    for is_label in (True, False):
        for named, group in offers:
            marks = {named.meaning, fold_spelling(named.text)}
            has_room = not chosen[group] if is_label else 0 < len(chosen[group]) < count
            if has_room and not marks & taken:
                chosen[group].append(named)
                taken |= marks if is_label else set()
    return [chosen[group] for group in range(len(candidates))]


def _common_statements(support: Counter[Said], rows: int) -> set[Said]:
    """What enough of a group say, unless many say the opposite: 客が増えた beside 客が減った."""
    leaning: Counter[tuple[str, int]] = Counter()
    for (keys, mood), count in support.items():
        if mood and len(keys) > 1:
            leaning[keys[-2], _direction(keys[-1], mood)] += count
    fewest = max(min(FEWEST_FOR_STATEMENT, max(rows // 2, 2)), LEAST_FOR_STATEMENT * rows)
    common = set()
    for (keys, mood), count in support.items():
        if mood and len(keys) > 1 and count >= min(fewest, FEWEST_FOR_STATEMENT):
            # 減る, 減少 and 少ない speak for each other.
            way = _direction(keys[-1], mood)
            agreeing, opposed = (leaning[keys[-2], way], leaning[keys[-2], -way]) if way else (count, 0)
            if max(count, agreeing * (len(keys) == 2)) >= fewest and opposed < CONTRADICTED * agreeing:
                common.add((keys, mood))
    return common


def _direction(predicate: str, mood: str) -> int:
    way = (predicate in listed("more")) - (predicate in listed("less"))
    return {"fact": way, "fact-not": -way}.get(mood, 0)


def _with_predicate_first(ranked: list[Named]) -> list[Named]:
    """駐車場 covers more of its topic than 駐車場が少ない does, but says less."""
    if ranked and not ranked[0].is_statement:
        subject = "".join(ranked[0].keys)
        for place, named in enumerate(ranked):
            if named.is_statement and named.is_telling and subject in "".join(named.keys):
                return [named._replace(score=ranked[0].score * 1.001), *ranked[:place], *ranked[place + 1 :]]
    return ranked


def _is_telling(keys: tuple[str, ...], mood: str) -> bool:
    if not mood or len(keys) == 1:
        return not listed("general").issuperset(keys)
    return not listed("vague").issuperset(keys[:1] if "".join(keys).isascii() else keys[:-1])


def _worth(keys: tuple[str, ...], mood: str, is_common: bool) -> float:
    """How much a phrase of this form tells a reader."""
    if not _is_telling(keys, mood):
        return GENERAL * (STATEMENT if is_common else 1)
    if mood and len(keys) > 1:
        has_subject = not listed("general").issuperset(keys[:-1])
        return (STATEMENT if is_common else 1) * (1 if has_subject else HALF_A_LABEL)
    if mood:
        return HALF_A_LABEL
    if "".join(keys).isascii():
        return 1 if len(keys) == 1 else (LONGER_NAME + STATEMENT) / 2
    letters = sum(len(key) for key in keys if key not in listed("general"))
    return HALF_A_LABEL if letters == 1 else 1 + (LONGER_NAME - 1) * (min(letters, 6) - 2) / 4
