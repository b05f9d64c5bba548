"""Features that suit almost any text, and so say little as a label."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from cluster_label.text.mentions import Integers, feature_keys
from cluster_label.text.tokenizer import FORMAT, plain_tokenizer
from cluster_label.text.word_lists import listed
from cluster_label.text.words import normal_form


def is_general(keys: Integers) -> NDArray[np.bool_]:
    """For each feature's key, whether the feature is one such word: Home, Review, 区分, センター."""
    general = _general_keys()
    found: NDArray[np.bool_] = general[np.searchsorted(general[:-1], keys)] == keys
    return found


@cache
def _general_keys() -> Integers:
    words = map(plain_tokenizer(FORMAT).words, listed("stopwords/general"))
    return np.sort(feature_keys(map(normal_form, words)))
