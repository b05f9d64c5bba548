"""What the default method knows of a feature: its form, and how the hits and the index use it.

A trait is a number for each feature, and `parameters.py` has a weight for each trait. If 佐久間 is mentioned
once alone and three times inside 佐久間ダム, its `whole` is .25 and its `cut_name` is .75.
"""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from cluster_label.facets.steps import formulas
from cluster_label.facets.steps.features import Cells, Features, Floats, Hits, Mask
from cluster_label.text import mentions
from cluster_label.text.general import is_general
from cluster_label.text.mentions import Integers, Mentions

LATIN_LETTERS_PER_CHARACTER = 2.5  # that say as much as one character of Japanese
LONGEST_USEFUL_LABEL = 12  # characters of Japanese; a longer one is no more specific
COMMON = 0.1  # of the documents
USUAL_WHOLE = 0.33  # a phrase stands for its part if it is in this share of the part's hits
# A rare feature is taken to be repeated about as often as the usual one.
_PRIOR_REPEATERS, _PRIOR_HOLDERS, _LEAST_TOPICALITY = 0.6, 3, 0.05
# A mention's form is its length and its traits: its lowest 13 bits, and two that stand above its start.
_LOW_BITS, _HIGH_TRAITS = 13, mentions.VERBAL | mentions.TOPIC
_LOW, _HIGH_SHIFT = 2**_LOW_BITS - 1, mentions.VERBAL.bit_length() - 1 - _LOW_BITS


def of_form(found: Mentions) -> dict[str, Mask | Floats]:
    """For each mention. A feature's trait is the mean over its mentions."""
    whole, proper, latin, awkward, opens, closes = (
        mentions.have(found, bits)
        for bits in (
            mentions.WHOLE,
            mentions.PROPER,
            mentions.LATIN,
            mentions.AWKWARD,
            mentions.OPENS,
            mentions.CLOSES,
        )
    )
    words = mentions.word_counts(found)
    length = np.maximum(mentions.lengths(found) / np.where(latin, LATIN_LETTERS_PER_CHARACTER, 1), 1)
    return {
        "log_length": np.log(np.minimum(length, LONGEST_USEFUL_LABEL)),
        "one_character": length == 1,
        "compound": words > 1,
        "english_compound": latin & (words > 1),
        "whole": whole,
        "opens": opens,
        "proper": proper,
        "english_name": latin & proper,
        "awkward": awkward,
        "verbal": mentions.have(found, mentions.VERBAL),
        "topic": mentions.have(found, mentions.TOPIC),
        "cut_name": proper & ~whole,  # 佐久間 of 佐久間ダム
        "cut_compound": (words > 1) & ~closes,  # 自動車重量 of 自動車重量税
    }


def of_use(
    features: Features, hits: Hits, at_start: Floats, in_title: Mask, leads: Mask
) -> dict[str, Mask | Floats]:
    """For each feature. `at_start`, `in_title` and `leads` (it begins a title or body) are for each mention.

    The hits stand in for unknown statistics.
    """
    holders, statistics = features.holders, hits.statistics
    if statistics is None:
        documents, index_holders = features.hits, holders
        repeaters = np.bincount(features.columns[features.counts > 1], minlength=len(holders))
    else:
        documents = max(statistics.documents, features.hits)
        index_holders = np.maximum(statistics.holders(features.keys), holders)
        repeaters = np.maximum(statistics.repeaters(features.keys), 0)
    # A text repeats the words that it is about, and says the incidental ones once.
    topicality = (repeaters + _PRIOR_REPEATERS) / (index_holders + _PRIOR_HOLDERS) + _LEAST_TOPICALITY
    leaders = np.bincount(features.columns, features.sum_by_entry(leads.astype(np.float64)), len(holders))
    general = is_general(features.keys)
    common = index_holders > max(COMMON * documents, features.hits)  # 法律, among laws
    holds_query = features.contain(hits.query_keys)
    return {
        "log_rarity_in_hits": np.log(formulas.idf(features.hits, holders)),
        "log_rarity_in_index": np.log(formulas.idf(documents, index_holders)),
        "log_topicality": np.log(topicality),
        "at_start": features.mean_by_feature(at_start),
        "in_title": features.mean_by_feature(in_title),
        "log_leads": np.log1p(leaders) * ~(general | common),  # 概要 may head every text
        "common_in_index": common,
        "general": general,
        "holds_query": holds_query,  # 黒部ダム, for a search for ダム
        "english_holds_query": holds_query & mentions.have(features.first_mentions(), mentions.LATIN),
    }


def gains_from_parts(cells: Cells, chosen: Integers, w: Floats) -> Floats:
    """For each chosen cell, how many times its own W the heaviest part of its text has in that cluster.

    Texts go on to call 佐久間ダム just 佐久間. If their W are 1 and 4, their gains are 4 and 1.
    """
    # The space keeps "art" out of "party".
    texts = [f" {text.lower()}" if text.isascii() else text for text in cells.first_spellings(chosen)]
    clusters, weights, holders = cells.clusters[chosen], w[chosen], cells.holders[chosen]
    wholes, parts = ((clusters[:, None] == clusters) & (weights[:, None] < weights)).nonzero()
    inside = [
        texts[part] in texts[whole] for whole, part in zip(wholes.tolist(), parts.tolist(), strict=True)
    ]
    gaining = np.array(inside, np.bool_) & (holders[wholes] >= holders[parts] * USUAL_WHOLE)
    heaviest = weights.copy()
    np.maximum.at(heaviest, wholes[gaining], weights[parts[gaining]])
    return heaviest / weights


def weighed(features: Features, use: Mapping[str, Mask | Floats], weights: Mapping[str, float]) -> Floats:
    """Each feature's product of factors."""
    of_each_form = _weighed_forms(tuple((name, by) for name, by in weights.items() if name not in use))
    bits = features.mentions.view(np.int64)
    total = features.mean_by_feature(of_each_form[bits & _LOW | (bits & _HIGH_TRAITS) >> _HIGH_SHIFT])
    for name in filter(use.__contains__, weights):
        total += weights[name] * use[name]
    return np.exp(total)


@lru_cache(maxsize=4)
def _weighed_forms(weights: tuple[tuple[str, float], ...]) -> Floats:
    """A sum of means is the mean of sums, so one look-up for each mention does for all traits of form."""
    forms = np.arange((_LOW | _HIGH_TRAITS >> _HIGH_SHIFT) + 1)
    traits = of_form((forms & _LOW | (forms & ~_LOW) << _HIGH_SHIFT).view(np.uint64))
    sums: Floats = np.sum([np.zeros(len(forms)), *(by * traits[name] for name, by in weights)], axis=0)
    return sums
