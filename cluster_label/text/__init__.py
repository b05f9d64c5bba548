"""Japanese and English analysis: words, compound nouns, and the queries that find them again."""

from cluster_label.text.analyzer import Analyzer
from cluster_label.text.breaks import fold_name, unbroken
from cluster_label.text.dictionary import UserWord, dictionary_version
from cluster_label.text.markup import page_title, readable
from cluster_label.text.parallel import analyse_in_parallel, analyse_in_threads
from cluster_label.text.phrases import phrase_query
from cluster_label.text.spelling import fold, fold_spelling, hiragana
from cluster_label.text.tokenizer import compile_user_words
from cluster_label.text.words import Word, located

__all__ = [
    "Analyzer",
    "UserWord",
    "Word",
    "analyse_in_parallel",
    "analyse_in_threads",
    "compile_user_words",
    "dictionary_version",
    "fold",
    "fold_name",
    "fold_spelling",
    "hiragana",
    "located",
    "page_title",
    "phrase_query",
    "readable",
    "unbroken",
]
