"""Indexed items with graded judgements, and the searches that those allow."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from cluster_label.engine import Engine, read_manifest, scan
from cluster_label.errors import InputError, check_range
from cluster_label.evaluation.running import chosen, index_of
from cluster_label.files import ReadOptions, Record, Source, read_table
from cluster_label.ranking import Items, Restaurants, Schema
from cluster_label.ranking.limits import MAX_EXAMPLES
from cluster_label.ranking.profiles import Profile, analyse
from cluster_label.ranking.queries import IS_EMBEDDED
from cluster_label.ranking.schema import KINDS, RESTAURANTS
from cluster_label.text import fold_name

MAX_GRADE = 10_000


class Search(NamedTuple):
    intent: str
    source: str
    target: str
    examples: tuple[str, ...]
    grades: Mapping[str, int]  # of the target's relevant items


@dataclass(frozen=True)
class Judged:
    index: Items
    schema: Schema
    lambda_: float
    records: dict[str, Record]
    grades: dict[str, dict[str, dict[str, int]]]
    """By intent, area and id. It has only the chosen intents and areas, and only relevant items."""

    def left_out(self) -> list[str]:
        """The intents that make no search across areas, as fewer than two have enough relevant items."""
        return [intent for intent, areas in self.grades.items() if len(areas) < 2]

    @classmethod
    def of(cls, index: Items) -> Self:
        """Without any judgements yet. Each area has one spelling."""
        schema, engine = index.schema(), index.engine
        areas = {fold_name(area.name): area.name for area in index.areas()}
        manifest, records = read_manifest(engine, index.name, KINDS), {}
        for hit in scan(engine, index.name, {"query": IS_EMBEDDED}):
            fields = index.live.kind.original(hit["_source"])
            fields["area"] = areas[fold_name(fields["area"])]
            records[hit["_id"]] = Record(hit["_id"], fields, f"the index {index.name!r}", {})
        typed = (Restaurants if schema.kind == RESTAURANTS else Items)(engine, index.name)
        return cls(typed, schema, manifest.data["lambda"], records, {})

    @property
    def attributes(self) -> dict[str, Any]:
        """The arguments with which `Items.index` makes the same schema."""
        return {key: value for key, value in self.schema.to_json().items() if key != "kind"}

    @cached_property
    def profiles(self) -> list[Profile]:
        return analyse(((id, record.fields) for id, record in self.records.items()), self.schema)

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
            raise InputError(
                f"No intent has enough relevant {self.schema.kind} in two areas. "
                "Lower the option `min_relevant`."
            )
        return searches


def draw_examples(relevant: Iterable[str], count: int | None, draws: int, seed: str) -> list[tuple[str, ...]]:
    """All relevant items once, or `draws` samples of `count`. Grades play no part, as in the paper."""
    ids, generator = sorted(relevant), random.Random(seed)
    if len(ids) <= (count := count or MAX_EXAMPLES):
        return [tuple(ids)]
    return [tuple(sorted(generator.sample(ids, count))) for _ in range(draws)]


@contextmanager
def open_judged(
    engine: Engine,
    source: Source | None = None,
    *,
    judgements: Source,
    index: str | None = None,
    numbers: Sequence[str] = (),
    categories: Sequence[str] = (),
    texts: Sequence[str] = (),
    intents: Sequence[str] = (),
    areas: Sequence[str] = (),
    min_relevant: int = 5,
    options: ReadOptions | None = None,
) -> Iterator[Judged]:
    """The items of `source` in a temporary index, or else the existing `index`, which is only read.

    `numbers`, `categories` and `texts` name their fields, as in `Items.index`. None means restaurants.
    `judgements` has rows of `intent`, `id` and `grade`. An intent is used in the areas where at least
    `min_relevant` items have a grade above 0.
    """
    check_range("The least number of relevant items", min_relevant, 1, MAX_EXAMPLES)
    has_fields = bool(numbers or categories or texts)
    if has_fields and index is not None:
        raise InputError("An index has its own numbers, categories and texts. Name them only for files.")
    rows = list(read_table(judgements, "intent", "id", optional=["grade"]))

    def build(name: str, files: Source) -> None:
        items = (Items if has_fields else Restaurants)(engine, name)
        items.index(files, numbers=numbers, categories=categories, texts=texts, options=options, replicas=0)

    with index_of(engine, source, index, build) as name:
        unjudged = Judged.of(Items(engine, name))
        records = unjudged.records
        grades: dict[str, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
        for row in rows:
            intent, id, grade = row.fields["intent"], row.fields["id"], row.fields.get("grade", 1.0)
            if id not in records:
                raise InputError(f"{row.origin}: no {unjudged.schema.noun} has the id {id!r}.")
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
