"""Indexed restaurants with graded judgements, and the searches that those allow."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import ir_measures

from cluster_label.engine import Engine, read_manifest
from cluster_label.errors import InputError, check_range
from cluster_label.evaluation.running import chosen, index_of
from cluster_label.files import ReadOptions, Record, Source, read_table
from cluster_label.ranking import Restaurants
from cluster_label.ranking.indexing import stored_records
from cluster_label.ranking.limits import MAX_EXAMPLES
from cluster_label.ranking.places import Place, analyse_places
from cluster_label.ranking.stored import KIND

CUTOFF = 10
MAX_GRADE = 10_000


class Search(NamedTuple):
    intent: str
    source: str
    target: str
    examples: tuple[str, ...]
    grades: Mapping[str, int]  # of the target's relevant restaurants


@dataclass(frozen=True)
class Judged:
    index: Restaurants
    lambda_: float
    records: dict[str, Record]
    grades: dict[str, dict[str, dict[str, int]]]
    """By intent, area and id. It has only the chosen intents and areas, and only relevant restaurants."""

    @classmethod
    def of(cls, index: Restaurants) -> Self:
        """Without any judgements yet."""
        manifest = read_manifest(index.engine, index.name, KIND)
        return cls(index, manifest.data["lambda"], stored_records(index.engine, manifest), {})

    @cached_property
    def places(self) -> list[Place]:
        return analyse_places(list(self.records.values()))

    def searches(self, examples: int | None, draws: int, seed: int) -> list[Search]:
        """For every intent and ordered pair of different areas, with the whole target to rank."""
        searches = [
            Search(intent, source, target, drawn, areas[target])
            for intent, areas in self.grades.items()
            for source in areas
            for drawn in draw_examples(areas[source], examples, draws, f"{seed} {intent} {source}")
            for target in areas
            if target != source
        ]
        if not searches:
            raise InputError("No intent has enough relevant restaurants in two areas. See --min-relevant.")
        return searches


def draw_examples(relevant: Iterable[str], count: int | None, draws: int, seed: str) -> list[tuple[str, ...]]:
    """All relevant restaurants once, or `draws` samples of `count`. Grades play no part, as in the paper."""
    ids, generator = sorted(relevant), random.Random(seed)
    if len(ids) <= (count := count or MAX_EXAMPLES):
        return [tuple(ids)]
    return [tuple(sorted(generator.sample(ids, count))) for _ in range(draws)]


def ndcg(searches: Sequence[Search], rankings: Sequence[Sequence[str]]) -> list[float]:
    """nDCG@10 of each ranking, with the grade as the gain."""
    judgements = {str(number): dict(search.grades) for number, search in enumerate(searches)}
    run = {
        str(number): {id: -float(rank) for rank, id in enumerate(ids)}
        for number, ids in enumerate(rankings)
        if ids
    }
    found = {m.query_id: m.value for m in ir_measures.iter_calc([ir_measures.nDCG @ CUTOFF], judgements, run)}
    return [found[number] for number in judgements]


@contextmanager
def open_judged(
    engine: Engine,
    source: Source | None = None,
    *,
    judgements: Source,
    index: str | None = None,
    intents: Sequence[str] = (),
    areas: Sequence[str] = (),
    min_relevant: int = 5,
    options: ReadOptions | None = None,
) -> Iterator[Judged]:
    """The restaurants of `source` in a temporary index, or else the existing `index`, which is only read.

    `judgements` has rows of `intent`, `id` and `grade`. An intent is used in the areas where at least
    `min_relevant` restaurants have a grade above 0.
    """
    check_range("The least number of relevant restaurants", min_relevant, 1, MAX_EXAMPLES)
    rows = list(read_table(judgements, "intent", "id", optional=["grade"]))

    def build(name: str, files: Source) -> None:
        Restaurants(engine, name).index(files, options=options, replicas=0)

    with index_of(engine, source, index, build) as name:
        unjudged = Judged.of(Restaurants(engine, name))
        records = unjudged.records
        grades: dict[str, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
        for row in rows:
            intent, id, grade = row.fields["intent"], row.fields["id"], row.fields.get("grade", 1.0)
            if id not in records:
                raise InputError(f"{row.origin}: no restaurant has the id {id!r}.")
            if not grade.is_integer() or grade > MAX_GRADE:
                raise InputError(f"{row.origin}: a grade is a whole number up to {MAX_GRADE:,}, not {grade}.")
            if grade > 0:
                relevant = grades[intent][records[id].fields["area"]]
                if relevant.setdefault(id, int(grade)) != grade:
                    raise InputError(f"{row.origin}: {id!r} already has another grade for {intent!r}.")
        wanted = chosen("area", areas, sorted({record.fields["area"] for record in records.values()}))
        kept = {
            intent: {
                area: grades[intent][area] for area in wanted if len(grades[intent][area]) >= min_relevant
            }
            for intent in chosen("intent", intents, sorted(grades))
        }
        yield replace(unjudged, grades=kept)
