"""Definitions applied to a file's answers, with the counts, keywords and typical answers of each topic."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cluster_label.facets.results import Label
from cluster_label.facets.steps import formulas
from cluster_label.text.mentions import Integers
from cluster_label.topics.answers import Answers
from cluster_label.topics.assigning import first_topics, second_topics
from cluster_label.topics.corpus import Corpus
from cluster_label.topics.discovery import Discovered
from cluster_label.topics.labels import found_by
from cluster_label.topics.results import UNGROUPED, Example, Topic, Topics
from cluster_label.topics.saved import Definition, SavedTopics

KEYWORDS, TYPICAL = 8, 3
SAYS_THE_LABEL = 1.5  # how much more typical an answer is for holding its topic's label
SHORT_ANSWER = 25  # letters; below this, being short makes an answer no more typical


def count_topics(
    answers: Answers, corpus: Corpus, saved: SavedTopics, found: Discovered | None = None
) -> Topics:
    """`found` has what only the finding of the topics knows."""
    definitions, names, repeats = saved.definitions, saved.names, answers.repeats
    places, scores = first_topics(corpus, definitions, found.first if found else None)
    # Definitions of one name are one topic, and topics are numbered from the largest down.
    name_of = np.array([names.index(definition.name) for definition in definitions] + [-1])
    sizes = np.bincount(name_of[places] + 1, repeats, len(names) + 1)[1:]
    order = np.argsort(-sizes, kind="stable")
    topic_of = np.append(np.argsort(order)[name_of[:-1]], -1)
    first, second = topic_of[places], topic_of[second_topics(corpus, definitions, places)]

    says_something = answers.of_row >= 0
    first_of_row, second_of_row = answers.of_row.copy(), np.full(len(says_something), -1)
    first_of_row[says_something] = np.where(first < 0, UNGROUPED, first)[answers.of_row[says_something]]
    second_of_row[says_something] = second[answers.of_row[says_something]]
    ids = [record.id for record in answers.records]
    id_of_text = dict(zip(answers.of_row.tolist()[::-1], ids[::-1], strict=True))
    typicality = scores / np.sqrt([max(len(text), SHORT_ANSWER) for text in corpus.texts])

    def checked(label: str, topic: int) -> Label:
        holders = found_by(corpus, label)
        again = int(repeats[holders[first[holders] == topic]].sum())
        return Label(label, formulas.cr(again, max(int(sizes[order[topic]]), 1)), int(repeats[holders].sum()))

    topics = []
    for topic, name in enumerate(names[place] for place in order):
        own = [definition for definition in definitions if definition.name == name]
        positions, label = np.flatnonzero(first_of_row == topic).tolist(), checked(name, topic)
        offers = found.labels[name] if found else []
        typical = _typical(corpus, name, np.where(first == topic, typicality + 1e-9, 0))
        topics.append(
            Topic(
                label=name,
                concordance=label.concordance,
                total=label.total,
                score=label.concordance * len(positions),
                documents=[ids[row] for row in positions],
                positions=positions,
                runners_up=[checked(other.text, topic) for other in offers if other.text != name],
                theme=own[0].theme or name,
                share=len(positions) / max(int(repeats.sum()), 1),
                keywords=_keywords(corpus, own, first == topic),
                typical=[Example(id_of_text[text], corpus.texts[text]) for text in typical],
                second_documents=[ids[row] for row in np.flatnonzero(second_of_row == topic).tolist()],
                near_copies=all(definition.near_copies for definition in own),
            )
        )
    return Topics(topics, saved, answers.records, first_of_row, second_of_row)


def _keywords(corpus: Corpus, definitions: Sequence[Definition], is_member: NDArray[np.bool_]) -> list[str]:
    """The words that did most to bring these texts together. None is part of another."""
    pulls: dict[str, float] = {}
    for definition in definitions:
        for word, weight in {**definition.words, **dict.fromkeys(definition.always, 1.0)}.items():
            pulls[word] = max(pulls.get(word, 0), weight * is_member[corpus.holders(word)].sum())
    keywords: list[str] = []
    for word in sorted(pulls, key=lambda word: (-pulls[word], -len(word))):
        if pulls[word] > 0 and not any(word in other or other in word for other in keywords):
            keywords.append(word)
    return keywords[:KEYWORDS]


def _typical(corpus: Corpus, label: str, typicality: NDArray[np.float64]) -> list[int]:
    typicality[found_by(corpus, label)] *= SAYS_THE_LABEL
    members: Integers = np.flatnonzero(typicality)
    best: list[int] = members[np.argsort(-typicality[members], kind="stable")[:TYPICAL]].tolist()
    return best
