"""Stopping writes to a generation for the last moment of its rebuild, in a way that no crash can make last.

An alias can have only one write index, and a request to change aliases is applied whole or not at all. That
is a compare-and-swap which every supported engine has. With OLD published and NEW being built from it:

                NAME   OLD-lock   OLD-write   OLD has a write block
    open        OLD    OLD        OLD         no
    closed      OLD    NEW        -           yes
    published   NEW    NEW        -           yes

Publishing claims OLD-lock for NEW once more, so it fails if someone has reopened OLD. Reopening claims NAME
for OLD once more, so it fails if NEW was published. Thus a writer may reopen OLD on the mere suspicion that
the rebuild is dead, and lose nothing if it was only slow.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

from cluster_label.engine import builders
from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import EngineError, MissingIndexError
from cluster_label.engine.indices import owned_generation
from cluster_label.engine.manifest import HIDE_MANIFEST, GenerationChanged, Manifest
from cluster_label.engine.names import build_alias, is_helper_alias, lock_alias, retired_alias, write_alias
from cluster_label.errors import ClusterLabelError, ConflictError, InputError

AliasAction = dict[str, dict[str, Any]]


def claim(index: str, alias: str, *, hidden: bool = True) -> AliasAction:
    """An action that fails if another index has claimed the alias."""
    details = {"filter": HIDE_MANIFEST, "is_write_index": True, **({"is_hidden": True} if hidden else {})}
    return {"add": {"index": index, "alias": alias, **details}}


def release(index: str, alias: str) -> AliasAction:
    return {"remove": {"index": index, "alias": alias}}


def opening(generation: str) -> list[AliasAction]:
    return [claim(generation, lock_alias(generation)), claim(generation, write_alias(generation))]


def change_aliases(engine: Engine, actions: list[AliasAction]) -> None:
    engine.request("POST", "_aliases", body={"actions": actions})


def publish(engine: Engine, name: str, generation: str, previous: str | None, *, fenced: bool) -> None:
    """Fails if the name is not with `previous` any more, or if that was `fenced` and has been reopened."""
    moves = [release(generation, build_alias(generation)), *opening(generation)]
    if previous is not None:
        moves.append(claim(previous, retired_alias(previous)))
        if fenced:
            moves.append(claim(generation, lock_alias(previous)))
        for alias, details in builders.aliases_of(engine, previous).items():
            if alias == write_alias(previous) or not is_helper_alias(alias):
                moves.append(release(previous, alias))
            if alias != name and not is_helper_alias(alias):  # a user's own moves with ours
                moves.append({"add": {"index": generation, "alias": alias, **details}})
    change_aliases(engine, [*moves, claim(generation, name, hidden=False)])


def is_shut_out(error: ClusterLabelError) -> bool:
    """Whether a write failed as it does on a generation that is closed or gone."""
    return isinstance(error, GenerationChanged | MissingIndexError) or (
        isinstance(error, EngineError) and error.type == "cluster_block_exception" and error.status == 403
    )


@contextlib.contextmanager
def closed(engine: Engine, base: Manifest, successor: str) -> Iterator[None]:
    """In the block, `base` changes no more. It reopens unless the block ends normally, having published."""
    old, lock = base.generation, lock_alias(base.generation)
    if not reopen_if_abandoned(engine, base) and not is_open(engine, base):
        raise ConflictError(f"Another run is rebuilding the index {base.home!r}. Run this one again.")
    try:
        change_aliases(engine, [release(old, lock), release(old, write_alias(old)), claim(successor, lock)])
        engine.request("PUT", old, "_block", "write")  # waits for the writes that are under way
        yield
    except BaseException:
        with contextlib.suppress(ClusterLabelError):  # else the next writer does it
            try:
                _reopen(engine, base, successor)
            except MissingIndexError:  # a writer gave up on this run, perhaps before its block came
                _reopen(engine, base, old)
        raise


def reopen_if_abandoned(engine: Engine, manifest: Manifest) -> bool:
    """Whether it had to be reopened. A generation restored without its aliases is opened this way too."""
    found = {each.index: each for each in builders.generations_of(engine, manifest.home)}
    own = found.get(manifest.generation)
    if own is None or {write_alias(own.index), retired_alias(own.index)} & own.aliases.keys():
        return False
    if manifest.home not in own.aliases and owned_generation(engine, manifest.home):
        raise InputError(
            f"{own.index!r} is a copy of the index {manifest.home!r}, and takes no writes beside it. "
            f"`cluster-label reindex --index NAME --from {own.index}` makes an index of it."
        )
    holder = next((each for each in found.values() if lock_alias(own.index) in each.aliases), own)
    if holder.is_being_built:
        return False
    try:
        _reopen(engine, manifest, holder.index)
    except EngineError as error:
        if error.status in (401, 403):
            raise
        return False  # someone else has reopened, closed or replaced it meanwhile
    return True


def is_open(engine: Engine, manifest: Manifest) -> bool:
    with contextlib.suppress(MissingIndexError):
        return write_alias(manifest.generation) in builders.aliases_of(engine, manifest.generation)
    return False


def _reopen(engine: Engine, manifest: Manifest, holder: str) -> None:
    """The write alias comes back last, so that if this dies too, the next writer sees the same task."""
    old, lock = manifest.generation, lock_alias(manifest.generation)
    taking_back = [release(holder, lock)] if holder != old else []
    change_aliases(engine, [*taking_back, claim(old, lock), claim(old, manifest.home, hidden=False)])
    if holder != old:
        builders.drop_unfinished(engine, holder)
    engine.request("PUT", old, "_settings", body={"index.blocks.write": False})
    change_aliases(engine, [*opening(old), claim(old, manifest.home, hidden=False)])
