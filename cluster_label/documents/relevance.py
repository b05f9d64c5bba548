"""Which words of a query count, and how well a document answers them. All scores are the engine's BM25."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from cluster_label.documents.query import Query
from cluster_label.text import Analyzer, located
from cluster_label.text.latin import is_english_grammar
from cluster_label.text.phrases import SPANS_FIELD, WORDS_FIELD
from cluster_label.text.words import (
    COUNTER,
    LATIN_GRAMMAR,
    LETTER,
    ORDINAL_PREFIX,
    PREFIX,
    SUFFIX,
    Word,
    terms_of,
)

# Beside the words of the title and the body, which weigh 1.
WHOLE_TITLE_WEIGHT = 2.0  # the title has all of a phrase, or most of a sentence
EXACT_TITLE_WEIGHT = 8.0  # the query is the title: 特許法, and not 特許法施行法
BODY_BIGRAMS_WEIGHT = 0.3  # they see word order, and names that Sudachi splits wrongly
TITLE_BIGRAMS_WEIGHT = 0.15
WORD_PAIRS_WEIGHT = 0.2
SUBJECT_IN_TITLE_WEIGHT = 0.8  # the title has the first compound, which is what most questions are about
LATER_SUBJECT = 0.5  # times that, for each compound that comes before
VERB_KANJI_WEIGHT = 0.5  # people ask with 売る and 働く where documents say 販売 and 労働
MOST_OF_A_SENTENCE = "75%"

# OpenSearch allows 1,024 clauses in a query, and each word, pair and bigram is one.
MAX_SCORED_WORDS = 60
MAX_SCORED_CHARACTERS = 150
ASKING_CHARACTERS = 40  # a question has named its subject by then

_QUESTION_WORDS = {"何", "誰", "何処", "何時", "何故", "幾", "幾つ", "幾ら", "何方", "如何", "どう"}
_AFFIXES = {PREFIX, ORDINAL_PREFIX, SUFFIX, COUNTER}
_JOINING = ("noun", "number")


def keyword_scores(analyzer: Analyzer, phrases: Sequence[str]) -> list[Query]:
    """The `should` clauses that order documents which hold all the phrases."""
    terms = terms_of(word for phrase in phrases for word in analyzer.words(phrase))
    lengths = accumulate(map(len, phrases))
    short = [
        phrase for phrase, upto in zip(phrases, lengths, strict=True) if upto <= 2 * MAX_SCORED_CHARACTERS
    ]
    return [
        _match(WORDS_FIELD, " ".join(terms.split()[: 2 * MAX_SCORED_WORDS])),
        *(_match("title", phrase, WHOLE_TITLE_WEIGHT, operator="and") for phrase in short),
        *_is_the_title(" ".join(phrases), *phrases[:1]),
    ]


def sentence_scores(analyzer: Analyzer, text: str) -> list[Query]:
    """The `should` clauses that order documents which hold only some of a text's words."""
    units = list(located(analyzer.words(text), shortest=True))
    weighty = [unit for unit in units if _has_meaning(unit.word, analyzer) and not _is_light(unit.word)]
    words = dict.fromkeys(unit.word.terms for unit in weighty)
    pairs = dict.fromkeys(
        first.word.key + second.word.key for first, second in pairwise(weighty) if first.end == second.start
    )
    opening = text[:MAX_SCORED_CHARACTERS]
    # A polite ending such as もらえますか is rare in documents, so its bigrams would score high.
    without_ending = opening[: weighty[-1].end] if weighty else opening
    verbs = [word.surface for _, end, word in weighty if _inflects(word) and end <= ASKING_CHARACTERS]
    kanji = dict.fromkeys(letter for letter in "".join(verbs) if "一" <= letter <= "鿿")
    return [
        _match(WORDS_FIELD, " ".join([*words][:MAX_SCORED_WORDS])),
        _match(SPANS_FIELD, " ".join([*pairs][:MAX_SCORED_WORDS]), WORD_PAIRS_WEIGHT),
        _match("body", without_ending, BODY_BIGRAMS_WEIGHT),
        _match("body", " ".join(kanji), VERB_KANJI_WEIGHT),
        _match("title", without_ending, TITLE_BIGRAMS_WEIGHT),
        _match("title", opening, WHOLE_TITLE_WEIGHT, minimum_should_match=MOST_OF_A_SENTENCE),
        _match("title", opening, WHOLE_TITLE_WEIGHT, operator="and"),
        *_subjects_in_title(analyzer, text[:ASKING_CHARACTERS]),
        *_is_the_title(text),
    ]


