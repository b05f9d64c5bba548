"""Choosing between the two kinds of index that can be faceted."""

from collections.abc import Callable
from typing import TypeVar

from cluster_label.documents.stored import INDICES
from cluster_label.engine import (
    Engine,
    NotOursError,
)
from cluster_label.errors import InputError
from cluster_label.facets.corpus.mapping import FieldMapping
from cluster_label.facets.corpus.own import OwnIndex
from cluster_label.facets.corpus.protocol import Target

Result = TypeVar("Result")


def on_target(
    engine: Engine, index: str, mapping: FieldMapping | None, work: Callable[[Target], Result]
) -> Result:
    """Run `work` on the index, and again if it is one of ours and was replaced meanwhile."""
    try:
        return INDICES.run(
            engine, index, lambda manifest, parsed: work(OwnIndex(engine, manifest, *parsed, mapping))
        )
    except NotOursError:
        if mapping is None:
            raise InputError(
                f"{index!r} is not one index built by cluster-label, so name the fields that hold its text: "
                "the option `title_field` and the option `body_field`, or for a search body, field_mapping."
            ) from None
    from cluster_label.facets.corpus.foreign import ForeignIndex  # its patterns take 20 ms to compile

    return work(ForeignIndex(engine, index, mapping))
