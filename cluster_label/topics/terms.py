"""The terms of a corpus, and the vectors that its texts are compared by.

A term is a noun, verb or adjective, or two units in a row: 駐車場, 分からない, top up.

A term's code is made of its units' key numbers. Among 10 keys, of which 駐車 is 3 and 料金 is 7:

    term    駐車   料金   駐車料金
    code      3      7    (3 + 1) x 10 + 7 = 47

The codes that occur, in order, are the columns of `counts`.
"""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from cluster_label.text import unbroken
from cluster_label.text.mentions import Integers
from cluster_label.topics.corpus import Corpus
from cluster_label.topics.roles import Role, role_of

Floats = NDArray[np.float32]

WEIGHT_OF = {Role.NOUN: 1.0, Role.PREDICATE: 0.5, Role.GRAMMAR: 0.7, Role.NEGATION: 0.7}
PAIR_WEIGHT = 0.85
RARITY_POWER, RARITY_FLOOR = 0.35, 0.3  # answers are short, and their subject is often a common word
SPELLING_SHARE = 0.3  # of a cosine: the letters inside words, which join 値上げ with 値上がり
INSEPARABLE = 0.9  # a unit gives way to a pair that this share of its texts have
LATIN_GRAM = 4

_PAIRS = np.zeros((len(Role), len(Role)), np.bool_)
_PAIRS[Role.NOUN, [Role.NOUN, Role.AFFIX, Role.GRAMMAR]] = True
_PAIRS[[Role.AFFIX, Role.GRAMMAR, Role.NEGATION], Role.NOUN] = True
_PAIRS[Role.PREDICATE, Role.NEGATION] = True