def _match(field: str, text: str, boost: float = 1, **options: str) -> Query:
    return {"match": {field: {"query": text, "boost": boost, **options}}}


def _subjects_in_title(analyzer: Analyzer, text: str) -> Iterator[Query]:
    for earlier, names in enumerate(filter(None, map(_names_in, _compounds(analyzer, text)))):
        for name in dict.fromkeys(names):
            tokens = 1 if name.isascii() else max(len(name) - 1, 1)  # whose scores the engine adds up
            weight = SUBJECT_IN_TITLE_WEIGHT * LATER_SUBJECT**earlier
            yield _match("title", name, weight / tokens, operator="and")


def _is_the_title(*texts: str) -> list[Query]:
    """Format 1 lacks the field, which then matches nothing."""
    return [
        {"term": {"title.whole": {"value": text, "boost": EXACT_TITLE_WEIGHT}}}
        for text in dict.fromkeys(texts)
    ]


def telling_words(analyzer: Analyzer, text: str) -> list[str]:
    """The words of which a partial match has at least one: the nouns or, failing those, any that mean
    something. 茅ヶ崎市の猫を探す gives 茅ヶ崎市, 茅ヶ崎 and 猫, but not 市,
    which is only the end of a word."""
    compounds = list(_compounds(analyzer, text))
    names = [name for compound in compounds for name in _names_in(compound)]
    return list(dict.fromkeys(names or map(_spelling, compounds)))[:MAX_SCORED_WORDS]


def meaningful_phrases(analyzer: Analyzer, text: str) -> list[str]:
    """What to mark in a partial match: the text's compounds, verbs and telling words."""
    whole = [_spelling(compound) for compound in _compounds(analyzer, text) if not _is_light(compound[0])]
    return list(dict.fromkeys([*whole, *telling_words(analyzer, text)]))[:MAX_SCORED_WORDS]


def _compounds(analyzer: Analyzer, text: str) -> Iterator[list[Word]]:
    """Each series of adjacent nouns and numbers, and each other word that means something."""
    for (has_meaning, joins), series in groupby(
        analyzer.words(text), lambda word: (_has_meaning(word, analyzer), word.part_of_speech in _JOINING)
    ):
        if has_meaning:
            yield from [list(series)] if joins else ([word] for word in series)


def _names_in(compound: list[Word]) -> list[str]:
    return [
        unit.surface
        for word in compound
        for unit in (word, *word.parts)
        if _is_a_name(unit) and (len(unit.surface) > 1 or [unit] == compound)
    ]


def _spelling(compound: list[Word]) -> str:
    if compound[0].part_of_speech in _JOINING:
        return "".join([word.surface for word in compound])
    return compound[0].lemma or compound[0].surface


def _has_meaning(word: Word, analyzer: Analyzer) -> bool:
    if word.kind == LETTER:
        is_grammar = word.surface in ("a", "I", "t")  # the last as in don't
    elif word.kind in LATIN_GRAMMAR:
        is_grammar = is_english_grammar(word) or word.part_of_speech == "negation"
    else:
        is_grammar = word.part_of_speech in ("grammar", "mark", "negation")
    return bool(word.key) and not (is_grammar or word.key in _QUESTION_WORDS or analyzer.is_stopped(word))


def _is_light(word: Word) -> bool:
    """もらえる and よい say little, but are rare in formal texts, and so would score high."""
    return word.part_of_speech not in _JOINING and all("ぁ" <= letter <= "ゟ" for letter in word.surface)


def _inflects(word: Word) -> bool:
    return word.part_of_speech in ("verb", "adjective")


def _is_a_name(word: Word) -> bool:
    """English verbs count too: most of them are nouns as well."""
    is_english = word.surface.isascii() and word.surface.isalpha() and word.kind != LETTER
    return is_english or (word.part_of_speech == "noun" and word.kind not in _AFFIXES)
