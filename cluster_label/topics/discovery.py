"""From texts to named topics: group them, learn each group's words, and name what those words find.

With five texts, of which the second was written in two rows and the last fits no topic:

    repeats      [1, 2, 1, 1, 1]      each text's rows
    first        [0, 1, 0, 1, -1]     each text's place among the definitions
    members      [[0, 2], [1, 3]]     each definition's texts
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cluster_label.facets.options import MAX_CLUSTERS, FacetOptions
from cluster_label.facets.steps import custom
from cluster_label.text.mentions import Integers
from cluster_label.topics.assigning import first_topics
from cluster_label.topics.copies import near_copies
from cluster_label.topics.corpus import Corpus
from cluster_label.topics.embeddings import Model, embed
from cluster_label.topics.grouping import Grouper
from cluster_label.topics.labels import Named, Namer, Reading, distinct
from cluster_label.topics.learning import learn_letter, learn_words
from cluster_label.topics.saved import Definition
from cluster_label.topics.terms import Terms, sums_by_group
from cluster_label.topics.themes import theme_name, themes_of

TEXTS_FOR_PAIRS = 200  # among more texts than this, two rows are chance and no topic
_SPARES = (0, 1, 3, 8)


class Discovered(NamedTuple):
    definitions: list[Definition]
    labels: dict[str, list[Named]]  # by name: its own, and the runners-up
    first: Integers | None  # each text's definition, where the words alone did not decide it


class Discovery:
    def __init__(
        self, corpus: Corpus, repeats: Integers, options: FacetOptions, hint: Sequence[str] = ()
    ) -> None:
        """`repeats` counts each text's rows. A text with none is left aside."""
        self._corpus, self._repeats, self._options = corpus, repeats, options
        self._texts = np.flatnonzero(repeats)
        self.terms = Terms(corpus, corpus.analyzer.stop_keys, options.ignore_word)
        self._namer = Namer(corpus, repeats, options, hint)
        has_few_texts = len(self._texts) < 2 * (options.clusters or 0)
        self._min_size = max(options.min_size, 1 if has_few_texts else 2)
        if len(self._texts) > TEXTS_FOR_PAIRS:
            self._min_size = max(self._min_size, 3)

    def find(self, model: Model | None, on_grouped: Callable[[], None]) -> Discovered:
        corpus, options, texts = self._corpus, self._options, self._texts
        letters = near_copies(self.terms, texts, self._repeats[texts])
        if options.clusters:
            letters[letters >= (options.clusters + 1) // 2] = -1
        others, count = texts[letters < 0], int(letters.max(initial=-1)) + 1
        copies = [learn_letter(self.terms, texts[letters == letter]) for letter in range(count)]
        if not len(others) or options.clusters == count:
            return self._named(copies, None, bool)
        embeddings = None if model is None else embed(model, [corpus.texts[text] for text in others])
        grouper = Grouper(self.terms.vectors(others), self._repeats[others], self._min_size, embeddings)
        on_grouped()

        def topics_of(groups: Integers, is_real: Callable[[list[Named]], bool]) -> Discovered:
            groups[groups >= (options.max_clusters or MAX_CLUSTERS) - count] = -1
            first = None
            if model is not None:  # its topics need not share words, so words cannot decide them
                first = np.full(len(corpus.texts), -1)
                first[texts], first[others] = letters, np.where(groups < 0, -1, groups + count)
            return self._named(copies + learn_words(corpus, self.terms, others, groups), first, is_real)

        if not options.clusters:
            return topics_of(grouper.natural(), _makes_a_topic if model is None else bool)
        # A group may lose its texts to one with the same words. Then a spare one takes its place.
        for spare in _SPARES:
            found = topics_of(grouper.exactly(options.clusters - count + spare), bool)
            if len(found.definitions) == options.clusters:
                break
        return found

    def describe(self, first: Integers, names: Sequence[str] = ()) -> Discovered:
        """Topics for groups that another method made and, if `names` are given, named."""
        definitions = learn_words(self._corpus, self.terms, self._texts, first[self._texts])
        self._min_size = self._options.min_size
        return self._named(definitions, first, lambda own: True, names)

    def _named(
        self,
        definitions: list[Definition],
        given: Integers | None,
        is_real: Callable[[list[Named]], bool],
        names: Sequence[str] = (),
    ) -> Discovered:
        """A group that is too small, or whose phrases do not pass `is_real`, is dissolved."""
        repeats, namer = self._repeats, self._namer
        earlier: Sequence[Reading | None] = [None] * len(definitions)
        while True:
            first = first_topics(self._corpus, definitions)[0] if given is None else given
            members = [np.flatnonzero((first == place) & (repeats > 0)) for place in range(len(definitions))]
            # Among thousands of copies, every word of the letter would seem too common to name another topic.
            among = np.where(np.array([d.near_copies for d in definitions] + [False])[first], 0, repeats)
            readings = list(map(namer.read, members, earlier))
            candidates = [
                namer.checked(r.phrases, own, among) for r, own in zip(readings, members, strict=True)
            ]
            real = [
                place
                for place, own in enumerate(candidates)
                if repeats[members[place]].sum() >= self._min_size and is_real(own)
            ]
            if most := self._options.clusters:
                real = sorted(sorted(real, key=lambda place: -repeats[members[place]].sum())[:most])
            if len(real) == len(definitions):
                break
            definitions, earlier = [definitions[p] for p in real], [readings[p] for p in real]
            if given is not None:
                given = np.where(np.isin(given, real), np.searchsorted(real, given), -1)

        labels = distinct(candidates, self._options.labels)
        chosen = list(names) or self._names(definitions, members, labels, candidates)
        themes = self._themes(first, members, readings, among, chosen) if definitions else []
        if is_real is _makes_a_topic and not self._options.labeller:
            for place, twin in _twins(definitions, candidates, labels):
                chosen[place], labels[place], themes[place] = chosen[twin], labels[twin], themes[twin]
        named = [replace(d, name=n, theme=t) for d, n, t in zip(definitions, chosen, themes, strict=True)]
        # In the topics file, those of one theme stand together.
        order = sorted(range(len(named)), key=lambda place: themes.index(themes[place]))
        if given is not None:
            given = np.append(np.argsort(order), -1).astype(np.int64)[given]
        return Discovered([named[place] for place in order], dict(zip(chosen, labels, strict=True)), given)

    def _names(
        self,
        definitions: list[Definition],
        members: list[Integers],
        labels: list[list[Named]],
        candidates: list[list[Named]],
    ) -> list[str]:
        names: list[str] = []
        for definition, texts, own, all_own in zip(definitions, members, labels, candidates, strict=True):
            offers = [named.text for named in own]
            if labeller := self._options.labeller:
                rows = [self._corpus.texts[text] for text in np.repeat(texts, self._repeats[texts]).tolist()]
                theirs = custom.labels_from(labeller, rows, offers)
                offers = [text for text in theirs if text not in self._options.excluded_labels] + offers
            # Where other groups took all its phrases, its best one is told apart by a word.
            stem = all_own[0].text if all_own else "?"
            offers += [
                f"{stem} ({word})" for word in (*definition.words, len(names) + 1) if str(word) not in stem
            ]
            names.append(next(text for text in offers if text not in names))
        return names

    def _themes(
        self,
        first: Integers,
        members: list[Integers],
        readings: list[Reading],
        among: Integers,
        names: list[str],
    ) -> list[str]:
        centres = sums_by_group(self.terms.weighted(self._texts), first[self._texts])
        into = themes_of(centres, np.array(list(map(len, members))))
        themes, namer = list(names), self._namer
        for theme in np.unique(into):
            if len(topics := np.flatnonzero(into == theme)) > 1:
                own = [members[topic] for topic in topics]
                nouns = [namer.checked(readings[topic].names, members[topic], among) for topic in topics]
                together = np.sort(np.concatenate(own))
                whole = namer.checked(namer.read(together).names, together, among)
                taken = set(themes) - {names[topic] for topic in topics}
                sizes = [int(self._repeats[texts].sum()) for texts in own]
                offers = (theme_name(nouns, sizes, whole), theme_name(nouns, sizes, ()), names[theme])
                name = next((text for text in offers if text and text not in taken), names[theme])
                themes = [name if into[topic] == theme else text for topic, text in enumerate(themes)]
        return themes


def _twins(
    definitions: list[Definition], candidates: list[list[Named]], labels: list[list[Named]]
) -> list[tuple[int, int]]:
    """Groups that are best named by one statement are one topic to a reader. Pairs each with its twin."""
    said = [place for place, own in enumerate(labels) if own and not definitions[place].near_copies]
    owners = {
        labels[p][0].meaning: p
        for p in said
        if labels[p][0].is_statement and labels[p][0] == candidates[p][0]
    }
    twins = ((p, owners.get(candidates[p][0].meaning, p)) for p in said if candidates[p][0].is_statement)
    return [(place, twin) for place, twin in twins if place != twin]


def _makes_a_topic(candidates: list[Named]) -> bool:
    return any(named.makes_a_topic for named in candidates)