class Terms:
    def __init__(
        self, corpus: Corpus, ignored: Iterable[str] = (), ignore: Callable[[str], bool] | None = None
    ) -> None:
        """`ignored` are normal forms, and `ignore` is asked about spellings."""
        self._corpus, keys = corpus, corpus.by_key.at
        roles = np.array(list(map(role_of, corpus.units)), np.int8)[corpus.numbers]
        for phrase in ignored:
            for ends, length in corpus.by_key.find(phrase):
                roles[ends[:, None] - np.arange(length)] = Role.NONE
        is_latin = np.array([unit.key.isascii() for unit in corpus.units])[corpus.numbers]
        singles = np.flatnonzero(
            (roles == Role.NOUN) | (roles == Role.PREDICATE) | ((roles >= Role.GRAMMAR) & is_latin)
        )
        pairs = np.flatnonzero(
            _PAIRS[roles[:-1], roles[1:]]
            & corpus.joined[1:]
            & ((roles[:-1] != Role.NEGATION) | is_latin[:-1])
        )
        # A single unit's code is its key's number, and those of pairs follow.
        width = len(corpus.by_key.names)
        codes = np.concatenate([keys[singles], (keys[pairs] + np.int64(1)) * width + keys[pairs + 1]])
        places = np.concatenate([singles, pairs])
        codes, firsts, columns = np.unique(codes, return_index=True, return_inverse=True)
        self._places, self.is_pair = places[firsts], codes >= width
        self.counts = _table(corpus.owners[places], columns, (len(corpus.texts), len(codes)))
        """Texts by terms."""

        own_roles = roles[self._places]
        weights = np.array([WEIGHT_OF.get(role, 0.0) for role in Role], np.float32)[own_roles]
        self.weights: Floats = np.where(self.is_pair, np.float32(PAIR_WEIGHT), weights)
        self.is_word = ~self.is_pair & (own_roles <= Role.PREDICATE)
        """A noun, verb or adjective by itself."""
        self.is_predicate = own_roles == Role.PREDICATE
        self._keys = keys[self._places]
        self._give_way(codes, width)
        if ignore:
            self.weights[[ignore(self.spelling(term)) for term in range(len(codes))]] = 0
            self.is_word &= self.weights > 0

    def _give_way(self, codes: Integers, width: int) -> None:
        """Where 駐車 is always 駐車場, a saved topic needs only the latter."""
        holders = np.bincount(self.counts.indices, minlength=len(codes))
        pairs = np.flatnonzero(self.is_pair)
        is_latin = np.array([name.isascii() for name in self._corpus.by_key.names])
        self.is_redundant = np.zeros(len(codes), np.bool_)
        keys = np.stack([codes[pairs] // width - 1, codes[pairs] % width])
        units = np.searchsorted(codes, keys)
        bound = (
            (codes[units] == keys) & (holders[pairs] >= INSEPARABLE * holders[units]) & (holders[pairs] > 1)
        )
        # An English word stands by itself, unless both only ever come together, as in Wi-Fi.
        self.is_redundant[units[bound & (~is_latin[keys] | bound.all(axis=0))]] = True

    def spelling(self, term: int) -> str:
        corpus, place = self._corpus, self._places[term]
        places = slice(place, place + 1 + self.is_pair[term])
        *before, last = (corpus.units[number] for number in corpus.numbers[places])
        if before and not (before[0].key + last.key).isascii():
            return unbroken(before[0].surface + (last.lemma or last.surface))
        usual = [corpus.units[number] for number in self._commonest_units[corpus.by_key.at[places]]]
        if not last.key.isascii():
            return unbroken(usual[0].lemma or usual[0].surface)
        hyphenated = "-".join(unit.surface for unit in (*before, last))
        joint = "-" if before and hyphenated in corpus.texts[corpus.owners[place]] else " "
        return joint.join(unit.surface for unit in usual)

    @cached_property
    def _commonest_units(self) -> Integers:
        corpus = self._corpus
        rarest_first = np.argsort(np.bincount(corpus.numbers, minlength=len(corpus.units)), kind="stable")
        # Of synonyms, the user's normal form.
        is_normal = np.array([unit.is_users and unit.folded == unit.key for unit in corpus.units])
        rarest_first = rarest_first[np.argsort(is_normal[rarest_first], kind="stable")]
        commonest = np.zeros(len(corpus.by_key.names), np.int64)
        commonest[corpus.by_key.of_unit[rarest_first]] = rarest_first  # the last one written stays
        return commonest

    def weighted(self, texts: Integers) -> csr_array:
        """These texts by terms, weighed among themselves, in rows of length one."""
        return unit_rows(_tf_idf(self.counts[texts], self.weights))

    def vectors(self, texts: Integers) -> csr_array:
        """The same, followed by columns for the letters of their words."""
        words, grams = np.flatnonzero(self.is_word), {}  # type: ignore[var-annotated]
        of_words = [_grams(self._corpus.by_key.names[key]) for key in self._keys[words].tolist()]
        columns = np.array([grams.setdefault(gram, len(grams)) for own in of_words for gram in own], np.int64)
        spelt = _table(np.repeat(words, list(map(len, of_words))), columns, (len(self.weights), len(grams)))
        letters = unit_rows(_tf_idf(self.counts[texts] @ spelt, np.ones(len(grams), np.float32)))
        parts = [self.weighted(texts) * (1 - SPELLING_SHARE) ** 0.5, letters * SPELLING_SHARE**0.5]
        return unit_rows(hstack(parts, format="csr"))


def unit_rows(table: csr_array) -> csr_array:
    """Scales the rows to length one, in place."""
    lengths = np.sqrt(table.power(2).sum(axis=1))
    table.data /= np.repeat(np.maximum(lengths, 1e-9), np.diff(table.indptr))
    return table


def scaled_columns(table: csr_array, factors: NDArray[np.floating]) -> csr_array:
    scaled = table.copy()
    scaled.data *= factors.astype(np.float32)[scaled.indices]
    scaled.eliminate_zeros()
    return scaled


def sums_by_group(table: csr_array, groups: Integers) -> csr_array:
    """A row for each group, with the sum of its rows. -1 is no group."""
    rows = np.flatnonzero(groups >= 0)
    return _table(groups[rows], rows, (groups.max(initial=-1) + 1, len(groups))) @ table


def _table(rows: NDArray[np.integer], columns: NDArray[np.integer], shape: tuple[int, int]) -> csr_array:
    cells = (rows.astype(np.int32), columns.astype(np.int32))
    return csr_array((np.ones(len(rows), np.float32), cells), shape=shape)


def _tf_idf(counts: csr_array, weights: Floats) -> csr_array:
    holders = np.maximum(np.bincount(counts.indices, minlength=len(weights)), 1)
    rarity = (np.log(max(counts.shape[0], 1) / holders) + RARITY_FLOOR) ** RARITY_POWER
    counts.data = 1 + np.log(counts.data)
    return scaled_columns(counts, weights * rarity)


def _grams(key: str) -> list[str]:
    """Each kanji, and overlapping pieces of what is spelt by sound."""
    if key.isascii():
        return [f" {key} "[start : start + LATIN_GRAM] for start in range(len(key) + 3 - LATIN_GRAM)]
    kanji = [letter for letter in key if letter >= "一"]
    return kanji or [key[start : start + 3] for start in range(max(len(key) - 2, 1))]
