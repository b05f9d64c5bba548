"""Finding a file's topics, and applying saved ones to another."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cluster_label.documents.lexicon import Lexicon, WordList, analyzer_for, with_word_lists
from cluster_label.documents.query import parse_query, sought_phrases
from cluster_label.errors import InputError
from cluster_label.facets.options import DEFAULTS, FacetOptions
from cluster_label.facets.results import describe_run
from cluster_label.facets.steps import custom
from cluster_label.files import ReadOptions
from cluster_label.text.mentions import Integers
from cluster_label.topics.answers import Answers, Rows
from cluster_label.topics.assigning import first_topics
from cluster_label.topics.corpus import Corpus
from cluster_label.topics.counting import count_topics
from cluster_label.topics.discovery import Discovered, Discovery
from cluster_label.topics.embeddings import Model
from cluster_label.topics.results import Topics
from cluster_label.topics.saved import SavedTopics
from cluster_label.topics.topic_file import load_topics

Progress = Callable[[float], None]
"""Hears the share of the work that is done, from 0 to 1."""

FEWEST_PROPOSED = 3  # rows
_ANALYSED, _GROUPED = 0.4, 0.75  # shares of the work
_READ = ReadOptions(keep_empty_rows=True)


def find_topics(
    rows: Rows,
    *,
    options: FacetOptions = DEFAULTS,
    query_hint: str = "",
    model: Model | None = None,
    user_dict: WordList | None = None,
    stopwords: WordList | None = None,
    read: ReadOptions = _READ,
    progress: Progress = lambda share: None,
) -> Topics:
    """Group the answers into topics and themes. The words of `query_hint` never become labels."""
    started = time.perf_counter()
    if model is not None and (options.method != "default" or options.clusterer is not None):
        raise InputError("The option `model` goes with the default method only.")
    answers, lexicon = Answers(rows, read), with_word_lists(Lexicon(), user_dict, stopwords)
    corpus = Corpus(answers.texts, analyzer_for(lexicon), lambda share: progress(share * _ANALYSED))
    found = Discovered([], {}, None)
    if answers.texts:
        hint = sought_phrases(parse_query(query_hint), corpus.analyzer)
        discovery, said = (
            Discovery(corpus, answers.repeats, options, hint),
            answers.of_row[answers.of_row >= 0],
        )
        texts = [answers.texts[text] for text in said]
        if options.clusterer is not None:
            vectors = discovery.terms.vectors(np.arange(len(answers.texts)))[said]
            found = discovery.describe(
                _by_text(said, custom.clusters_from(options.clusterer, vectors, texts))
            )
        elif options.method != "default":
            from cluster_label.facets.texts import cluster_texts

            lists = {"user_dict": user_dict, "stopwords": stopwords}
            clusters = cluster_texts(texts, query_hint=query_hint, options=options, **lists).clusters
            of_row = np.full(len(said), -1)
            for place, cluster in enumerate(clusters):
                of_row[cluster.positions] = place
            found = discovery.describe(_by_text(said, of_row), [cluster.label for cluster in clusters])
        else:
            found = discovery.find(model, lambda: progress(_GROUPED))
    saved = SavedTopics(found.definitions, answers.footers, lexicon.user_words)
    topics = count_topics(answers, corpus, saved, found)
    topics.notes = _notes(topics, options.clusters)
    return _finished(topics, options.method, started, progress)


def apply_topics(
    rows: Rows,
    topics: SavedTopics | Topics | str | Path,
    *,
    propose: bool = True,
    options: FacetOptions = DEFAULTS,
    query_hint: str = "",
    stopwords: WordList | None = None,
    read: ReadOptions = _READ,
    progress: Progress = lambda share: None,
) -> Topics:
    """Count saved topics. A row's topic depends on that row alone.

    `options`, `query_hint` and `stopwords` bear only on the new topics that are proposed.
    """
    started = time.perf_counter()
    if isinstance(topics, str | Path):
        topics = load_topics(topics)
    saved = topics.saved if isinstance(topics, Topics) else topics
    answers = Answers(rows, read, saved.footers)
    analyzer = analyzer_for(with_word_lists(Lexicon(tuple(saved.user_words)), None, stopwords))
    corpus = Corpus(answers.texts, analyzer, lambda share: progress(share * _GROUPED))
    applied = count_topics(answers, corpus, saved)
    left = answers.repeats * (first_topics(corpus, saved.definitions)[0] < 0)
    if propose and left.sum() >= FEWEST_PROPOSED:
        options = replace(
            options,
            min_size=max(options.min_size, FEWEST_PROPOSED),
            reject_label=_also_rejecting(saved.names, options.reject_label),
        )
        found = Discovery(corpus, left, options, sought_phrases(parse_query(query_hint), analyzer)).find(
            None, lambda: None
        )
        if found.definitions:
            first = np.where(left > 0, first_topics(corpus, found.definitions)[0], -1)
            new = replace(saved, definitions=found.definitions)
            applied.proposed = count_topics(answers, corpus, new, found._replace(first=first))
    if not applied.counts["grouped"]:
        applied.notes.append(_why_no_answers(applied) or "No answer fits any of the saved topics.")
    return _finished(applied, "saved", started, progress)


def _also_rejecting(names: Sequence[str], reject: Callable[[str], bool] | None) -> Callable[[str], bool]:
    return lambda label: label in names or bool(reject and reject(label))


def _by_text(text_of_row: Integers, cluster_of_row: Integers) -> Integers:
    """Rows with the same text go where the first of them does."""
    clusters = cluster_of_row[np.unique(text_of_row, return_index=True)[1]]
    return np.where(clusters < 0, -1, np.searchsorted(np.unique(clusters[clusters >= 0]), clusters))


def _notes(topics: Topics, asked: int | None) -> list[str]:
    notes = []
    if footers := topics.saved.footers:
        more = f" and {len(footers) - 1} more" if len(footers) > 1 else ""
        notes.append(f'Left out as a footer or greeting: "{footers[0]:.60}"{more}.')
    answers = topics.counts["answers"]
    if not topics.clusters:
        notes.append(
            _why_no_answers(topics)
            or ("Nothing can be grouped: there is only one answer." if answers == 1 else "")
            or f"Nothing can be grouped: the {answers:,} answers share too few telling words. "
            "Check that this is the column of free text."
        )
    elif asked and len(topics.clusters) < asked:
        notes.append(
            f"The answers differ enough for only {len(topics.clusters)} of the {asked} topics asked for."
        )
    return notes


def _why_no_answers(topics: Topics) -> str:
    counts = topics.counts
    if counts["answers"]:
        return ""
    return (
        f"Nothing can be grouped: of {counts['rows']:,} rows, {counts['blank']:,} are blank and "
        f"{counts['non_answers']:,} say nothing, such as 特になし or a number. "
        "Check that this is the column of free text."
    )


def _finished(topics: Topics, method: str, started: float, progress: Progress) -> Topics:
    topics.info = describe_run(method, 0, time.perf_counter() - started)
    progress(1)
    return topics
