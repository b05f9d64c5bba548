"""Definitions applied to a file's answers, with the counts, keywords and typical answers of each topic.

Three definitions, named バス, 駐車場 and 駐車場, and four texts of one row each:

    places      [0, 1, 2, -1]     each text's definition
    name_of     [0, 1, 1, -1]     each definition's name, and then -1 for the texts in none
    sizes       [1, 2]            each name's rows
    topic_of    [1, 0, 0, -1]     each definition's topic: 駐車場 is larger, so it is 0
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cluster_label.facets.results import Label
from cluster_label.facets.steps import formulas
from cluster_label.text import Word
from cluster_label.text.mentions import Integers
from cluster_label.topics.answers import Answers
from cluster_label.topics.assigning import first_topics, second_topics
from cluster_label.topics.corpus import Corpus
from cluster_label.topics.discovery import Discovered
from cluster_label.topics.labels import found_by
from cluster_label.topics.phrases import ENGLISH_PARTICLES
from cluster_label.topics.results import UNGROUPED, Example, Topic, Topics
from cluster_label.topics.roles import Role, listed, role_of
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
    ranked = sorted((word for word in pulls if pulls[word] > 0), key=lambda word: (-pulls[word], word))
    ranked = [word for word in ranked[: 4 * KEYWORDS] if _reads_alone(corpus.analyzer.words(word))]
    holders = {word: is_member[corpus.holders(word)].sum() for word in ranked}
    keywords: list[str] = []
    for word in ranked:
        # 客単価 stands for 単価 where it is most of its uses.
        whole = next((w for w in ranked if w != word and word in w and 2 * holders[w] > holders[word]), word)
        if not any(_overlap(whole, other) for other in keywords):
            keywords.append(whole)
    return keywords[:KEYWORDS]


def _overlap(a: str, b: str) -> bool:
    """As 南海トラフ and トラフ地震 do, being pieces of one name."""
    if a in b or b in a:
        return True
    return not a.isascii() and any(x.endswith(y[:n]) for x, y in ((a, b), (b, a)) for n in range(2, len(y)))


def _reads_alone(words: list[Word]) -> bool:
    """Unlike 程度, "my card" and "card that"."""
    roles = [role_of(word) for word in words if word.key]
    is_general = "".join(word.key for word in words) in listed("general")
    has_loose_end = Role.GRAMMAR in roles and words[-1].key not in ENGLISH_PARTICLES
    return not (is_general or has_loose_end)


def _typical(corpus: Corpus, label: str, typicality: NDArray[np.float64]) -> list[int]:
    typicality[found_by(corpus, label)] *= SAYS_THE_LABEL
    members: Integers = np.flatnonzero(typicality)
    best: list[int] = members[np.argsort(-typicality[members], kind="stable")[:TYPICAL]].tolist()
    return best
